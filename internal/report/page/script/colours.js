// The scale that turns a value into a colour, from pale for the lowest to dark for the highest.

import { report } from "./data.js";
import { h } from "./dom.js";
import { clamp, formatNumber, isTime, quantityText } from "./numbers.js";

// Lightness falls steadily along these, so the scale also reads in grey and without red-green vision.
const colourStops = [
  [253, 240, 200],
  [250, 190, 110],
  [235, 115, 70],
  [180, 50, 90],
  [95, 25, 110],
];

/** Returns [red, green, blue] for a value within an extent. */
export function colourOf(value, { low, high }) {
  const shareIfAllEqual = 0.25;
  const share = high > low ? clamp((value - low) / (high - low), 0, 1) : shareIfAllEqual;
  const place = share * (colourStops.length - 1);
  const stop = Math.min(Math.floor(place), colourStops.length - 2);
  const [from, to] = colourStops.slice(stop);
  return from.map((channel, index) => Math.round(channel + (place - stop) * (to[index] - channel)));
}

export function cssColour(channels) {
  return `rgb(${channels.join(" ")})`;
}

/** Returns a colour for text that is readable on this one. */
export function inkOn([red, green, blue]) {
  const brightness = 0.299 * red + 0.587 * green + 0.114 * blue; // the luma of ITU-R BT.601, up to 255
  return brightness > 130 ? "#1b1b1f" : "#fff";
}

export function colourLegend(metric, extent) {
  if (extent.low > extent.high) return h("span", { class: "scale" }, "There are no values.");
  const text = (value) => quantityText(report.metrics[metric], value);

  const lowest = isTime(report.metrics[metric]) ? text(extent.low) : formatNumber(report.metrics[metric], extent.low);
  const style = { background: `linear-gradient(to right, ${colourStops.map(cssColour).join(", ")})` };
  return h("span", { class: "scale" }, lowest, h("i", { style }), text(extent.high));
}
