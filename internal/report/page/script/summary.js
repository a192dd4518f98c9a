// The view that opens the page: the bottleneck, what else is past its threshold, and the main figures.

import { caveatMarks, warningItem } from "./caveats.js";
import {
  kindOf,
  labelsOf,
  labelText,
  metricNamed,
  nameOf,
  numberAt,
  report,
  resultOf,
  sequence,
  subjects,
  titleOf,
  verdictOf,
} from "./data.js";
import { detailsButton } from "./details.js";
import { foldedList, h, hint, joined, pageSection } from "./dom.js";
import { oneTabStop } from "./keys.js";
import { shortened } from "./names.js";
import { counted, extentOf, formatNumber, formatShort, isTime, quantityText, scaled } from "./numbers.js";
import { errorText, signOf, valueText, valueWithUnit } from "./values.js";

export function summaryView() {
  const samples = subjects();
  const whole = samples.filter((sample) => sample.table === "totals");
  const main = whole.length > 0 ? whole : samples;
  const findings = [
    samples.map(bottleneckCards),
    warningsCard(report.warnings ?? []),
    report.isProfile ? hotspotCard() : extremesCard(),
    main.map(flaggedCard),
  ];
  const isEmpty = report.tables.rows.size === 0;
  return pageSection(
    "summary",
    "Summary",
    isEmpty && hint("The input has no rows."),
    !isEmpty && samples.length === 0 && hint(`The rows have no total: ${whyNoSubject()}.`),
    oneTabStop(h("div", null, findings, main.map(tiles))),
  );
}

function amongShown() {
  return report.isCutByTop || report.isCutByRoom ? " among the rows on this page" : "";
}

export function whyNoSubject() {
  return report.whyNoTotals ?? "none was formed";
}

export function card(kind, heading, ...children) {
  return h("div", { class: `card ${kind}` }, h("h3", null, heading), children);
}

/** Repeats what went to standard error, such as a failed gate or an event that could not be counted. */
export function warningsCard(warnings) {
  const mostShown = 5;
  if (warnings.length === 0) return null;
  return card(
    "uncertain",
    counted(warnings.length, "warning"),
    foldedList("caveats", eachKindFirst(warnings).map(warningItem), mostShown),
  );
}

/** Puts last the warnings that repeat an earlier one with other numbers, so that they do not hide the rest. */
function eachKindFirst(warnings) {
  const kinds = new Set();
  const firsts = [];
  const repeats = [];
  for (const warning of warnings) {
    const kind = warning.replace(/\d[\d.,]*/g, "");
    const list = kinds.has(kind) ? repeats : firsts;
    list.push(warning);
    kinds.add(kind);
  }
  return [...firsts, ...repeats];
}

export function bottleneckCards(sample) {
  return verdictOf(sample).bottlenecks.map((bottleneck) => bottleneckCard(sample, bottleneck));
}

function bottleneckCard(sample, { section, path, doubt, advice }) {
  const name = shortened(nameOf({ ...sample, isPair: Boolean(report.comparison && path) }), 200);
  const places = [name, path?.length > 1 && path.map(titleOf).join(" › ")].filter(Boolean);
  const where = places.length > 0 && h("p", { class: "where" }, places.join(" · "));
  const warning = doubt && h("p", { class: "doubt" }, `This is uncertain, because ${doubt}.`);
  const byRow = sample.table === "totals" && bottlenecksByRow(section);
  if (!path) {
    const heading = `${report.sections[section].title || "The tree"}: nothing is past its threshold`;
    return card(doubt ? "uncertain" : "calm", heading, where, warning, byRow);
  }
  const metric = path.at(-1);
  const result = resultOf(sample, metric);
  const named = [titleOf(metric), result && [" ", valueWithUnit(metric, result), caveatMarks(result.caveats)]];
  const side = report.comparison && `${kindOf(sample)} · `;
  const heading = [side, doubt ? "Uncertain bottleneck: " : "Bottleneck: ", detailsButton({ sample, metric }, named)];

  return card(doubt ? "uncertain" : "alarm", heading, where, warning, advice && h("p", null, advice), byRow);
}

/** Says which bottlenecks the rows have, since a total can hide a phase or a CPU. */
function bottlenecksByRow(section) {
  const mostNamed = 5;
  const rowsByName = new Map();
  for (const verdict of report.verdicts.filter((each) => each.rows)) {
    const { path, doubt } = verdict.bottlenecks.find((each) => each.section === section);
    const name = (path ? titleOf(path.at(-1)) : "none") + (doubt ? " (uncertain)" : "");
    rowsByName.set(name, (rowsByName.get(name) ?? 0) + verdict.rows);
  }
  const commonest = [...rowsByName].sort(([, a], [, b]) => b - a);
  const texts = commonest.slice(0, mostNamed).map(([name, rows]) => `${name} in ${counted(rows, "row")}`);
  if (commonest.length > mostNamed) texts.push("others in fewer");
  return h("p", null, `Row by row${report.isCutByTop ? amongShown() : ""}:  ${texts.join(", ")}.`);
}

/** Returns the samples of a table that have the lowest and the highest value, or null if none has one. */
function extremesOf(table, metric) {
  const { size = 0, columns, apart } = report.tables[table] ?? {};
  const summaries = new Set(apart);
  const values = sequence(size).map((row) => (summaries.has(row) ? NaN : numberAt(columns[metric]?.values, row)));
  const { low, high } = extentOf(values);
  if (low > high) return null;
  return { low, high, lowest: { table, row: values.indexOf(low) }, highest: { table, row: values.indexOf(high) } };
}

/** Says when and where the leading metric was lowest and highest. */
function extremesCard() {
  const metric = report.sortedBy >= 0 ? report.sortedBy : report.headline[0];
  const end = (word, sample, punctuation) => {
    const result = resultOf(sample, metric);
    const place = labelText(sample) || nameOf(sample);
    const value = [h("b", null, valueText(metric, result)), caveatMarks(result.caveats)];
    return detailsButton({ sample, metric }, `${word} `, value, ` at ${shortened(place, 100)}${punctuation}`);
  };
  const line = (table, lead) => {
    const ends = extremesOf(table, metric);
    const doEndsDiffer = ends?.low < ends?.high;
    return doEndsDiffer && h("p", null, lead, end("lowest", ends.lowest, ";"), " ", end("highest", ends.highest, ""));
  };
  const lines = [line("rows", "In one row: "), line("series", "In total: ")].filter(Boolean);
  return lines.length > 0 && card("calm minor", titleOf(metric) + amongShown(), lines);
}

function hotspotCard() {
  const metric = report.sortedBy;
  const rows = report.tables.rows;
  if (rows.size < 2 || !rows.columns[metric] || !report.metrics[metric].isAdditive) return null;
  const sample = extremesOf("rows", metric)?.highest;
  if (!sample) return null;
  const labels = labelsOf(sample);
  const name = labels.find((label) => label.name === "function")?.value ?? nameOf(sample);
  const share = metricNamed("share_pct");
  const figures = [metric, share].filter((each) => rows.columns[each]).map((each) => figureOf(sample, each));
  const cost = report.isInclusive ? "inclusive cost" : "cost";
  const heading = [`Highest ${cost}${amongShown()}: `, detailsButton({ sample }, shortened(name, 100))];
  return card("calm", heading, h("p", null, joined(figures, " · ")));
}

function figureOf(sample, metric) {
  const result = resultOf(sample, metric);
  const value = [h("b", null, valueWithUnit(metric, result)), caveatMarks(result.caveats)];
  return detailsButton({ sample, metric }, `${titleOf(metric)} `, value);
}

/** Lists the flagged metrics outside the trees, since those in a tree are drawn. */
function flaggedCard(sample) {
  const outsideTrees = report.sections.filter((section) => !section.isTree).flatMap((section) => section.roots);
  const flagged = outsideTrees.map((node) => node.metric).filter((metric) => resultOf(sample, metric)?.isFlagged);
  if (flagged.length === 0) return null;
  const lines = flagged.map((metric) => {
    const { threshold, advice } = report.metrics[metric];
    return h("p", null, figureOf(sample, metric), " is flagged, as ", h("code", null, threshold), ". ", advice);
  });
  return card("alarm", "Past a threshold", lines, nameOf(sample) && h("p", { class: "where" }, nameOf(sample)));
}

function tiles(sample) {
  const mostTiles = 8;
  const metrics = report.headline.filter((metric) => report.metrics[metric].name !== "share_pct" || !report.isProfile);
  const list = metrics.slice(0, mostTiles).map((metric) => tile(sample, metric));
  const hasRanges = sample.table === "totals" && !report.isProfile;
  const caption =
    nameOf(sample) && hint(nameOf(sample), hasRanges && `, and the range${amongShown() || " of the rows"}`);
  return [caption, h("div", { class: "tiles" }, list)];
}

function tile(sample, metric) {
  const result = resultOf(sample, metric);
  const { value, unit } = scaled(report.metrics[metric], result.value);
  const figure = [signOf(result), tileNumber(metric, value), caveatMarks(result.caveats)];
  return detailsButton(
    { sample, metric },
    h("span", { class: "name" }, titleOf(metric)),
    h("span", null, h("b", { class: result.isFlagged && "flagged" }, figure), h("small", null, ` ${unit}`)),
    h("small", null, errorText(metric, result)),
    sample.table === "totals" && !report.isProfile && rangeOfRows(metric),
  );
}

function tileNumber(metric, value) {
  return Math.abs(value) >= 1e6 ? formatShort(value) : formatNumber(report.metrics[metric], value);
}

function rangeOfRows(metric) {
  const { low, high } = extremesOf("rows", metric) ?? {};
  const definition = report.metrics[metric];
  const text = (value) => (isTime(definition) ? quantityText(definition, value) : tileNumber(metric, value));
  return low < high && h("small", null, `${text(low)} to ${text(high)}`);
}
