// The view of the callers and the callees of one function, with the metrics of the cost that passes between them.

import { metricColumn } from "./columns.js";
import { entryAt, labelsOf, numberAt, report, sequence } from "./data.js";
import { button, h, hint, pageSection, show } from "./dom.js";
import { grid } from "./grid.js";
import { oneTabStop } from "./keys.js";
import { roomForName, shortened } from "./names.js";
import { counted } from "./numbers.js";
import { shownMetrics } from "./rows.js";
import { goTo, parseIndex, setting, watch } from "./state.js";

function hasCalls() {
  return report.tables.edges?.size > 0;
}

export function callsView() {
  if (!hasCalls()) return null;
  const heading = h("div", { class: "function" });
  watch(["function"], () => show(heading, functionHeading(chosenFunction())));
  const { edgesLeftOut } = report.calls;
  const help = hint(
    "Each row has the cost of those calls, with all that they call in turn. Calls of a function to itself are in neither table. ",
    edgesLeftOut > 0 && `The page has no room for the cheapest ${counted(edgesLeftOut, "pair")} of caller and callee.`,
  );
  const callers = edgeGrid("callers", "Called by", report.calls.callees, report.calls.callers);
  const callees = edgeGrid("callees", "Calls", report.calls.callers, report.calls.callees);
  return pageSection("calls", "Callers and callees", functionFinder(), heading, callers, callees, help);
}

/** Without a choice it is the function of the first row. */
function chosenFunction() {
  const chosen = parseIndex(setting("function"), report.calls.names.length);
  if (chosen >= 0) return chosen;
  const first = report.tables.rows.size > 0 ? functionOf({ table: "rows", row: 0 }) : -1;
  return first >= 0 ? first : report.calls.callees[0];
}

/** Returns the function of a sample, or -1. Of those that have its name, it prefers one in its file and object. */
function functionOf(sample) {
  const { names, files, objects, functions } = report.calls;
  if (sample.table === "frames") return functions[sample.row];
  const labels = new Map(labelsOf(sample).map(({ name, value }) => [name, value]));
  const namesakes = sequence(names.length).filter((index) => names[index] === labels.get("function"));
  const isInFile = (index) => entryAt(files, index) === labels.get("file");
  const isInObject = (index) => entryAt(objects, index) === labels.get("object");
  const fit = (index) => Number(isInFile(index)) + Number(isInObject(index));
  return namesakes.sort((a, b) => fit(b) - fit(a))[0] ?? -1;
}

function placeOfFunction(index) {
  return [entryAt(report.calls.files, index), entryAt(report.calls.objects, index)].filter(Boolean).join(", ");
}

function functionHeading(index) {
  const name = report.calls.names[index];
  const short = shortened(name, roomForName());
  const whole = short !== name && h("details", null, h("summary", null, "Full name"), h("code", null, name));
  return [h("h3", null, h("code", null, short), h("small", null, ` ${placeOfFunction(index)}`)), whole];
}

function showCalls(index) {
  goTo("calls", { function: index, of: "", metric: "" });
}

export function showCallsButton(index) {
  return hasCalls() && index >= 0 && button("calls.show", "Callers and callees", () => showCalls(index));
}

export function callsLink(sample) {
  return hasCalls() && showCallsButton(functionOf(sample));
}

function functionButton(key, index) {
  const name = report.calls.names[index];
  const attributes = { class: "opens link", title: `${name}\n${placeOfFunction(index)}` };
  return button(`${key}.${index}`, shortened(name, roomForName()), () => showCalls(index), attributes);
}

function functionFinder() {
  const mostFound = 10;
  const found = h("div", { class: "found" });
  const oninput = ({ target }) => {
    const { names } = report.calls;
    const wanted = target.value.trim().toLowerCase();
    const matches = wanted ? sequence(names.length).filter((index) => names[index].toLowerCase().includes(wanted)) : [];
    matches.sort((a, b) => names[a].length - names[b].length);
    const items = matches.slice(0, mostFound).map((index) => h("div", null, functionButton("found", index)));
    const count = wanted && hint(`${counted(matches.length, "function")} found.`);
    show(found, oneTabStop(h("div", null, items)), count);
  };
  const input = h("input", {
    type: "search",
    "aria-label": "Find a function",
    placeholder: "Find a function",
    oninput,
  });
  return [h("div", { class: "tools" }, input), found];
}

/** Makes the table of the edges whose near end is the chosen function. Both lists have a function for each edge. */
function edgeGrid(id, title, nearEnds, farEnds) {
  const content = () => {
    const chosen = chosenFunction();
    const edges = sequence(nearEnds.length).filter((edge) => nearEnds[edge] === chosen);
    const costs = report.tables.edges.columns[report.sortedBy]?.values;
    edges.sort((a, b) => numberAt(costs, b) - numberAt(costs, a) || 0);
    const text = (row) => report.calls.names[farEnds[edges[row]]];
    const name = { key: "function", title, text, cell: (row) => functionButton(id, farEnds[edges[row]]) };
    const metrics = shownMetrics("columns").filter((metric) => report.tables.edges.columns[metric]);
    const numbers = metrics.map((metric) => metricColumn("edges", metric, (row) => edges[row]));
    const reservation = report.calls.edgesLeftOut ? " that the page has room for" : "";
    const footer = () => ({ rows: [], remark: edges.length === 0 && `${title} no function${reservation}.` });
    return { size: edges.length, columns: [name, ...numbers], footer };
  };
  return grid({ id, caption: title, content, dependsOn: ["function", "columns"], hasFilter: false });
}
