// The chart of a tree over time: the shares of its roots, stacked.

import { gridLines, shareOf, timeAxis, valueAxis } from "./axes.js";
import { bottleneckIn, resultOf, titleOf } from "./data.js";
import { h, svg } from "./dom.js";
import { oneTabStop } from "./keys.js";
import { drawing, drawingHeight, drawingWidth, metricCaption, swatch } from "./lines.js";
import { clamp, extentOf, medianOf } from "./numbers.js";
import { momentOf, plot } from "./plot.js";
import { indexesByColumn, sampleAlong } from "./tracks.js";
import { hueOfRoot, whyNotDrawn } from "./tree.js";
import { readoutValue } from "./values.js";

export function stackChart({ section, track, range }) {
  const roots = section.roots.map((root) => root.metric);
  const layers = roots.map((metric) => sharesAlong(track, metric));
  const medians = layers.map(medianOf);
  const oddness = (index) => layers.reduce((sum, shares, at) => sum + Math.abs(shares[index] - medians[at]), 0);
  const shown = indexesByColumn(track, range, drawingWidth, oddness);
  const heightUpTo = (layer, index) => layers.slice(0, layer + 1).reduce((sum, shares) => sum + shares[index], 0);
  const tallest = extentOf(Array.from(shown, (index) => heightUpTo(layers.length, index))).high;
  const values = { low: 0, high: Math.max(100, Math.round(tallest)), step: 25 };

  // Each layer reaches down to 0, and the lower ones are painted over it, so no seam shows.
  const areas = roots.map((_, layer) => {
    const d = stepPath(shown, (index) => shareOf(heightUpTo(layer, index), values));
    return svg("path", { class: `area ${hueOfRoot(layer)}`, d });
  });
  const read = (time) => readStack(section, track, shown[columnAt(time, range, shown.length)]);
  const label = `${section.title} over time`;
  const key = `stack.${roots[0]}`;
  const area = plot({ key, label, range, times: track.times, read }, gridLines(values), drawing(areas.toReversed()));
  const legend = roots.map((metric, layer) => h("span", null, swatch(hueOfRoot(layer)), metricCaption(metric, "")));
  const title = h("b", null, [section.title, track.name].filter(Boolean).join(": "));
  const hasGaps = track.rows.some((_, index) => layers.some((shares) => Number.isNaN(shares[index])));
  const gaps = hasGaps && h("small", null, "It is blank where a share has no value, or is out of range.");
  const caption = h("figcaption", { class: "legend" }, title, legend, gaps);
  return h("figure", { class: "chart stack" }, oneTabStop(caption), valueAxis(values), area, timeAxis(range));
}

/** Returns the column of pixels that has the end of an interval at this time. */
export function columnAt(time, range, columns) {
  return clamp(Math.round(columns * shareOf(time, range)) - 1, 0, columns - 1);
}

function sharesAlong(track, metric) {
  return track.rows.map((_, index) => {
    const result = resultOf(sampleAlong(track, index), metric);
    return whyNotDrawn(metric, result) ? NaN : result.value;
  });
}

/** Outlines the area under the heights of the columns, from 0 to 1. */
function stepPath(shown, heightOf) {
  let path = `M0 ${drawingHeight}`;
  for (const [column, index] of shown.entries()) {
    if (column > 0 && index === shown[column - 1]) continue;
    const height = index < 0 ? 0 : heightOf(index);
    path += `H${column}V${(drawingHeight * (1 - height)).toFixed(2)}`;
  }
  return `${path}H${drawingWidth}V${drawingHeight}z`;
}

function readStack(section, track, index) {
  if (index < 0) return null;
  const sample = sampleAlong(track, index);
  const shares = section.roots.map(({ metric }, layer) => {
    const result = resultOf(sample, metric);
    const value = readoutValue(metric, result);
    return [swatch(hueOfRoot(layer)), `${titleOf(metric)} `, value];
  });
  const { path, doubt } = bottleneckIn(sample, section);
  const bottleneck = path ? [`Bottleneck: ${titleOf(path.at(-1))}${doubt ? " (uncertain)" : ""}`] : [];
  return { time: track.times[index], lines: [momentOf(sample), ...shares.toReversed(), ...bottleneck], sample };
}
