// The view of a tree such as top-down. Each node is a box as wide as its share, under its parent's box.

import { caveatMarks } from "./caveats.js";
import { bottleneckIn, hasCaveat, nameOf, report, resultOf, titleOf } from "./data.js";
import { detailsButton } from "./details.js";
import { h, hint, pageSection, percent } from "./dom.js";
import { oneTabStop } from "./keys.js";
import { swatch } from "./lines.js";
import { whyNoSubject } from "./summary.js";
import { valueWithUnit } from "./values.js";

export function treeSections() {
  return report.sections.filter((section) => section.isTree);
}

/** Returns the class that colours a root and all below it, in every picture. */
export function hueOfRoot(index) {
  const hues = 8;
  return `hue${index % hues}`;
}

export function treeView(samples) {
  const sections = treeSections();
  if (sections.length === 0) return null;
  const title = sections.length === 1 ? sections[0].title || "Tree" : "Trees";
  if (samples.length === 0) {
    const why = `The tree cannot be drawn for all rows together: ${whyNoSubject()}. Open a row to see its own.`;
    return pageSection("tree", title, hint(why));
  }
  const pictures = samples.map((sample) => treePictures(sample, samples.length > 1 && nameOf(sample)));
  return pageSection("tree", title, pictures);
}

/** Says why there is no top-down at all, if the catalog has it. */
export function lackingTreeView() {
  const roots = (report.lacking ?? []).filter((metric) => metric.isTreeRoot);
  if (roots.length === 0 || treeSections().length > 0) return null;
  const events = [...new Set(roots.flatMap((metric) => metric.missing))].join(", ");
  return pageSection("tree", "Top-down", hint(`The tree cannot be drawn, since the input lacks ${events}.`));
}

export function treePictures(sample, caption) {
  const sections = treeSections();
  return sections.map((section) => {
    const heading = [sections.length > 1 && section.title, caption].filter(Boolean).join(": ");
    return h("figure", { class: "tree" }, heading && h("figcaption", null, heading), treePicture(sample, section));
  });
}

function treePicture(sample, section) {
  const bottleneck = bottleneckIn(sample, section);
  const drawing = { sample, path: bottleneck?.path ?? [], doubt: bottleneck?.doubt, reasons: [], isSqueezed: false };
  const boxes = levelOfBoxes(drawing, section.roots, 100, true);
  for (const name of section.lacking ?? []) {
    const { title, missing } = report.lacking.find((metric) => metric.name === name);
    drawing.reasons.push(`${title ?? name} needs ${missing.join(", ")}`);
  }
  const reasons = drawing.reasons.join("; ");
  if (!boxes) return hint(`The tree cannot be drawn: ${reasons || "all its values are 0"}.`);
  const squeezed = "Where children add up to more than their parent, they are drawn narrower to fit. ";
  return [
    oneTabStop(boxes),
    rootLegend(sample, section),
    hint(drawing.isSqueezed && squeezed, reasons && `Not drawn: ${reasons}.`),
  ];
}

/** Names the colours, since a narrow box has no room for its name. */
function rootLegend(sample, section) {
  const entries = section.roots.map(({ metric }, index) => {
    const result = resultOf(sample, metric);
    return result && h("span", null, swatch(hueOfRoot(index)), `${titleOf(metric)} ${valueWithUnit(metric, result)}`);
  });
  return h("p", { class: "legend" }, entries);
}

/** Says why a result is no share that can be drawn, or returns "". */
export function whyNotDrawn(metric, result) {
  if (!result) return "is not on this page for this row";
  if (result.status !== "ok") {
    const reasons = result.caveats.map((caveat) => report.caveats[caveat]).filter(({ code }) => code !== "assumed");
    return reasons.length > 0 ? `has no value (${reasons[0].message})` : "has no value";
  }
  if (hasCaveat(result, "out-of-range") || result.value < 0) return "is out of range";
  return report.metrics[metric].unit === "%" ? "" : "is no percentage";
}

/** Fits nodes into their parent, whose value is whole. It returns null if none can be drawn. */
function levelOfBoxes(drawing, nodes, whole, isTop) {
  const drawn = [];
  for (const [index, node] of nodes.entries()) {
    const result = resultOf(drawing.sample, node.metric);
    const why = whyNotDrawn(node.metric, result);
    if (why) drawing.reasons.push(`${titleOf(node.metric)} ${why}`);
    if (!why && result.value > 0) drawn.push({ node, result, hue: isTop ? hueOfRoot(index) : "" });
  }
  if (drawn.length === 0) return null;
  const sum = drawn.reduce((total, { result }) => total + result.value, 0);
  const visibleExcess = 1.01;
  drawing.isSqueezed ||= sum > visibleExcess * whole;
  const boxes = drawn.map(({ node, result, hue }) => {
    const style = { width: percent(result.value / Math.max(whole, sum)) };
    const children = levelOfBoxes(drawing, node.children ?? [], result.value, false);
    return h("div", { class: `node ${hue}`, style }, treeBox(drawing, node.metric, result), children);
  });
  return h("div", { class: "level" }, boxes);
}

function treeBox({ sample, path, doubt }, metric, result) {
  const value = valueWithUnit(metric, result);
  const text = [h("span", null, titleOf(metric)), h("b", null, value, caveatMarks(result.caveats))];
  const box = detailsButton({ sample, metric }, text);
  box.title = `${titleOf(metric)}: ${value}`;
  box.setAttribute("aria-label", box.title);
  box.classList.add("box");
  box.classList.toggle("path", path.includes(metric));
  if (path.at(-1) === metric) box.classList.add(doubt ? "doubted" : "bottleneck");
  return box;
}
