// The result that Go wrote into the page. data.go describes its fields.
//
// A sample is one row of one of the tables: {table: "rows", row: 3}. A metric is its index.

export const report = JSON.parse(document.getElementById("data").textContent);

/** Returns the entry of a column for a row. A column whose rows are all alike has only one entry. */
export function entryAt(column, row) {
  return column.length === 1 ? column[0] : column[row];
}

/** Returns the number of a column for a row. It is NaN if the row has no value, or if the column is absent. */
export function numberAt(column, row) {
  return column ? (entryAt(column, row) ?? NaN) : NaN;
}

export function sequence(length) {
  return Array.from({ length }, (_, index) => index);
}

export function samplesOf(table) {
  return sequence(report.tables[table]?.size ?? 0).map((row) => ({ table, row }));
}

/** Returns the metrics that a table has. That of a large input has only the main ones. */
export function metricsOf(table) {
  return Object.keys(report.tables[table].columns).map(Number);
}

export function metricNamed(name) {
  return report.metrics.findIndex((metric) => metric.name === name);
}

/** Returns the one of some metrics that has the name, or undefined. */
export function metricAmong(metrics, name) {
  return metrics.find((metric) => report.metrics[metric].name === name);
}

export function titleOf(metric) {
  return report.metrics[metric].title ?? report.metrics[metric].name;
}

/** Returns the value of a metric in a sample, with all that qualifies it. It is null if the table lacks the metric. */
export function resultOf(sample, metric) {
  const column = report.tables[sample.table].columns[metric];
  if (!column) return null;
  return {
    value: numberAt(column.values, sample.row),
    stdErr: numberAt(column.stdErrs, sample.row),
    spread: numberAt(column.spreads, sample.row),
    caveats: [],
    ...report.marks[entryAt(column.marks, sample.row)],
  };
}

export function hasCaveat(result, ...codes) {
  return result.caveats.some((caveat) => codes.includes(report.caveats[caveat].code));
}

/** Returns the bottlenecks of a sample, and the invariants that it breaks. */
export function verdictOf(sample) {
  const verdicts = report.tables[sample.table].verdicts;
  const verdict = verdicts ? report.verdicts[entryAt(verdicts, sample.row)] : {};
  return { bottlenecks: [], broken: [], ...verdict };
}

/** Returns the bottleneck of a sample in one tree, or undefined. */
export function bottleneckIn(sample, section) {
  return verdictOf(sample).bottlenecks.find((each) => report.sections[each.section] === section);
}

/** Returns the counts behind a sample: one run, several that were joined, or none if the page has no room. */
export function runsOf(sample) {
  return report.tables[sample.table].runs?.[sample.row] ?? [];
}

export function labelsOf(sample) {
  const table = report.tables[sample.table === "new" ? "old" : sample.table]; // only the old side has the labels
  const labels = table.labels.map((label) => ({ name: label.name, value: entryAt(label.values, sample.row) }));
  return labels.filter((label) => label.value !== "");
}

/** Says what a sample is, apart from its labels. It is "" for a plain row, and for both sides of a pair at once. */
export function kindOf(sample) {
  if (sample.isPair) return "";
  switch (sample.table) {
    case "frames": {
      const name = report.calls.names[report.calls.functions[sample.row]];
      return name === undefined ? "Whole profile" : `${name}, with what it calls`;
    }
    case "edges": {
      const { names, callers, callees } = report.calls;
      return `Calls from ${names[callers[sample.row]]} to ${names[callees[sample.row]]}`;
    }
    case "totals":
      return report.isProfile ? "Whole profile" : "All rows together";
    case "series":
      return "Total";
    case "moments":
      return "All series together";
    case "old":
      return "Old";
    case "new":
      return "New";
    default:
      return report.tables[sample.table].kind ?? "";
  }
}

/** Returns the labels of a sample as in "cpu=0, run=2", or "". */
export function labelText(sample) {
  const pairs = labelsOf(sample).map(({ name, value }) => `${name}=${value}`);
  return pairs.join(", ");
}

export function nameOf(sample) {
  const name = [kindOf(sample), labelText(sample)].filter(Boolean).join(", ");
  if (name) return name;
  return report.tables[sample.table].size > 1 ? `Row ${sample.row + 1}` : "";
}

/** Returns the few samples that stand for the whole result: its totals, and its rows if there are only a few. */
export function subjects() {
  const mostSideBySide = 4;
  const totals = samplesOf("totals").slice(0, mostSideBySide);
  const size = report.tables.rows.size;
  const areFew = size === 1 || (size <= mostSideBySide && !report.isProfile && !report.timeline);
  return areFew ? [...samplesOf("rows"), ...totals] : totals;
}
