// Shows one result: its number, the signs that qualify it, and the marks of its caveats.

import { caveatMarks } from "./caveats.js";
import { hasCaveat, report, resultOf } from "./data.js";
import { detailsButton } from "./details.js";
import { h } from "./dom.js";
import { formatNumber, formatShort, isTime, quantityText, scaled } from "./numbers.js";

export function signOf(result) {
  if (result.status !== "ok") return "";
  if (hasCaveat(result, "out-of-range", "wrap")) return "! ";
  if (result.bound === "lower") return "≥ ";
  if (result.bound === "upper") return "≤ ";
  return hasCaveat(result, "approximate") ? "≈ " : "";
}

/** Returns a value for a table, which gives its unit elsewhere unless it is a time. */
export function valueText(metric, result) {
  if (isTime(report.metrics[metric])) return valueWithUnit(metric, result);
  return signOf(result) + formatNumber(report.metrics[metric], result.value);
}

export function valueWithUnit(metric, result) {
  return signOf(result) + quantityText(report.metrics[metric], result.value);
}

/** Makes a value for the readout of a chart, with its unit and its marks. */
export function readoutValue(metric, result) {
  return h("b", null, valueWithUnit(metric, result), caveatMarks(result.caveats));
}

/** Returns the spread of a median, or else the standard error, or "". */
export function errorText(metric, result) {
  if (!Number.isNaN(result.spread)) return `±${result.spread.toFixed(1)}%`;
  if (!(result.stdErr > 0)) return "";
  const { value, unit } = scaled(report.metrics[metric], Number(result.stdErr.toPrecision(2)));

  return `± ${formatShort(value, 2)}${isTime(report.metrics[metric]) ? ` ${unit}` : ""}`;
}

/** Makes a value that opens to its formula. except is a set of caveats to leave unmarked. */
export function valueButton(sample, metric, except = new Set()) {
  const result = resultOf(sample, metric);
  if (!result) return null;
  const isFlagged = result.isFlagged && !report.comparison; // there the colour means worse
  const number = h("span", { class: isFlagged && "flagged" }, isFlagged && "▲ ", valueText(metric, result));
  const error = errorText(metric, result);
  const marks = caveatMarks(result.caveats.filter((caveat) => !except.has(caveat)));
  return detailsButton({ sample, metric }, number, error && h("small", null, ` ${error}`), marks);
}
