// The columns that several tables have: those of labels, and those of metrics.

import { caveatMarks } from "./caveats.js";
import { entryAt, labelsOf, numberAt, report, resultOf, titleOf, verdictOf } from "./data.js";
import { detailsButton } from "./details.js";
import { chooser, h } from "./dom.js";
import { isNarrow, roomForName, shortened } from "./names.js";
import { sharedUnit } from "./numbers.js";
import { valueButton, valueText } from "./values.js";

/**
 * Returns a column for each label of a table. The first names the row, and opens its details.
 * rowOf turns a row of the grid into a row of the table.
 */
export function labelColumns(table, rowOf = (row) => row) {
  const used = report.tables[table].labels.filter(({ values }) => values.some(Boolean));
  const labels = used.toSorted((a, b) => isNamingLabel(b.name) - isNamingLabel(a.name));
  const columns = labels.map((label) => labelColumn(table, label, rowOf));
  const first = columns[0] ?? { key: "row", title: "Row", text: (row) => String(row + 1), number: (row) => row };
  const cell = (row) => nameCell({ table, row: rowOf(row) }, first.text(row), first.title);
  return [{ ...first, cell }, ...columns.slice(1)];
}

/** These name a row by themselves, so they come first. */
function isNamingLabel(name) {
  return name === "function" || name === "benchmark";
}

function labelColumn(table, { name, values }, rowOf) {
  const text = (row) => entryAt(values, rowOf(row));
  const times = name === report.timeline?.label ? report.tables[table].times : null;
  const number = (row) => (times ? numberAt(times, rowOf(row)) : Number(text(row) || NaN));
  const cell = (row) => h("span", { title: text(row) }, shortened(text(row), roomForName() / 2));
  return { key: `label:${name}`, title: name, text, number, cell };
}

/** On a narrow screen the other labels scroll away, so there the name repeats them. */
function nameCell(sample, text, ownLabel) {
  const isTelling = ({ name }) => !report.isProfile || !["file", "object"].includes(name);
  const others = labelsOf(sample).filter((label) => label.name !== ownLabel && isTelling(label));
  const rest = h("small", { class: "rest" }, shortened(others.map((label) => label.value).join(" "), roomForName()));
  const name = h("span", { title: text }, shortened(text || "(no name)", roomForName()));
  const broken = verdictOf(sample).broken;
  return detailsButton(
    { sample },
    name,
    broken.length > 0 && [h("b", { class: "doubt" }, " !"), caveatMarks(broken)],
    rest,
  );
}

/** Puts the numbers next to a name that says which row it is, since the other labels are long and matter less. */
export function withLabelColumns(labels, numbers) {
  const isNameEnough = report.isProfile || isNamingLabel(labels[0].title) || isNarrow();
  return isNameEnough ? [labels[0], ...numbers, ...labels.slice(1)] : [...labels, ...numbers];
}

/** Returns the column of a metric. A caveat that every row has is marked once, in its head. */
export function metricColumn(table, metric, rowOf = (row) => row) {
  const { name, description } = report.metrics[metric];
  const { values, marks } = report.tables[table].columns[metric];
  const common = commonCaveats(marks);
  const sampleOf = (row) => ({ table, row: rowOf(row) });
  const unit = sharedUnit(report.metrics[metric]);
  const explanation = [name, unit && `(${unit})`].join(" ").trim();
  return {
    key: name,
    metric,
    common,
    title: titleOf(metric),
    tip: description,
    note: () => detailsButton({ metric }, h("u", null, explanation), caveatMarks([...common])),
    isNumeric: true,
    number: (row) => numberAt(values, rowOf(row)),
    text: (row) => valueText(metric, resultOf(sampleOf(row), metric)),
    cell: (row) => valueButton(sampleOf(row), metric, common),
  };
}

function commonCaveats(marks) {
  const lists = [...new Set(marks)].map((mark) => report.marks[mark].caveats ?? []);
  return new Set(lists[0]?.filter((caveat) => lists.every((list) => list.includes(caveat))));
}

/** Makes a list of metrics to choose from. It passes the name of one to choose. first is an option to put on top. */
export function metricChooser({ key, label, metrics, chosen, choose, first }) {
  const options = metrics.map((metric) => {
    const { name, title } = report.metrics[metric];
    return { value: name, text: title ? `${title} (${name})` : name };
  });
  if (first) options.unshift({ value: "", text: first });
  return chooser({ key, label, options, chosen: report.metrics[chosen]?.name ?? "", choose });
}
