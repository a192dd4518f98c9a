// The view of the rows: a table with one for each sample, and the total of those that the filter keeps.

import { labelColumns, metricChooser, metricColumn, withLabelColumns } from "./columns.js";
import { metricAmong, metricsOf, nameOf, report, samplesOf } from "./data.js";
import { detailsButton } from "./details.js";
import { h, hint, pageSection, show } from "./dom.js";
import { grid, gridRow } from "./grid.js";
import { go, setting, watch } from "./state.js";
import { totalOf } from "./totals.js";
import { valueButton } from "./values.js";

export function rowsView() {
  const tools = h("span");
  watch(["columns"], () => show(tools, metricAdder("columns", "Add a column", shownMetrics("columns"))));
  const table = grid({ id: "rows", caption: "Rows", content: rowsContent, dependsOn: ["columns"], tools });
  const help = hint(costExplanation(), "A number opens to its formula, and a name to all the metrics of its row.");
  return pageSection("rows", report.isProfile ? "Where the cost is" : "Rows", help, table);
}

function costExplanation() {
  if (!report.isProfile) return "";
  return report.isInclusive
    ? "Each cost is inclusive: it has that of what is called. "
    : "Each row has its self cost, without what it calls. ";
}

/** Returns the headline metrics, and then those that the reader added under this setting, one name a line. */
export function shownMetrics(key) {
  const names = setting(key).split("\n");
  const added = names.map((name) => metricAmong(metricsOf("rows"), name));
  return [...new Set([...report.headline, ...added.filter((metric) => metric !== undefined)])];
}

export function metricAdder(key, label, shown) {
  const metrics = metricsOf("rows").filter((metric) => !shown.includes(metric));
  const choose = (name) => go({ [key]: `${setting(key)}\n${name}`.trim() });
  return metrics.length > 0 && metricChooser({ key, label, metrics, choose, first: "…" });
}

function rowsContent() {
  const metrics = shownMetrics("columns");
  const numbers = metrics.map((metric) => metricColumn("rows", metric));
  const columns = withLabelColumns(labelColumns("rows"), numbers);
  const footer = (rows, isFiltered) => {
    const totals = samplesOf("totals");
    if (!isFiltered && totals.length > 0) return { rows: totals.map((total) => totalRow(columns, total)) };
    if (report.tables.rows.size < 2) return { rows: [] };
    const { sample, remark, whyNot } = totalOf("rows", rows, metrics);
    return sample ? { rows: [totalRow(columns, sample)], remark } : { rows: [], remark: `No total: ${whyNot}.` };
  };
  return { size: report.tables.rows.size, columns, footer };
}

function totalRow(columns, sample) {
  return gridRow(columns, (column) => {
    if (column === columns[0]) return detailsButton({ sample }, nameOf(sample));
    return column.metric === undefined ? null : valueButton(sample, column.metric, column.common);
  });
}
