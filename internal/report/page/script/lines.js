// The chart of one metric over time, with a line for each of a few tracks.

import { gridLines, shareOf, timeAxis, valueAxis, valueRange } from "./axes.js";
import { caveatMarks, caveatsOfMetric } from "./caveats.js";
import { report, resultOf, titleOf } from "./data.js";
import { detailsButton } from "./details.js";
import { h, svg } from "./dom.js";
import { extentOf, unitOf } from "./numbers.js";
import { momentOf, plot } from "./plot.js";
import { firstFrom, sampleAlong, timesOf, valuesAlong } from "./tracks.js";
import { readoutValue } from "./values.js";

// The size of a drawing in its own units. It is stretched to fit its chart.
export const drawingWidth = 1000;
export const drawingHeight = 100;

export function drawing(...shapes) {
  return svg("svg", { viewBox: `0 0 ${drawingWidth} ${drawingHeight}`, preserveAspectRatio: "none" }, shapes);
}

export function metricCaption(metric, unit = unitOf(report.metrics[metric])) {
  return detailsButton({ metric }, titleOf(metric), caveatMarks(caveatsOfMetric(metric)), h("small", null, ` ${unit}`));
}

// The first few lines take the colours that differ most.
const lineHues = ["hue0", "hue2", "hue3", "hue4", "hue5", "hue1", "hue6", "hue7"];

export function hueOfLine(index) {
  return lineHues[index];
}

export function swatch(hue) {
  return h("i", { class: `swatch ${hue}` });
}

/** Draws the tracks as lines. The range of the tracks in behind is shaded, so that their peaks show too. */
export function lineChart({ metric, tracks, behind, range }) {
  const lines = tracks.map((track) => visiblePoints(track, metric, range));
  const shaded = behind.flatMap((track) => visiblePoints(track, metric, range));
  const values = valueRange(extentOf([...lines.flat(), ...shaded].map((point) => point.value)));
  const y = (value) => (drawingHeight * (1 - shareOf(value, values))).toFixed(2);
  const paths = lines.map((points, index) =>
    svg("path", { class: `line ${hueOfLine(index)}`, d: linePath(points, y) }),
  );
  const dots = lines.map((points, index) => svg("path", { class: `dots ${hueOfLine(index)}`, d: dotPath(points, y) }));
  const band = shaded.length > 0 && svg("path", { class: "band", d: bandPath(shaded, y) });
  const times = timesOf(tracks);
  const read = (time) => readLines(tracks, metric, nearestTime(times, time));
  const label = `${titleOf(metric)} over time`;
  const area = plot(
    { key: `chart.${metric}`, label, range, times, read },
    gridLines(values),
    drawing(band, paths, dots),
  );
  const caption = h("figcaption", null, metricCaption(metric));
  return h("figure", { class: "chart" }, caption, valueAxis(values), area, timeAxis(range));
}

/** Returns the points within the range, and one on each side so that the line reaches the edges. */
function visiblePoints(track, metric, range) {
  const values = valuesAlong(track, metric);
  const { times } = track;
  const first = Math.max(0, firstFrom(times, range.low) - 1);
  const lastTime = times[Math.min(firstFrom(times, range.high), times.length - 1)];
  const points = [];
  for (let index = first; times[index] <= lastTime; index++) {
    points.push(pointAlong(track, index, values[index], range));
  }
  return points;
}

function pointAlong(track, index, value, range) {
  return {
    value,
    x: drawingWidth * shareOf(track.times[index], range),
    left: drawingWidth * shareOf(track.starts[index], range),
    followsGap: track.starts[index] > track.times[index - 1],
  };
}

/** Joins the points, with a gap where there is no value. Those that share an x become one stroke over their range. */
function linePath(points, y) {
  const strokes = [];
  let isBroken = true;
  for (const { x, value, followsGap } of points) {
    const last = strokes.at(-1);
    if (Number.isNaN(value)) {
      isBroken = true;
    } else if (last && Math.round(last.x) === Math.round(x)) {
      Object.assign(last, { low: Math.min(last.low, value), high: Math.max(last.high, value), final: value });
      isBroken = false;
    } else {
      strokes.push({ x, first: value, low: value, high: value, final: value, startsLine: isBroken || followsGap });
      isBroken = false;
    }
  }
  const commands = strokes.map(({ x, first, low, high, final, startsLine }) => {
    const within = low === high ? "" : `V${y(low)}V${y(high)}V${y(final)}`;
    const place = `${x.toFixed(1)} ${y(first)}`;
    return startsLine ? `M${place}h0${within}` : `L${place}${within}`; // h0 makes a lone point a dot
  });
  return commands.join("");
}

/** Marks where the values are, if they are few enough, since a line between distant times is only a guess. */
function dotPath(points, y) {
  const mostDots = 60;
  const valued = points.length > mostDots ? [] : points.filter((point) => !Number.isNaN(point.value));
  return valued.map(({ x, value }) => `M${x.toFixed(1)} ${y(value)}h0`).join("");
}

/** Covers the range of the values at each x. */
function bandPath(points, y) {
  const columnWidth = 2;
  const extents = new Map();
  for (const { x, left, value } of points.filter((point) => !Number.isNaN(point.value))) {
    const last = Math.round(Math.min(x, drawingWidth) / columnWidth);
    const afterStart = Math.round(Math.max(left, 0) / columnWidth) + 1;
    for (let column = Math.min(afterStart, last); column <= last; column++) {
      const known = extents.get(column) ?? { low: value, high: value };
      known.low = Math.min(known.low, value);
      known.high = Math.max(known.high, value);
      extents.set(column, known);
    }
  }
  const boxOf = ([column, { low, high }]) => `M${column * columnWidth} ${y(low)}V${y(high)}h-${columnWidth}V${y(low)}z`;
  return [...extents].map(boxOf).join("");
}

function nearestTime(times, time) {
  const next = Math.min(firstFrom(times, time), times.length - 1);
  return next > 0 && time - times[next - 1] < times[next] - time ? times[next - 1] : times[next];
}

/** Reads every row that has the time, also where a track has it twice. */
function readLines(tracks, metric, time) {
  const mostLines = 16;
  const lines = [];
  const samples = [];
  for (const [hue, track] of tracks.entries()) {
    for (let index = firstFrom(track.times, time); track.times[index] === time; index++) {
      const sample = sampleAlong(track, index);
      const result = resultOf(sample, metric);
      if (!result) continue;
      const value = readoutValue(metric, result);
      samples.push(sample);
      lines.push([swatch(hueOfLine(hue)), track.name && `${track.name} `, value]);
    }
  }
  if (samples.length === 0) return null;
  const rest = lines.length > mostLines ? [`and ${lines.length - mostLines} more at this time`] : [];
  return { time, lines: [momentOf(samples[0]), ...lines.slice(0, mostLines), ...rest], sample: samples[0], metric };
}
