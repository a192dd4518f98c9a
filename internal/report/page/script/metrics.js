// The view of all the metrics of one sample, or of a few side by side, under the titles of their groups.

import { labelsOf, nameOf, report, resultOf, titleOf, verdictOf } from "./data.js";
import { detailsButton } from "./details.js";
import { h, hint, pageSection, percent } from "./dom.js";
import { oneTabStop } from "./keys.js";
import { counted, sharedUnit } from "./numbers.js";
import { hueOfRoot, whyNotDrawn } from "./tree.js";
import { valueButton } from "./values.js";

export function metricsView(samples) {
  const help =
    samples.length > 0 && hint(nameOfOnly(samples), "A number opens to its formula. ▲ is past its threshold.");
  return pageSection("metrics", "All metrics", help, metricTables(samples), lackingMetrics());
}

function nameOfOnly(samples) {
  return samples.length === 1 && nameOf(samples[0]) && `${nameOf(samples[0])}. `;
}

export function metricTables(samples) {
  const tables = report.sections.map((section) => {
    const rows = section.roots.map((root, index) => metricRows(samples, root, 0, section.isTree && hueOfRoot(index)));
    if (rows.flat(Infinity).length === 0) return null;
    const heads = samples.length > 1 && samples.map((sample) => h("th", { class: "number" }, shortNameOf(sample)));
    const head = heads && h("thead", null, h("tr", null, h("td"), heads, h("td")));
    const table = h("table", null, section.title && h("caption", null, section.title), head, h("tbody", null, rows));
    return h("div", { class: "group" }, table);
  });
  return oneTabStop(h("div", { class: samples.length > 2 ? "groups wide" : "groups" }, tables));
}

function shortNameOf(sample) {
  const values = labelsOf(sample).map((label) => label.value);
  if (sample.table === "totals") values.unshift("Total");
  return values.join(" ") || nameOf(sample);
}

/** Returns the row of a node, and those of its children. hue is false outside a tree. */
function metricRows(samples, { metric, children = [] }, depth, hue) {
  if (samples.length > 0 && samples.every((sample) => !resultOf(sample, metric))) return [];
  const deepest = 6;
  const { name, title } = report.metrics[metric];
  const style = { paddingLeft: `${0.5 + 0.9 * Math.min(depth, deepest)}rem` };
  const target = { sample: samples.length === 1 ? samples[0] : null, metric };
  const head = h("th", { scope: "row", style }, detailsButton(target, titleOf(metric), title && h("code", null, name)));
  const cells = samples.map((sample) => h("td", { class: "number" }, valueButton(sample, metric)));
  const hasBar = hue && samples.length === 1 && !whyNotDrawn(metric, resultOf(samples[0], metric));
  const unit = h("td", { class: "unit" }, hasBar ? shareBar(samples[0], metric, hue) : breakableUnit(metric));
  const isBottleneck = samples.length === 1 && verdictOf(samples[0]).bottlenecks.some((b) => b.path?.at(-1) === metric);
  const row = h("tr", { class: isBottleneck && "marked" }, head, cells, unit);
  return [row, children.map((child) => metricRows(samples, child, depth + 1, hue))];
}

function breakableUnit(metric) {
  return sharedUnit(report.metrics[metric])
    .split(/(?=\/)/)
    .map((part) => [part, h("wbr")]);
}

function shareBar(sample, metric, hue) {
  const style = { width: percent(Math.min(resultOf(sample, metric).value / 100, 1)) };
  return ["%", h("span", { class: `bar ${hue}` }, h("span", { style }))];
}

function lackingMetrics() {
  if (!report.lacking) return null;
  const items = report.lacking.map(({ name, title, missing }) =>
    h("li", null, title && `${title} `, h("code", null, name), h("small", null, ` needs ${missing.join(", ")}`)),
  );
  const summary = h("summary", null, `${counted(items.length, "metric")} that this input cannot give`);
  return h("details", null, summary, h("ul", null, items));
}
