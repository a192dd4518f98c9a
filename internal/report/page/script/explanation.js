// The view of a formula with its numbers filled in, step by step down to the events and params.

import { report, resultOf, runsOf } from "./data.js";
import { h, hint } from "./dom.js";
import { evaluate, outputStep, stepsBehind } from "./formulas.js";
import { formatOperand } from "./numbers.js";

/** sample may be absent. The formulas then have no numbers. */
export function explanation(sample, metric) {
  if (!anyProgramFor(metric)) {
    const formulas = report.metrics[metric].formulas ?? [];
    return formulas.map((formula, index) => h("p", null, index > 0 && "or else ", h("code", null, formula)));
  }
  const { program, values, remark } = workingsOf(sample, metric);
  const steps = withoutNamesakes(stepsBehind(program, metric));
  const items = steps.map(({ step, depth }) => stepItem(step, depth, values));
  return [remark && hint(remark), h("ol", { class: "steps" }, items)];
}

export function eventsBehind(sample, metric) {
  if (!anyProgramFor(metric)) return [];
  const steps = stepsBehind(workingsOf(sample, metric).program, metric).map(({ step }) => step);
  return steps.filter((step) => step.kind === "event" || step.column).flatMap((step) => [step.name, step.column]);
}

function anyProgramFor(metric) {
  return report.programs?.find((program) => outputStep(program, metric));
}

/** Returns {program, values, remark} for the run whose result is nearest to the value that the page shows. */
function workingsOf(sample, metric) {
  const runs = (sample ? runsOf(sample) : []).filter((run) => outputStep(report.programs[run.program], metric));
  if (runs.length === 0) {
    return { program: anyProgramFor(metric), remark: sample && "The page does not have the counts behind this value." };
  }
  const shown = resultOf(sample, metric).value;
  const workings = runs.map((run, index) => {
    const program = report.programs[run.program];
    const values = evaluate(program, run.counts);
    const value = values[outputStep(program, metric).operation];
    return { program, values, index, distance: distanceBetween(value, shown) };
  });
  const nearest = workings.reduce((best, each) => (each.distance < best.distance ? each : best));
  if (runs.length > 1) {
    return { ...nearest, remark: `These are the numbers of run ${nearest.index + 1} of ${runs.length}, the nearest.` };
  }
  const rounding = 1e-6;
  const agrees = nearest.distance === 0 || nearest.distance <= rounding * Math.abs(shown);
  if (agrees) return nearest;
  return {
    program: nearest.program,
    values: givenValues(nearest),
    remark: "Only the counts and params are filled in.",
  };
}

function distanceBetween(a, b) {
  if (Number.isNaN(a) && Number.isNaN(b)) return 0;
  if (Number.isNaN(a) || Number.isNaN(b)) return Infinity;
  return Math.abs(a - b);
}

/** Returns only the counts and params, for a result that is withheld, as when it rests on too few samples. */
function givenValues({ program, values }) {
  const given = [];
  for (const step of program.steps.filter((each) => !each.terms)) given[step.operation] = values[step.operation];
  return given;
}

/** Merges two steps into one where a counter is defined as just the event of the same name. */
function withoutNamesakes(steps) {
  const kept = [];
  for (const { step, depth } of steps) {
    const last = kept.at(-1);
    const isNamesake = last?.step.name === step.name && last.step.terms?.length === 1 && !last.step.approx;
    if (isNamesake) {
      last.step = { ...step, description: last.step.description ?? step.description };
    } else {
      kept.push({ step, depth });
    }
  }
  return kept;
}

function stepItem(step, depth, values) {
  const deepest = 8;
  const style = { marginLeft: `${0.7 * Math.min(depth, deepest)}rem` };
  const isKnown = values?.[step.operation] !== undefined;
  const value = isKnown && h("b", null, ` = ${stepValueText(step, values[step.operation])}`);
  const formula = step.terms?.map((term) => term.text).join("");
  const filled = isKnown && step.terms?.length > 1 && step.terms.map((term) => filledTerm(term, values));
  const source = step.column && step.column !== step.name && `from ${step.column}`;
  const kind = [step.kind !== "metric" && step.kind, step.origin, source].filter(Boolean).join(", ");
  return h(
    "li",
    { style },
    h("div", null, h("code", null, step.name), value, kind && h("small", null, ` ${kind}`)),
    formula && h("div", { class: "formula" }, `= ${formula}`),
    filled && h("div", { class: "formula" }, "= ", filled),
    step.approx && h("small", null, `Not exact: ${step.approx}. `),
    depth > 0 && step.description && h("small", null, step.description),
  );
}

export function stepValueText(step, value) {
  if (Number.isNaN(value)) {
    if (step.terms) return "no value";
    return step.kind === "param" ? "not set" : "absent";
  }
  return step.isBoolean ? String(value === 1) : formatOperand(value);
}

function filledTerm(term, values) {
  if (term.isOmitted) return h("span", { title: `${term.text} is absent, and counts as 0` }, "0");
  const value = values[term.operation];
  if (value === undefined) return term.text;
  if (Number.isNaN(value)) return h("span", { class: "flagged" }, term.text);
  const text = term.isBoolean ? String(value === 1) : formatOperand(value);
  return h("span", { class: "operand", title: term.text }, value < 0 ? `(${text})` : text);
}
