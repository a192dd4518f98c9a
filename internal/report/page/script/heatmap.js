// The chart of one metric in many series, such as CPUs: a lane of colours for each, with its total.

import { timeAxis } from "./axes.js";
import { colourLegend, colourOf } from "./colours.js";
import { metricChooser } from "./columns.js";
import { metricAmong, metricsOf, report, resultOf, titleOf } from "./data.js";
import { button, chooser, h, hint } from "./dom.js";
import { naturalOrder } from "./filter.js";
import { oneTabStop } from "./keys.js";
import { metricCaption } from "./lines.js";
import { extentOf, grouped, medianOf } from "./numbers.js";
import { momentOf, plot } from "./plot.js";
import { columnAt } from "./stack.js";
import { amend, go, setting } from "./state.js";
import { firstFrom, indexesByColumn, sampleAlong, timesOf, valuesAlong } from "./tracks.js";
import { readoutValue, valueButton } from "./values.js";

export const heatMapSettings = ["heat", "heat.order", "heat.lanes"];
const lanesPerPage = 256;

export function heatMap({ tracks, range, chosen }) {
  const metrics = metricsOf("rows");
  const metric = metricAmong(metrics, setting("heat")) ?? report.headline[0];
  const all = tracks.map((track) => laneOf(track, metric));
  const order = setting("heat.order") || (all.length > lanesPerPage ? "highest" : "name");
  const lanes = orderedLanes(all, order).slice(0, Number(setting("heat.lanes")) || lanesPerPage);
  const extent = extentOf(all.flatMap((lane) => lane.values));

  const canvas = h("canvas", { height: lanes.length });
  // It has one column for each pixel, since the browser would drop peaks if it had to shrink the picture.
  new ResizeObserver(() => paintLanes(canvas, lanes, range, extent)).observe(canvas);
  const times = timesOf(lanes.map((lane) => lane.track));
  const read = (time, down) => readLane(lanes[Math.floor(down * lanes.length)], metric, time, range);
  const label = `${titleOf(metric)} of each series over time`;
  const area = plot({ key: "heat.plot", label, range, times, lanes: lanes.length, read }, canvas);
  const names = lanes.map((lane) => laneName(lane.track, chosen));
  const totals = lanes.map(({ total }) => h("div", null, total ? valueButton(total, metric) : "–"));
  const choose = (name) => go({ heat: name });
  return [
    h(
      "div",
      { class: "tools" },
      metricChooser({ key: "heat", label: "Heat map of", metrics, chosen: metric, choose }),
      laneOrderChooser(order),
    ),
    h(
      "figure",
      { class: "heat" },
      h("figcaption", { class: "legend" }, metricCaption(metric), colourLegend(metric, extent)),
      h("small", { class: "total-head" }, "Total"),
      oneTabStop(h("div", { class: "names" }, names)),
      area,
      oneTabStop(h("div", { class: "totals" }, totals)),
      timeAxis(range),
    ),
    !report.tables.series && hint(`The series have no totals: ${report.whyNoTotals ?? "the page has only some rows"}.`),
    moreLanes(lanes.length, all.length),
  ];
}

function laneOf(track, metric) {
  const sample = { table: "series", row: track.total };
  const hasTotal = track.total >= 0 && track.total < report.tables.series.size && resultOf(sample, metric);
  const values = valuesAlong(track, metric);
  const rank = hasTotal ? resultOf(sample, metric).value : extentOf(values).high;
  return { track, values, total: hasTotal ? sample : null, rank };
}

function orderedLanes(lanes, order) {
  if (order === "name") return lanes.toSorted((a, b) => naturalOrder.compare(a.track.name, b.track.name));
  const direction = order === "lowest" ? 1 : -1;
  const ranked = lanes.filter((lane) => Number.isFinite(lane.rank)).sort((a, b) => direction * (a.rank - b.rank));
  return [...ranked, ...lanes.filter((lane) => !Number.isFinite(lane.rank))];
}

function laneOrderChooser(chosen) {
  const options = [
    { value: "name", text: "by name" },
    { value: "highest", text: "highest first" },
    { value: "lowest", text: "lowest first" },
  ];
  return chooser({
    key: "heat.order",
    label: "Order",
    options,
    chosen,
    choose: (order) => go({ "heat.order": order }),
  });
}

function laneName(track, chosen) {
  const attributes = { class: "opens", title: track.name, "aria-pressed": String(track === chosen) };
  const toggle = () => go({ series: track === chosen ? "" : track.key });
  return h("div", null, button(`lane.${track.key}`, track.name || "(no name)", toggle, attributes));
}

function moreLanes(shown, all) {
  const more = () => amend({ "heat.lanes": shown + 2 * lanesPerPage });
  return shown < all && button("heat.more", `Showing ${grouped(shown)} of ${grouped(all)} series. Show more`, more);
}

function paintLanes(canvas, lanes, range, extent) {
  const columns = Math.floor(canvas.clientWidth);
  if (columns === 0) return;
  canvas.width = columns;
  const image = new ImageData(columns, lanes.length);
  const channels = 4;
  const opaque = 255;
  for (const [row, lane] of lanes.entries()) {
    const median = medianOf(lane.values);
    lane.shown = indexesByColumn(lane.track, range, columns, (index) => Math.abs(lane.values[index] - median));
    let pixel = null;
    for (const [column, index] of lane.shown.entries()) {
      if (index < 0) continue;
      if (index !== lane.shown[column - 1]) pixel = [...colourOf(lane.values[index], extent), opaque];
      image.data.set(pixel, channels * (row * columns + column));
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function readLane({ track, shown }, metric, time, range) {
  const painted = shown[columnAt(time, range, shown.length)];
  const index = painted >= 0 ? painted : firstFrom(track.times, time); // a row without a value is not painted
  const hasRow = painted >= 0 || track.starts[index] < time;
  if (!hasRow) return { time, lines: [`${track.name} has no row here`] };
  const sample = sampleAlong(track, index);
  const result = resultOf(sample, metric);
  const value = readoutValue(metric, result);
  const reasons = Number.isNaN(result.value) ? result.caveats.map((caveat) => report.caveats[caveat].message) : [];
  const lines = [momentOf(sample), [`${track.name} `, value], ...reasons];
  return { time: track.times[index], lines, sample, metric };
}
