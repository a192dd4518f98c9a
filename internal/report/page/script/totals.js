// Forms the total of the rows that a filter keeps. It adds their counts, and runs the program that gave their values
// on the sums, so a ratio is a ratio of sums. Wherever Go would do more than add, there is no total but a reason.

import { entryAt, hasCaveat, kindOf, report, resultOf, runsOf } from "./data.js";
import { evaluate, outputStep, stepsBehind } from "./formulas.js";
import { counted } from "./numbers.js";

// These notes are about the value of one row, and say nothing about a total.
const notesOnOneValue = ["zero-divisor", "out-of-domain", "overflow", "out-of-range", "few-samples"];

/** Returns {sample} for the total of some rows of a table, with a remark if it needs one, or else {whyNot}. */
export function totalOf(table, rows, metrics) {
  const whole = wholeSeriesOf(rows);
  if (whole) return { sample: whole };
  const apart = new Set(report.tables[table].apart);
  const added = rows.filter((row) => !apart.has(row));
  const whyNot = whyNoTotal(table, added);
  if (whyNot) return { whyNot };

  const run = sumRuns(table, added);
  const program = report.programs[run.program];
  const values = evaluate(program, run.counts);
  const kind = [kindOf({ table }), `Total of ${counted(added.length, "row")}`].filter(Boolean).join(": ");
  const total = { size: 1, kind, labels: [], columns: {}, runs: [[run]] };
  const reasons = new Set();
  for (const metric of metrics) {
    const results = distinctResults(table, added, metric);
    const { value, mark, reason } = totalOfMetric(results, metric, program, values);
    total.columns[metric] = { values: [value], marks: [indexOfMark(mark)] };
    if (reason) reasons.add(`${report.metrics[metric].name} has no total: ${reason}.`);
  }
  if (added.length < rows.length) {
    reasons.add(`It leaves out ${counted(rows.length - added.length, "row")} whose counts other rows have too.`);
  }
  if (metrics.some((metric) => report.tables[table].columns[metric].stdErrs)) {
    reasons.add("The rows have standard errors, but that of this total is not worked out.");
  }
  const sample = { table: `filtered-${table}`, row: 0 };
  report.tables[sample.table] = total; // as a table of its own, it opens to its formulas like any row
  return { sample, remark: [...reasons].join(" ") };
}

/** Returns the total that Go formed, if the rows are exactly one series. */
function wholeSeriesOf(rows) {
  const table = report.tables.rows;
  if (!report.tables.series || rows.length === 0) return null;
  const index = entryAt(table.series, rows[0]);
  const isOfSeries = (row) => entryAt(table.series, row) === index;
  const total = report.timeline.series[index].total;
  const isWhole = rows.every(isOfSeries) && rows.length === table.series.filter((each) => each === index).length;
  return isWhole && total >= 0 && total < report.tables.series.size ? { table: "series", row: total } : null;
}

function whyNoTotal(table, rows) {
  if (report.whyNoTotals) return report.whyNoTotals;
  if (rows.length === 0) return "there are no rows to add";
  const runs = rows.map((row) => runsOf({ table, row }));
  if (runs.some((each) => each.length !== 1)) return "the page does not have the counts of these rows; use --where";
  if (runs.some(([run]) => run.program !== runs[0][0].program)) return "these rows have different events or params";
  for (const { name, values } of (report.tables.rows ?? report.tables.old).labels) {
    const differs = (row) => entryAt(values, row) !== entryAt(values, rows[0]);
    if (report.keptApart?.includes(name) && rows.some(differs)) return `rows that differ in ${name} are never added`;
  }
  return "";
}

/** A count that one row lacks has no sum. */
function sumRuns(table, rows) {
  const runs = report.tables[table].runs;
  const [first] = runs[rows[0]];
  const sums = first.counts.map(() => 0);
  for (const row of rows) {
    const counts = runs[row][0].counts;
    for (let column = 0; column < sums.length; column++) {
      sums[column] += counts[column] ?? NaN;
    }
  }
  return { program: first.program, counts: sums };
}

function totalOfMetric(results, metric, program, values) {
  const step = outputStep(program, metric);
  const value = values[step.operation];

  const reason = step.whyNoSum ?? whyNoValue(results, value);
  if (reason) return { value: NaN, mark: { status: "missing", coverage: 100 }, reason };

  const valued = results.filter((result) => result.status === "ok");
  const caveats = new Set(results.flatMap((result) => result.caveats).filter(holdsForTotal));
  const bounds = new Set(valued.map((result) => result.bound));
  const mark = { status: "ok", coverage: Math.min(...valued.map((result) => result.coverage)) };
  if (bounds.size === 1) mark.bound = valued[0].bound;
  for (const { step: used } of stepsBehind(program, metric)) {
    if (isOutOfRange(used, values[used.operation])) {
      caveats.add(addedCaveat("out-of-range", `${used.name} is outside its range in this total`));
      mark.bound = undefined;
    }
  }
  mark.caveats = [...caveats];
  return { value, mark };
}

function whyNoValue(results, value) {
  if (results.some((result) => result.status === "missing" && !hasCaveat(result, "few-samples"))) {
    return "some of these rows lack a count for it";
  }
  if (results.some((result) => result.isIncomplete)) return "a part of the counts is absent";
  if (!results.some((result) => result.status === "ok")) return "none of these rows has a value";
  return Number.isNaN(value) ? "its formula has no value for these sums" : "";
}

/** Returns one result for each mark that the rows have. */
function distinctResults(table, rows, metric) {
  const marks = report.tables[table].columns[metric].marks;
  const rowByMark = new Map(rows.map((row) => [entryAt(marks, row), row]));
  return [...rowByMark.values()].map((row) => resultOf({ table, row }, metric));
}

function holdsForTotal(caveat) {
  return !notesOnOneValue.includes(report.caveats[caveat].code);
}

function isOutOfRange(step, value) {
  if (!step.range) return false;
  const roundingError = 1e-9;
  const [low, high] = step.range.map((end) => Number(end.replace("Inf", "Infinity")));
  return value < low - roundingError || value > high + roundingError;
}

function addedCaveat(code, message) {
  const known = report.caveats.findIndex((caveat) => caveat.message === message);
  if (known >= 0) return known;
  report.caveats.push({ code, message });
  return report.caveats.length - 1;
}

const addedMarks = new Map();

function indexOfMark(mark) {
  const key = JSON.stringify(mark);
  if (!addedMarks.has(key)) {
    addedMarks.set(key, report.marks.length);
    report.marks.push(mark);
  }
  return addedMarks.get(key);
}
