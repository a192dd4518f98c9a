// The view of a series: the tree over time, a heat map if there are many series, and a chart for each metric.

import { rangeText } from "./axes.js";
import { report } from "./data.js";
import { button, chooser, h, hint, pageSection, show } from "./dom.js";
import { heatMap, heatMapSettings } from "./heatmap.js";
import { hueOfLine, lineChart, swatch } from "./lines.js";
import { clamp, counted } from "./numbers.js";
import { pointed, zoomTo } from "./plot.js";
import { metricAdder, shownMetrics } from "./rows.js";
import { stackChart } from "./stack.js";
import { go, setting, watch } from "./state.js";
import { readTracks } from "./tracks.js";
import { treeSections } from "./tree.js";

const mostLines = 8; // that colours can tell apart

export function seriesView() {
  if (!report.timeline) return null;
  if (report.isCutByTop) return noCharts("--top left out rows");
  const all = readTracks();
  if (all.moments < 2) return noCharts("there are fewer than two times");
  const charts = h("div");
  watch(["from", "to", "series", "charts", ...heatMapSettings], () => show(charts, seriesCharts(all)));
  const help = "Point or touch to read a value. Drag to zoom, and click for the formula. ";
  return pageSection("time", "Over time", hint(help, remarksOnTimes(all).join(" ")), charts);
}

function noCharts(why) {
  return pageSection("time", "Over time", hint(`There are no charts, since ${why}.`));
}

function remarksOnTimes({ untimed, repeated }) {
  const { scale, label, isThinned } = report.timeline;
  return [
    scale === "order" && `The values of ${label} are no numbers or dates, so the axis gives only their order.`,
    untimed > 0 && `Only the table has ${counted(untimed, "row")} without a time, or that sum up others.`,
    repeated > 0 && `A time repeats within its series in ${counted(repeated, "row")}.`,
    isThinned && "The series are thinned to their highs and lows, so a peak may look wider than it was.",
  ].filter(Boolean);
}

function seriesCharts(all) {
  const { tracks, together } = all;
  const range = chosenRange(all);
  const chosen = [...together, ...tracks].find((track) => track.key === setting("series"));
  const leading = chosen ?? together[0] ?? tracks[0];
  const areMany = tracks.length > mostLines;
  const lines = chosen || areMany ? [leading] : tracks;
  const sections = treeSections();
  const stacked = sections.flatMap((section) => section.roots.map((root) => root.metric));
  const isStackEnough = (metric) => tracks.length === 1 && stacked.includes(metric) && report.headline.includes(metric);
  const metrics = shownMetrics("charts");
  const behind = areMany ? tracks : [];
  const charts = metrics
    .filter((metric) => !isStackEnough(metric))
    .map((metric) => lineChart({ metric, tracks: lines, behind, range }));
  return [
    h("div", { class: "tools" }, zoomTools(range, all), seriesChooser(all, chosen)),
    sections.map((section) => stackChart({ section, track: leading, range })),
    areMany && heatMap({ tracks, range, chosen }),
    tracks.length > 1 && lineLegend(lines, behind),
    h("div", { class: "charts" }, charts),
    h("div", { class: "tools" }, metricAdder("charts", "Add a chart", metrics)),
  ];
}

function lineLegend(lines, behind) {
  const entries = lines.map((track, index) => h("span", null, swatch(hueOfLine(index)), track.name || "(no name)"));
  const band = behind.length > 0 && h("span", null, swatch("band"), `Range of all ${behind.length} series`);
  return h("p", { class: "legend" }, entries, band);
}

function seriesChooser({ tracks, together }, chosen) {
  if (tracks.length < 2) return null;
  const options = [...together, ...tracks].map((track) => ({ value: track.key, text: track.name }));
  return chooser({
    key: "series",
    label: "Series",
    options: [{ value: "", text: "Overview" }, ...options],
    chosen: chosen?.key ?? "",
    choose: (key) => go({ series: key }),
  });
}

/** Returns the zoom in the address, or all the time if that is no range, or too short for a float64 to divide. */
function chosenRange(all) {
  const low = Math.max(all.low, Number(setting("from") || NaN));
  const high = Math.min(all.high, Number(setting("to") || NaN));
  const shortest = 1e-12 * Math.max(Math.abs(all.low), Math.abs(all.high));
  return high - low > shortest ? { low, high } : { low: all.low, high: all.high };
}

function zoomTools(range, all) {
  const length = range.high - range.low;
  const isPointedInside = () => pointed.time >= range.low && pointed.time <= range.high;
  const middle = (range.low + range.high) / 2;
  const showAround = (centre, wanted) => {
    const shown = Math.min(wanted, all.high - all.low);
    const low = clamp(centre - shown / 2, all.low, all.high - shown);
    zoomTo({ low, high: low + shown });
  };

  return [
    h(
      "span",
      { class: "buttons" },
      button("zoom.in", "Zoom in", () => showAround(isPointedInside() ? pointed.time : middle, length / 3)),
      button("zoom.out", "Out", () => showAround(middle, 3 * length), { "aria-label": "Zoom out" }),
      button("zoom.earlier", "←", () => showAround(middle - length / 2, length), { "aria-label": "Earlier" }),
      button("zoom.later", "→", () => showAround(middle + length / 2, length), { "aria-label": "Later" }),
      button("zoom.all", "All", () => go({ from: "", to: "" }), { "aria-label": "Show all the time" }),
    ),
    h("span", { class: "status" }, `${report.timeline.label} ${rangeText(range)}`),
  ];
}
