// The panel that a metric or a row opens to. The settings "metric" and "of" say which.

import { callsLink } from "./calls.js";
import { caveatItem, caveatsOfMetric, coverageText, warningItem } from "./caveats.js";
import { metricChanges, sidesOf } from "./comparison.js";
import { kindOf, labelsOf, metricNamed, nameOf, report, resultOf, subjects, titleOf, verdictOf } from "./data.js";
import { button, h, hint, show } from "./dom.js";
import { eventsBehind, explanation } from "./explanation.js";
import { metricTables } from "./metrics.js";
import { shortened } from "./names.js";
import { unitOf } from "./numbers.js";
import { go, parseIndex, setting, watch } from "./state.js";
import { bottleneckCards } from "./summary.js";
import { treePictures } from "./tree.js";
import { errorText, valueWithUnit } from "./values.js";

let detailsButtons = 0; // how many there have been, which gives each a key of its own

/** Makes a button that opens a sample, a metric, or a metric in a sample. */
export function detailsButton({ sample, metric }, ...children) {
  const onclick = () => openDetails(sample, metric);
  return h("button", { type: "button", class: "opens", "data-key": `opens.${detailsButtons++}`, onclick }, children);
}

export function openDetails(sample, metric) {
  go({ of: sample ? `${sample.table}.${sample.row}` : "", metric: report.metrics[metric]?.name ?? "" });
}

function closeDetails() {
  go({ of: "", metric: "" });
}

/** Returns null unless the sample exists, since anyone can edit the address. */
function chosenSample() {
  const [table, rowText] = setting("of").split(".");
  if (!Object.hasOwn(report.tables, table)) return null;
  const row = parseIndex(rowText, report.tables[table].size);
  return row >= 0 ? { table, row } : null;
}

/** Adds the panel to the page. Call it last, since the panel can show the total of a filter. */
export function addDetails() {
  const oncancel = (event) => {
    event.preventDefault();
    closeDetails();
  };
  const onclick = ({ target }) => target === panel && closeDetails(); // on the backdrop
  const panel = h("dialog", { "aria-labelledby": "details-title", oncancel, onclick });
  document.body.append(panel);
  watch(["of", "metric"], () => drawDetails(panel));
}

function drawDetails(panel) {
  const sample = chosenSample();
  const metric = metricNamed(setting("metric"));
  if (!sample && metric < 0) {
    panel.close();
    return;
  }
  const title = metric < 0 ? sampleTitle(sample) : titleOf(metric);
  const heading = h("h2", { id: "details-title", tabindex: -1 }, title);
  const content = metric < 0 ? sampleDetails(sample) : metricDetails(sample, metric);
  show(panel, h("div", null, h("header", null, heading, button("close", "Close", closeDetails)), content));
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
  heading.focus();
}

function sampleTitle(sample) {
  const longest = 120;
  const name = nameOf({ ...sample, isPair: Boolean(report.comparison) });
  return shortened(name, longest) || "Row";
}

export function definitionList(entries) {
  const present = entries.filter(([, content]) => content);
  const items = present.map(([term, content]) => [h("dt", null, term), h("dd", null, content)]);
  return h("dl", null, items);
}

function sampleDetails(sample) {
  const labels = definitionList(labelsOf(sample).map(({ name, value }) => [name, h("code", null, value)]));
  const samples = report.comparison ? sidesOf(sample.row) : [sample];
  const broken = new Set(samples.flatMap((each) => verdictOf(each).broken));
  const items = [...broken].map((caveat) => caveatItem(caveat));
  return [
    labels,
    callsLink(sample),
    h("ul", { class: "caveats" }, items),
    samples.map(bottleneckCards),
    samples.map((each) => treePictures(each, report.comparison && kindOf(each))),
    report.comparison ? metricChanges("", sample.row) : metricTables(samples),
  ];
}

/** Without a sample it shows the metric in the total, and its caveats in any row. */
function metricDetails(chosen, metric) {
  const { name, description, threshold, advice, better, source } = report.metrics[metric];
  const fallback = report.comparison ? null : subjects().at(-1);
  const sample = [chosen, fallback].find((each) => each && resultOf(each, metric));
  const caveats = sample && sample === chosen ? caveatsInSample(sample, metric) : caveatsOfMetric(metric);
  const unit = unitOf(report.metrics[metric]);
  const items = [...caveats.map((caveat) => caveatItem(caveat)), ...warningsAbout(sample, metric).map(warningItem)];
  return [
    sample && valueDetails(sample, metric),
    description && h("p", null, description),
    h("ul", { class: "caveats" }, items),
    h("h3", null, "How it is computed"),
    explanation(sample, metric),
    definitionList([
      ["Name", h("code", null, name)],
      ["Unit", unit],
      ["Better", better],
      ["Flagged if", threshold && h("code", null, threshold)],
      ["What to try", advice],
      ["Source", source],
    ]),
  ];
}

/** A broken invariant that marks no metric, as in a median of runs, may affect any. */
function caveatsInSample(sample, metric) {
  const unplaced = verdictOf(sample).broken.filter((caveat) => !report.caveats[caveat].metrics);
  return [...new Set([...resultOf(sample, metric).caveats, ...unplaced])];
}

function valueDetails(sample, metric) {
  const result = resultOf(sample, metric);
  const figure = h("b", { class: result.isFlagged && "flagged" }, valueWithUnit(metric, result));
  const sentences = [
    nameOf(sample) && `${shortened(nameOf(sample), 300)}.`,
    result.isFlagged && "It is past its threshold.",
    result.bound && `The true value is ${result.bound === "lower" ? "at least" : "at most"} this.`,
    result.coverage < 100 && `Its counts cover ${coverageText(result.coverage)} of the time.`,
    !Number.isNaN(result.spread) && "± is how far the farthest run is from the median.",
    result.stdErr > 0 && "± is the standard error, taking the errors of the counts as independent.",
  ];
  return [
    h("p", { class: "figure" }, figure, ` ${errorText(metric, result)}`),
    hint(sentences.filter(Boolean).join(" ")),
  ];
}

/** Returns the messages of standard error that name the metric, or one of its events. */
function warningsAbout(sample, metric) {
  const names = new Set([report.metrics[metric].name, ...eventsBehind(sample, metric)]);
  const wordsOf = (warning) => warning.split(/[\s,;"()]+|:\s|\.(?:\s|$)/);
  return (report.warnings ?? []).filter((warning) => wordsOf(warning).some((word) => names.has(word)));
}
