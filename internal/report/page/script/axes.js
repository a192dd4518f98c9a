// The axes of the charts: round values, and round times.

import { report } from "./data.js";
import { h, percent } from "./dom.js";
import { clamp, formatShort } from "./numbers.js";

const secondsPerDay = 86400;
const clockSteps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, secondsPerDay];

/** Returns the smallest of 1, 2, 5, 10, 20 and so on that is at least this. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

function multiplesWithin({ low, high }, step) {
  const roundingError = 1e-9;
  const first = Math.ceil(low / step - roundingError);
  const count = Math.floor(high / step + roundingError) - first + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}

/** Returns where a value is in a range, from 0 at its low end to 1 at its high end. */
export function shareOf(value, { low, high }) {
  return (value - low) / (high - low);
}

/** Widens an extent to round values. It always has 0, so that heights compare as the values do. */
export function valueRange(extent) {
  const low = Math.min(0, extent.low);
  const high = Math.max(0, extent.high);
  if (low === high) return { low: 0, high: 1, step: 1 };
  const mostSteps = 4;
  const step = roundStep((high - low) / mostSteps);
  return { low: step * Math.floor(low / step), high: step * Math.ceil(high / step), step };
}

export function valueAxis(range) {
  const ticks = multiplesWithin(range, range.step).map((value) =>
    h("span", { style: { bottom: percent(shareOf(value, range)) } }, formatShort(value)),
  );
  return h("div", { class: "axis values", "aria-hidden": "true" }, ticks);
}

export function gridLines(range) {
  const lineAt = (value) => h("i", { class: "rule", style: { bottom: percent(shareOf(value, range)) } });
  return multiplesWithin(range, range.step).map(lineAt);
}

function timeStep(least) {
  const { scale } = report.timeline;
  if (scale === "order") return Math.max(1, roundStep(least));
  if (scale === "number" || least < 1) return roundStep(least);
  return clockSteps.find((step) => step >= least) ?? secondsPerDay * roundStep(least / secondsPerDay);
}

/** Writes a time with the digits that tell it from one that is a step later. */
function timeText(time, step) {
  const mostDecimals = 9;
  const decimals = clamp(-Math.floor(Math.log10(step)), 0, mostDecimals);
  const { scale } = report.timeline;
  if (scale === "number" || scale === "order") return String(Number(time.toFixed(decimals)));
  const [date, clock] = new Date(Math.round(1000 * time)).toISOString().split(/[TZ]/);
  const isNewDay = scale === "date" && time % secondsPerDay === 0;
  if (isNewDay) return date;
  if (step >= 60) return clock.slice(0, "hh:mm".length);
  return decimals > 0 ? clock : clock.slice(0, "hh:mm:ss".length);
}

/** Says which times are shown, with the date wherever it is not plain from what comes before. */
export function rangeText({ low, high }) {
  const step = (high - low) / 100;
  const [from, to] = [low, high].map((time) => timeText(time, step));
  if (report.timeline.scale !== "date") return `${from} to ${to}`;
  const [first, last] = [low, high].map((time) => timeText(secondsPerDay * Math.floor(time / secondsPerDay), step));
  const withDate = (date, text) => (text === date ? date : `${date} ${text}`);
  return `${withDate(first, from)} to ${last === first ? to : withDate(last, to)}`;
}

export function timeAxis(range) {
  const lettersAcross = 32; // on the narrowest chart
  const lettersBetween = 2;
  const fewestTicks = 2;
  const usualTicks = 5;
  const mostTicks = 7;
  const length = range.high - range.low;
  const longest = timeText(range.high, timeStep(length / usualTicks)).length;
  const tickCount = clamp(lettersAcross / (longest + lettersBetween), fewestTicks, mostTicks);
  const step = timeStep(length / tickCount);
  const ticks = multiplesWithin(range, step).map((time) => {
    const share = shareOf(time, range);
    const isNearEnd = Math.min(share, 1 - share) < longest / lettersAcross / 3; // then it leans inwards, to stay in view
    const style = { left: percent(share), translate: percent(isNearEnd ? -share : -0.5) };
    return h("span", { style }, timeText(time, step));
  });
  const marks = multiplesWithin(range, step).map((time) => h("i", { style: { left: percent(shareOf(time, range)) } }));
  return h("div", { class: "axis times", "aria-hidden": "true" }, marks, ticks);
}
