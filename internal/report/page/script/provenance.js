// The view of how the page was made: its inputs, catalog, options and params.

import { report } from "./data.js";
import { definitionList } from "./details.js";
import { h, pageSection } from "./dom.js";
import { stepValueText } from "./explanation.js";

const originTexts = { set: "set", default: "the catalog's default", assumed: "assumed" };

export function provenanceView() {
  const lines = (texts) => texts.map((text) => h("div", null, h("code", null, text)));
  const params = usedParams();
  const list = definitionList([
    ["Inputs", report.inputs.length > 0 && lines(report.inputs)],
    ["Catalog", report.catalog],
    ["Options", report.flags ? lines(report.flags) : "none"],
    ["Params", params.length > 0 ? params : "none"],
  ]);
  return pageSection("made", "How this was made", list);
}

/** Returns a line for each param that a formula uses. One that differs between rows has all its values. */
function usedParams() {
  const params = new Map();
  for (const program of report.programs ?? []) {
    for (const step of program.steps.filter((each) => each.origin)) {
      const value = program.operations[step.operation].value ?? 0;
      if (!params.has(step.name)) params.set(step.name, { description: step.description, values: new Set() });
      params.get(step.name).values.add(`${stepValueText(step, value)} (${originTexts[step.origin]})`);
    }
  }
  return [...params].map(([name, { description, values }]) => {
    const meaning = description && h("small", null, ` ${description}`);
    return h("div", null, h("code", null, name), ` = ${[...values].join(", ")}`, meaning);
  });
}
