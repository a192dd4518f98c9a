// The view of a profile as a flame graph. A frame is as wide as one metric, and has the colour of another.
// The root is on top, and each frame has what it calls under it.

import { showCallsButton } from "./calls.js";
import { caveatMarks } from "./caveats.js";
import { colourLegend, colourOf, cssColour, inkOn } from "./colours.js";
import { metricChooser } from "./columns.js";
import { metricAmong, metricsOf, numberAt, report, resultOf, sequence, titleOf } from "./data.js";
import { detailsButton } from "./details.js";
import { button, h, hint, joined, pageSection, percent, show } from "./dom.js";
import { oneTabStop } from "./keys.js";
import { shortened } from "./names.js";
import { counted, extentOf, formatPercent } from "./numbers.js";
import { go, parseIndex, setting, watch } from "./state.js";
import { valueWithUnit } from "./values.js";

const rootFrame = 0;
const narrowest = 0.002; // the least share of the width that a frame of its own has
const frameHeight = 20; // pixels, as in profile.css

export function flameView() {
  if (!report.calls) return null;
  const sizes = report.calls.whyNone ? [] : metricsOf("frames").filter(canSize);
  if (sizes.length === 0) {
    const why = report.calls.whyNone ?? "none of the metrics is a cost that adds up; add one with -m";
    return pageSection("flame", "Flame graph", hint(`There is no flame graph, since ${why}.`));
  }
  const children = sequence(report.tables.frames.size).map(() => []);
  for (const [frame, parent] of report.calls.parents.entries()) children[parent]?.push(frame);
  const picture = h("div");
  watch(["size", "colour", "frame"], () => show(picture, flameGraph(sizes, children)));
  return pageSection("flame", "Flame graph", flameRemarks(), picture);
}

function canSize(metric) {
  return report.metrics[metric].isAdditive && frameValue(metric, rootFrame) > 0;
}

function frameValue(metric, frame) {
  return numberAt(report.tables.frames.columns[metric].values, frame);
}

function frameName(frame) {
  return frame === rootFrame ? "Whole profile" : report.calls.names[report.calls.functions[frame]];
}

function flameRemarks() {
  const { areEstimates, isFlat, isUnfiltered, framesLeftOut } = report.calls;
  const estimates =
    "The input has the cost of each call, but not whole stacks, " +
    "so a function's cost is divided among its callers in proportion.";
  return [
    areEstimates && h("p", { class: "estimates" }, h("b", null, "The stacks are estimates. "), estimates),
    hint(
      isFlat ? "The input has no calls, so the graph has one level. " : "A frame includes all that it calls. ",
      "Click one to zoom. ",
      isUnfiltered && "It is of the whole profile, whatever --where keeps. ",
      framesLeftOut > 0 && `The smallest ${counted(framesLeftOut, "frame")} are drawn as a part of their callers.`,
    ),
  ];
}

function flameGraph(sizes, children) {
  const metrics = metricsOf("frames");
  const size = metricAmong(sizes, setting("size")) ?? (sizes.includes(report.sortedBy) ? report.sortedBy : sizes[0]);
  const colour = metricAmong(metrics, setting("colour")) ?? defaultColour(metrics) ?? size;
  const chosen = parseIndex(setting("frame"), children.length);
  const focus = chosen >= 0 ? chosen : rootFrame;
  const layout = { size, children, boxes: [], hasNegative: false };
  layOutFrames(layout, focus);

  const frames = layout.boxes.filter((box) => !box.narrowFrames && !box.isAbove).map((box) => box.frame);
  const extent = extentOf(frames.map((frame) => frameValue(colour, frame)));
  const readout = h("div", { class: "frame-readout", role: "status" });
  const read = (frame) => show(readout, frameReadout(frame, size, colour));
  const boxes = layout.boxes.map((box) => frameBox(box, colour, extent, read));
  const depth = extentOf(layout.boxes.map((box) => box.depth)).high + 1;
  const style = { height: `${depth * frameHeight}px` };
  const area = h("div", { style, onpointerleave: () => read(focus) }, boxes);
  read(focus);
  const tools = [
    metricChooser({ key: "size", label: "Width", metrics: sizes, chosen: size, choose: (name) => go({ size: name }) }),
    metricChooser({ key: "colour", label: "Colour", metrics, chosen: colour, choose: (name) => go({ colour: name }) }),
    colourLegend(colour, extent),
  ];
  return [
    h("div", { class: "tools" }, tools),
    readout,
    h("div", { class: "flame" }, oneTabStop(area)),
    layout.hasNegative && hint("Frames with a negative cost are not drawn, and the others are narrowed to fit."),
    h("div", { class: "tools" }, frameTools(focus)),
  ];
}

/** A ratio says more as a colour than a second cost, which would only follow the width. */
function defaultColour(metrics) {
  const isRatio = (metric) => !report.metrics[metric].isAdditive && report.metrics[metric].name !== "share_pct";
  const candidates = [...report.headline, ...metrics].filter((metric) => metrics.includes(metric) && isRatio(metric));
  return candidates.find((metric) => !Number.isNaN(frameValue(metric, rootFrame)));
}

/** Adds a box for the frame in focus, for each frame above it, and for those below it. */
function layOutFrames(layout, focus) {
  const above = [];
  for (let frame = report.calls.parents[focus]; frame >= 0; frame = report.calls.parents[frame]) above.unshift(frame);
  layout.boxes = above.map((frame, depth) => ({ frame, depth, left: 0, width: 1, isAbove: true }));
  const waiting = [{ frame: focus, depth: above.length, left: 0, width: 1 }];
  for (const box of waiting) {
    layout.boxes.push(box);
    if (!box.narrowFrames) waiting.push(...boxesUnder(layout, box));
  }
}

/** Returns the boxes of what a frame calls, the widest first. Those that are too narrow share the last box. */
function boxesUnder(layout, box) {
  const costOf = (frame) => frameValue(layout.size, frame);
  const all = layout.children[box.frame];
  const callees = all.filter((frame) => costOf(frame) > 0).sort((a, b) => costOf(b) - costOf(a));
  layout.hasNegative ||= all.some((frame) => costOf(frame) < 0);
  const sum = callees.reduce((total, frame) => total + costOf(frame), 0);
  const scale = box.width / Math.max(costOf(box.frame), sum);
  const wide = callees.filter((frame) => scale * costOf(frame) >= narrowest);
  const depth = box.depth + 1;
  const boxes = [];
  let left = box.left;
  for (const frame of wide) {
    boxes.push({ frame, depth, left, width: scale * costOf(frame) });
    left += scale * costOf(frame);
  }
  const rest = { narrowFrames: callees.length - wide.length, depth, left, width: box.left + scale * sum - left };
  return rest.narrowFrames > 0 && rest.width >= narrowest / 2 ? [...boxes, rest] : boxes;
}

function frameBox({ frame, depth, left, width, narrowFrames, isAbove }, colour, extent, read) {
  const style = { top: `${depth * frameHeight}px`, left: percent(left), width: percent(width) };
  if (narrowFrames) {
    const text = counted(narrowFrames, "narrow frame");
    return h("div", { class: "frame joined", style, title: text }, h("span", null, text));
  }
  const value = frameValue(colour, frame);
  if (!isAbove && !Number.isNaN(value)) {
    const channels = colourOf(value, extent);
    Object.assign(style, { background: cssColour(channels), color: inkOn(channels) });
  }
  const lettersAcross = 170;
  const fewestLetters = 60; // the style cuts off what is still too long
  const letters = Math.max(fewestLetters, Math.floor(width * lettersAcross));
  const text = h("span", null, shortened(frameName(frame), letters));
  const zoom = () => go({ frame: frame === rootFrame ? "" : frame });
  const attributes = { class: "frame", style, onpointerenter: () => read(frame), onfocus: () => read(frame) };
  return button(`frame.${frame}`, text, zoom, attributes);
}

function frameReadout(frame, size, colour) {
  const figures = [...new Set([size, colour])].map((metric) => {
    const result = resultOf({ table: "frames", row: frame }, metric);
    return [`${titleOf(metric)} `, h("b", null, valueWithUnit(metric, result)), caveatMarks(result.caveats)];
  });
  const share = formatPercent((100 * frameValue(size, frame)) / frameValue(size, rootFrame));
  figures[0].push(` (${share} of all)`);
  return [h("code", null, shortened(frameName(frame), 150)), h("div", null, joined(figures, " · "))];
}

function frameTools(focus) {
  if (focus === rootFrame) return null;
  const details = detailsButton({ sample: { table: "frames", row: focus } }, "Metrics of this frame");
  details.className = "control";
  const zoomOut = button("frame.root", "Zoom out", () => go({ frame: "" }));
  return [details, showCallsButton(report.calls.functions[focus]), zoomOut];
}
