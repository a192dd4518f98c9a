// The views of a comparison: the verdict, the table of changes, and the trees of both sides.

import { caveatMarks, caveatsOfMetric, caveatsView } from "./caveats.js";
import { labelColumns, metricChooser, withLabelColumns } from "./columns.js";
import { entryAt, metricAmong, metricNamed, metricsOf, numberAt, report, resultOf, sequence, titleOf } from "./data.js";
import { detailsButton } from "./details.js";
import { button, h, hint, pageSection, show } from "./dom.js";
import { grid, gridRow } from "./grid.js";
import { oneTabStop } from "./keys.js";
import { shortened } from "./names.js";
import { counted, formatPercent, grouped, quantityText, withSign } from "./numbers.js";
import { go, goTo, setting, watch } from "./state.js";
import { bottleneckCards, card, warningsCard } from "./summary.js";
import { totalOf } from "./totals.js";
import { treeSections, treeView } from "./tree.js";
import { errorText, valueWithUnit } from "./values.js";

const usualStandings = ["worse", "better", "unchanged", "added", "removed"];

// A change is one metric of one pair: {row, metric}.

export function comparisonViews() {
  const { hasTotal } = report.comparison;
  const size = report.tables.old.size;
  const hasWhole = hasTotal || size === 1; // then the first row stands for the whole comparison
  const sides = hasWhole ? sidesOf(0) : [];
  return [
    verdictView(hasWhole),
    caveatsView(),
    size > 1 && pairsView(),
    hasWhole && pageSection("metrics", hasTotal ? "All metrics, in total" : "Changes", metricChanges("metrics", 0)),
    hasWhole && treeSections().length > 0 && treeView(sides),
  ];
}

export function sidesOf(row) {
  return ["old", "new"].map((table) => ({ table, row }));
}

function changeOf({ row, metric }) {
  const { amounts, percents, ps, verdicts, marks } = report.comparison.changes[metric];
  return {
    amount: numberAt(amounts, row),
    percent: numberAt(percents, row),
    p: numberAt(ps, row),
    verdict: entryAt(verdicts, row),
    caveats: report.marks[entryAt(marks, row)].caveats ?? [],
  };
}

/** Returns the change that decided how a pair stands, if the page has its metric. */
function leadingChange(row) {
  const metric = entryAt(report.comparison.leading, row);
  return { row, metric: report.comparison.changes[metric] ? metric : metricsOf("old")[0] };
}

function verdictView(hasWhole) {
  const { gate, means, problems } = report.comparison;
  const paragraphs = (texts) => texts.map((text) => h("p", null, text));
  const cards = [
    gate &&
      card(gate.passed ? "passed" : "alarm", `Gate ${gate.passed ? "passed" : "failed"}`, paragraphs(gate.reasons)),
    hasWhole ? overallCard() : means && meansCard(means),
    warningsCard(otherWarnings()),
    problems && card("alarm", "Could not be compared", paragraphs(problems)),
    report.tables.old.size === 1 && !report.comparison.hasTotal ? metricCounts() : pairCounts(),
    hasWhole && sidesOf(0).map(bottleneckCards),
  ];
  return pageSection("summary", "Summary", oneTabStop(h("div", null, cards)));
}

/** Leaves out the warnings that the other cards have. */
function otherWarnings() {
  const { gate, problems = [] } = report.comparison;
  const said = new Set([...(gate?.reasons ?? []), ...problems]);
  return (report.warnings ?? []).filter((warning) => !said.has(warning));
}

function overallCard() {
  const change = leadingChange(0);
  const { amount, percent, verdict } = changeOf(change);
  const lead = report.comparison.hasTotal ? "In total, " : "";
  const heading = [
    lead,
    `${titleOf(change.metric)}: `,
    percentCell(change),
    " ",
    h("span", { class: verdict }, verdict),
  ];
  const [before, after] = sidesOf(0).map((side) => sideCell(side, change.metric));
  const difference = !Number.isNaN(amount) && percent !== 0 && `, a change of ${amountText(change)}`;
  return card(
    verdict === "worse" ? "alarm" : "calm",
    heading,
    h("p", null, "From ", before, " to ", after, difference),
  );
}

function meansCard(means) {
  const [first, ...others] = means.map(({ metric, percent, pairs }) => {
    const title = metricNamed(metric) < 0 ? metric : titleOf(metricNamed(metric));
    const marks = caveatMarks(caveatsOfMetric(metricNamed(metric)));
    return { text: [`${title}: ${signedPercent(numberAt(percent, 0))}`, marks], rows: counted(pairs, "row") };
  });
  const lines = others.map(({ text, rows }) => h("p", null, text, h("small", null, ` over ${rows}`)));
  return card(
    "calm",
    first.text,
    h("p", { class: "where" }, `The geometric mean of the change in ${first.rows}`),
    lines,
  );
}

function pairCounts() {
  const shown = report.comparison.counts.filter(
    ({ standing, pairs }) => pairs > 0 || usualStandings.includes(standing),
  );
  const tileOf = ({ standing, pairs }) => countTile("pairs", standing, pairs, { compared: "" });
  return h("div", { class: "tiles counts" }, shown.map(tileOf));
}

/** One pair has nothing that was added or removed, so the counts are of its metrics. */
function metricCounts() {
  const verdicts = metricsOf("old").map((metric) => changeOf({ row: 0, metric }).verdict);
  const tileOf = (verdict) => countTile("metrics", verdict, verdicts.filter((each) => each === verdict).length, {});
  const tiles = ["worse", "better", "changed", "noise", "same"].map(tileOf);
  return [hint("Metrics that are:"), h("div", { class: "tiles counts" }, tiles)];
}

function countTile(id, word, count, settings) {
  const showThem = () => goTo(id, { ...settings, [`${id}.filter`]: `=${word}`, [`${id}.in`]: "verdict" });
  const content = [h("b", { class: count > 0 && word }, grouped(count)), h("span", { class: "name" }, word)];
  return button(`count.${word}`, content, showThem, { class: "count" });
}

function pairsView() {
  const tools = h("span");
  const choose = (name) => go({ compared: name });
  watch(["compared"], () => {
    const options = { metrics: metricsOf("old"), chosen: comparedMetric(), first: "deciding metric" };
    show(tools, metricChooser({ key: "compared", label: "Metric", choose, ...options }));
  });
  const table = grid({ id: "pairs", caption: "Changes", content: pairsContent, dependsOn: ["compared"], tools });
  return pageSection("pairs", "Changes", hint("A name opens to all the metrics of its row."), table);
}

function comparedMetric() {
  return metricAmong(metricsOf("old"), setting("compared"));
}

function pairsContent() {
  const { hasTotal } = report.comparison;
  const chosen = comparedMetric();
  const changeIn = (row) => (chosen === undefined ? leadingChange(row) : { row, metric: chosen });
  const rows = sequence(report.tables.old.size).slice(hasTotal ? 1 : 0);
  const changes = rows.map(changeIn).filter((change) => changeOf(change).verdict !== "foreign");
  const size = changes.length;
  if (hasTotal) changes.push(changeIn(0)); // after the rows of the grid, where only the footer reads it

  const [name, ...labels] = labelColumns("old", (index) => changes[index].row);
  const named = { ...name, cell: (index) => [name.cell(index), belowName(changes[index].row)] };
  const verdictAt = (change) => (chosen === undefined ? standingOf(change.row) : verdictText(change));
  const numbers = [...changeColumns(changes, verdictAt), metricNameColumn(changes)];
  const columns = withLabelColumns([named, ...labels], numbers);
  const footer = (kept, isFiltered) => {
    if (!hasTotal) return { rows: [] };
    if (isFiltered) {
      const keptRows = kept.map((index) => changes[index].row);
      return filteredTotal(columns, keptRows, changeIn(0).metric);
    }
    const cellOf = (column) => (column === named ? "Whole profile" : numbers.includes(column) && column.cell(size));
    return { rows: [gridRow(columns, cellOf)] };
  };
  return { size, columns, footer };
}

/** Totals some parts of two profiles. It gives no verdict, since only Go tests a change. */
function filteredTotal(columns, rows, metric) {
  const [before, after] = ["old", "new"].map((table) => totalOf(table, rows, [metric]));
  const whyNot = before.whyNot ?? after.whyNot;
  if (whyNot) return { rows: [], remark: `No total: ${whyNot}.` };
  const base = resultOf(before.sample, metric).value;
  const amount = resultOf(after.sample, metric).value - base;
  const percent = base === 0 ? NaN : (100 * amount) / Math.abs(base);
  const cells = new Map([
    [columns[0].key, `Total of ${counted(rows.length, "row")}`],
    ["percent", signedPercent(percent)],
    ["amount", signedAmount(metric, amount)],
    ["old", sideCell(before.sample, metric)],
    ["new", sideCell(after.sample, metric)],
    ["metric", titleOf(metric)],
  ]);
  return { rows: [gridRow(columns, (column) => cells.get(column.key))], remark: before.remark || after.remark };
}

function standingOf(row) {
  return entryAt(report.comparison.standings, row);
}

function lacksSide(row) {
  return ["added", "removed", "failed"].includes(standingOf(row));
}

function verdictText(change) {
  return lacksSide(change.row) ? standingOf(change.row) : changeOf(change).verdict;
}

/** On a narrow screen the verdict is out of view, so a row that has no change to show says why under its name. */
function belowName(row) {
  return [lacksSide(row) && h("b", { class: "rest" }, standingOf(row)), moverList(row)];
}

function moverList(row) {
  return (report.comparison.movers[row] ?? []).map((mover) => {
    const text = signedAmount(mover.metric, numberAt(mover.amount, 0));
    return h("small", { class: "mover", title: mover.function }, `${shortened(mover.function, 50)} ${text}`);
  });
}

/** Makes the table of all the metrics of one pair, the largest change first. Without an id it does not sort. */
export function metricChanges(id, row) {
  const sizeOf = (change) => {
    const { amount, percent, verdict } = changeOf(change);
    if (Number.isNaN(amount)) return -1;
    if (verdict === "noise" || amount === 0) return 0;
    return Number.isNaN(percent) ? Number.MAX_VALUE : Math.abs(percent); // a change from 0 has no percentage
  };
  const changes = metricsOf("old")
    .map((metric) => ({ row, metric }))
    .filter((change) => changeOf(change).verdict !== "foreign")
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const columns = [metricNameColumn(changes), ...changeColumns(changes, verdictText)];
  if (id) return grid({ id, caption: "Changes", content: () => ({ size: changes.length, columns }) });

  const heads = columns.map((column) => h("th", { class: column.isNumeric && "number" }, column.title));
  const body = changes.map((_, index) => gridRow(columns, (column) => column.cell(index)));
  const table = h("table", null, h("thead", null, h("tr", null, heads)), h("tbody", null, body));
  return h("div", { class: "grid" }, oneTabStop(table));
}

function metricNameColumn(changes) {
  const metricAt = (index) => changes[index].metric;
  return {
    key: "metric",
    title: "Metric",
    text: (index) => `${titleOf(metricAt(index))} ${report.metrics[metricAt(index)].name}`,
    cell: (index) => detailsButton({ metric: metricAt(index) }, titleOf(metricAt(index))),
  };
}

/** The change comes first, so that it is in view on a narrow screen. */
function changeColumns(changes, verdictAt) {
  const column = (key, title, { number, text, cell = text }) => ({
    key,
    title,
    isNumeric: Boolean(number),
    number: number && ((index) => number(changes[index])),
    text: (index) => text(changes[index]),
    cell: (index) => cell(changes[index]),
  });
  const side = (table, title) =>
    column(table, title, {
      number: ({ row, metric }) => resultOf({ table, row }, metric).value,
      text: ({ row, metric }) => valueWithUnit(metric, resultOf({ table, row }, metric)),
      cell: ({ row, metric }) => sideCell({ table, row }, metric),
    });
  return [
    column("percent", "Percent", {
      number: (change) => changeOf(change).percent,
      text: percentText,
      cell: percentCell,
    }),
    column("amount", "Change", { number: (change) => changeOf(change).amount, text: amountText }),
    column("verdict", "Verdict", { text: verdictAt, cell: (change) => verdictCell(change, verdictAt(change)) }),
    side("old", "Old"),
    side("new", "New"),
  ];
}

function sideCell(sample, metric) {
  const result = resultOf(sample, metric);
  const error = errorText(metric, result) && h("small", null, ` ${errorText(metric, result)}`);
  return detailsButton({ sample, metric }, valueWithUnit(metric, result), error, caveatMarks(result.caveats));
}

function signedPercent(percent) {
  return withSign(formatPercent(percent), percent);
}

function percentText(change) {
  return signedPercent(changeOf(change).percent);
}

/** It has the marks of both sides too, since they may be out of view. */
function percentCell(change) {
  const { verdict, caveats } = changeOf(change);
  const ofSides = sidesOf(change.row).flatMap((side) => resultOf(side, change.metric).caveats);
  return h("span", { class: verdict }, percentText(change), caveatMarks([...new Set([...caveats, ...ofSides])]));
}

/** The difference of two percentages is in points. */
function signedAmount(metric, amount) {
  return withSign(quantityText(report.metrics[metric], amount).replace(/%$/, " points"), amount);
}

function amountText(change) {
  return signedAmount(change.metric, changeOf(change).amount);
}

function verdictCell(change, verdict) {
  const { p, verdict: ofMetric } = changeOf(change);
  const isNoise = verdict === "unchanged" && ofMetric === "noise";
  const failsGate = entryAt(report.comparison.failsGate, change.row) && report.tables.old.size > 1;
  const test = !Number.isNaN(p) && h("small", null, p < 0.001 ? " p<0.001" : ` p=${p.toFixed(3)}`);
  return [
    h("span", { class: verdict }, verdict),
    isNoise && h("small", null, " (noise)"),
    test,
    failsGate && h("small", { class: "flagged" }, " fails the gate"),
  ];
}
