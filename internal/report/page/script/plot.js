// What all charts over time share: the readout under the pointer, the finger or the arrow keys, and zooming by a drag.

import { shareOf } from "./axes.js";
import { labelsOf, report } from "./data.js";
import { openDetails } from "./details.js";
import { h, percent, show } from "./dom.js";
import { clamp } from "./numbers.js";
import { go } from "./state.js";
import { firstFrom } from "./tracks.js";

const leastDrag = 6; // pixels

/** The time of the last readout, around which the buttons zoom. */
export const pointed = { time: NaN };

export function zoomTo({ low, high }) {
  go({ from: low, to: high });
}

/**
 * Makes the area of a chart. read(time, down) returns {time, lines, sample, metric} or null, where down is the
 * share of the height above the pointer. times are those that the arrow keys step through, and lanes is how many
 * bands the up and down keys step through.
 */
export function plot({ key, label, range, times, lanes = 1, read }, ...children) {
  const parts = {
    cursor: h("i", { class: "cursor", hidden: true }),
    selection: h("i", { class: "selection", hidden: true }),
    readout: h("div", { class: "readout", role: "status", hidden: true }),
  };
  const attributes = { class: "plot", tabindex: 0, role: "group", "aria-label": label, "data-key": key };
  const area = h("div", attributes, children, Object.values(parts));
  const chart = { area, range, times, lanes, read, ...parts, down: 0.5 / lanes, reading: null };
  followPointer(chart);
  area.addEventListener("keydown", (event) => followKey(chart, event));
  area.addEventListener("blur", () => hideReadout(chart));
  return area;
}

/** Returns the heading of a readout: the time as the input has it. */
export function momentOf(sample) {
  const isTime = ({ name }) => name === report.timeline.label || name.toLowerCase() === "date";
  const values = labelsOf(sample).filter(isTime);
  return h("b", null, `${report.timeline.label} ${values.map(({ value }) => value).join(" ")}`);
}

function showReadout(chart, time) {
  chart.reading = chart.read(time, chart.down);
  if (!chart.reading) {
    hideReadout(chart);
    return;
  }
  pointed.time = chart.reading.time;
  const share = clamp(shareOf(chart.reading.time, chart.range), 0, 1);
  const lines = chart.reading.lines.map((line) => h("div", null, line));
  show(chart.readout, lines);
  chart.cursor.hidden = false;
  chart.readout.hidden = false;
  chart.cursor.style.left = percent(share);
  placeReadout(chart, share);
}

/** Puts the readout beside the cursor, on the side that has more room, and within the window. */
function placeReadout({ area, readout, lanes, down }, share) {
  const gap = 12;
  const box = area.getBoundingClientRect();
  const beside = share < 0.5 ? share * box.width + gap : share * box.width - gap - readout.offsetWidth;
  const furthest = document.documentElement.clientWidth - box.left - readout.offsetWidth;
  readout.style.left = `${clamp(beside, -box.left, furthest)}px`;
  readout.style.top = lanes > 1 ? `${down * box.height + gap}px` : "0";
}

function hideReadout(chart) {
  chart.cursor.hidden = true;
  chart.readout.hidden = true;
}

function followPointer(chart) {
  const { area, range, selection } = chart;
  let drag = null; // where a mouse button went down
  const placeOf = (event) => {
    const box = area.getBoundingClientRect();
    const share = clamp((event.clientX - box.left) / box.width, 0, 1);
    chart.down = clamp((event.clientY - box.top) / box.height, 0, 0.9999); // 1 would be below the last lane
    return { x: event.clientX, share, time: range.low + share * (range.high - range.low) };
  };
  area.addEventListener("pointerdown", (event) => {
    showReadout(chart, placeOf(event).time);
    if (event.pointerType === "touch" || event.button !== 0) return;
    drag = placeOf(event);
    area.setPointerCapture(event.pointerId);
  });
  area.addEventListener("pointermove", (event) => {
    const place = placeOf(event);
    showReadout(chart, place.time);
    if (!drag) return;
    selection.hidden = false;
    selection.style.left = percent(Math.min(drag.share, place.share));
    selection.style.width = percent(Math.abs(drag.share - place.share));
  });
  area.addEventListener("pointerup", (event) => {
    const start = drag;
    const end = placeOf(event);
    drag = null;
    selection.hidden = true;
    if (!start) return;
    if (Math.abs(end.x - start.x) < leastDrag) {
      openReading(chart);
    } else {
      zoomTo({ low: Math.min(start.time, end.time), high: Math.max(start.time, end.time) });
    }
  });
  // A finger leaves when it is lifted, and its readout must stay.
  area.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && hideReadout(chart));
}

function openReading({ reading }) {
  if (reading?.sample) openDetails(reading.sample, reading.metric);
}

function followKey(chart, event) {
  const { times, range, lanes } = chart;
  const first = firstFrom(times, range.low);
  const isReading = !chart.readout.hidden; // if not, any arrow key reads the first time
  let index = isReading ? firstFrom(times, chart.reading.time) : first;
  if (event.altKey || event.metaKey) return;
  if (event.key === "Enter") {
    openReading(chart);
  } else if (event.key === "ArrowRight") {
    if (isReading) index = times.findIndex((time) => time > times[index]);
  } else if (event.key === "ArrowLeft") {
    index = Math.max(first, index - 1);
  } else if (lanes > 1 && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
    const down = chart.down + (event.key === "ArrowDown" ? 1 : -1) / lanes;
    if (down > 0 && down < 1) chart.down = down;
  } else {
    return;
  }
  event.preventDefault();
  if (times[index] <= range.high) showReadout(chart, times[index]);
}
