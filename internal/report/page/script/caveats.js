// The view of the caveats: the notes on the values, with what each affects.

import { report } from "./data.js";
import { detailsButton } from "./details.js";
import { foldedList, h, joined, pageSection } from "./dom.js";
import { oneTabStop } from "./keys.js";
import { counted, extentOf } from "./numbers.js";

// These come with the catalog, and are there whatever the counts. The others say that something is amiss.
const mildCodes = ["assumed", "approximate", "erratum"];

let caveatNumbers = null;

/** Numbers the caveats of the rows and the totals from 1, the grave ones first. */
function numberedCaveats() {
  if (!caveatNumbers) {
    const listed = [...report.caveats.keys()].filter(
      (each) => report.caveats[each].rows || report.caveats[each].inTotal,
    );
    listed.sort((a, b) => isMild(a) - isMild(b));
    caveatNumbers = new Map(listed.map((caveat, index) => [caveat, index + 1]));
  }
  return caveatNumbers;
}

function isMild(caveat) {
  return mildCodes.includes(report.caveats[caveat].code);
}

/** Makes the marks that follow a value. They are no links, since the value itself opens to its caveats. */
export function caveatMarks(caveats) {
  const mostMarks = 3;
  if (caveats.length === 0) return null;
  const numbers = caveats.map((caveat) => numberedCaveats().get(caveat) ?? Infinity).sort((a, b) => a - b);
  const texts = [...new Set(numbers.map((number) => (number === Infinity ? "*" : number)))];
  const title = caveats.map((caveat) => report.caveats[caveat].message).join("\n");
  const text = texts.slice(0, mostMarks).join(",") + (texts.length > mostMarks ? "…" : "");
  // Without its brackets, a mark would read as an exponent.
  return h("sup", { title, class: caveats.every(isMild) ? "mild" : "grave" }, `[${text}]`);
}

/** Returns the caveats that a metric has in any row. */
export function caveatsOfMetric(metric) {
  return [...numberedCaveats().keys()].filter((caveat) => report.caveats[caveat].metrics?.includes(metric));
}

export function caveatItem(caveat, ...more) {
  const number = h("span", { class: "tag" }, numberedCaveats().get(caveat) ?? "*");
  const text = h("div", null, report.caveats[caveat].message, more);
  return h("li", { class: isMild(caveat) ? "mild" : "grave" }, number, text);
}

export function warningItem(text) {
  return h("li", { class: "grave" }, h("span", { class: "tag" }, "!"), h("div", null, text));
}

function remarkItem(text) {
  return h("li", { class: "mild" }, h("span", { class: "tag" }, "i"), h("div", null, text));
}

function affected(caveat) {
  const mostNamed = 5;
  const { metrics = [], rows = 0, inTotal } = report.caveats[caveat];
  const names = metrics.slice(0, mostNamed).map((metric) => detailsButton({ metric }, report.metrics[metric].name));
  if (metrics.length > mostNamed) names.push(counted(metrics.length - mostNamed, "more metric"));
  const isOneRow = report.tables.rows?.size === 1 || report.tables.old?.size === 1;
  const places = [rows > 0 && !isOneRow && counted(rows, "row"), inTotal && "the total"].filter(Boolean);
  const where = places.length > 0 && `${names.length > 0 ? " in" : "In"} ${places.join(" and ")}`;
  return h("small", null, joined(names, ", "), where, lowestCoverage(caveat));
}

function lowestCoverage(caveat) {
  if (report.caveats[caveat].code !== "multiplexed") return null;
  const { low } = extentOf(report.marks.map((mark) => mark.coverage));
  return `, for as little as ${coverageText(low)} of the time`;
}

export function coverageText(coverage) {
  return coverage === 0 ? "less than 1%" : `about ${coverage}%`;
}

export function caveatsView() {
  const mostGrave = 6;
  const caveats = [...numberedCaveats().keys()];
  const itemOf = (caveat) => caveatItem(caveat, affected(caveat));
  const grave = caveats.filter((caveat) => !isMild(caveat)).map(itemOf);
  const remarks = (report.remarks ?? []).map(remarkItem);
  const mild = caveats.filter(isMild).map(itemOf);
  if (grave.length + remarks.length + mild.length === 0) return null;

  const summary = h(
    "summary",
    null,
    counted(mild.length, "assumption or approximation", "assumptions and approximations"),
  );
  return pageSection(
    "caveats",
    "Caveats",
    oneTabStop(h("div", null, foldedList("caveats", grave, mostGrave), h("ul", { class: "caveats" }, remarks))),
    mild.length > 0 && h("details", null, summary, oneTabStop(h("ul", { class: "caveats" }, mild))),
  );
}
