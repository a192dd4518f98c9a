// Rounds numbers for people, and has the arithmetic that the views share.

const noValue = "–";

/** Reports whether a size is too large or too small to write without an exponent. */
function needsExponent(size) {
  const tiny = 1e-4;
  const huge = 1e18;
  return size >= huge || (size > 0 && size < tiny);
}

export function grouped(digits) {
  const [whole, fraction] = String(digits).split(".");
  const withCommas = whole.replace(/\B(?=(\d{3})+$)/g, ",");
  return fraction === undefined ? withCommas : `${withCommas}.${fraction}`;
}

export function counted(count, noun, plural = `${noun}s`) {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

/** Rounds a value of a metric, {unit, isAdditive}, to the digits that a reader can use. */
export function formatNumber(metric, value) {
  const size = Math.abs(value);
  if (Number.isNaN(value)) return noValue;
  if (needsExponent(size)) return value.toExponential(2);
  return grouped(value.toFixed(decimalsFor(metric, size)));
}

function decimalsFor(metric, size) {
  const isPercent = metric.unit === "%";
  const isWholeCount = metric.isAdditive && Number.isInteger(size);
  const exponent = Math.floor(Math.log10(size));
  if (size >= 1000 || isWholeCount || (size === 0 && !isPercent)) return 0;
  if (size >= 100 || (isPercent && (size >= 1 || size === 0))) return 1;
  if (isPercent) return Math.max(2, -exponent); // at least one significant digit
  return size < 1 ? 2 - exponent : 2; // three significant digits
}

export function formatPercent(value) {
  return Number.isNaN(value) ? noValue : `${formatNumber({ unit: "%" }, value)}%`;
}

export function withSign(text, value) {
  return value > 0 ? `+${text}` : text;
}

/** Rounds a number in a formula: to six digits, or to a whole number from a million up. */
export function formatOperand(value) {
  const rounded = Math.abs(value) >= 1e6 ? Math.round(value) : Number(value.toPrecision(6));
  return String(rounded).includes("e") ? String(rounded) : grouped(rounded);
}

/** Shortens a number for an axis or a tile, as in 1.24 G. */
export function formatShort(value, digits = 3) {
  const prefixes = ["", " k", " M", " G", " T", " P"];
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  if (needsExponent(size)) return rounded.toExponential();
  const thousands = size < 1e4 ? 0 : Math.floor(Math.log10(size) / 3);
  return grouped(Number((rounded / 1000 ** thousands).toPrecision(digits))) + prefixes[thousands];
}

/** Returns the unit of a metric, or "" for a plain ratio. */
export function unitOf(metric) {
  return metric.unit === "1" ? "" : (metric.unit ?? "");
}

export function isTime(metric) {
  return /^second($|\/)/.test(unitOf(metric));
}

/** Returns the unit for the head of a column. It is "" for a time, since each of those has a unit of its own. */
export function sharedUnit(metric) {
  return isTime(metric) ? "" : unitOf(metric);
}

/** Returns a value and its unit, with a time in s, ms, µs or ns as fits. */
export function scaled(metric, value) {
  if (!isTime(metric)) return { value, unit: unitOf(metric) };
  const symbols = ["s", "ms", "µs", "ns"];
  const exponent = value ? Math.log10(Math.abs(value)) : 0;
  const thousands = clamp(-Math.floor(exponent / 3), 0, symbols.length - 1);
  return { value: value * 1000 ** thousands, unit: metric.unit.replace("second", symbols[thousands]) };
}

export function quantityText(metric, amount) {
  const { value, unit } = scaled(metric, amount);
  if (Number.isNaN(value)) return noValue;
  const number = formatNumber(metric, value);
  return unit === "%" ? `${number}%` : `${number} ${unit.replace(/^1\//, "per ")}`.trim();
}

/** Returns the value, or the limit that it is beyond. If the limits cross, it returns low. */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

/** Returns the lowest and the highest of some numbers, of which NaN is none. If there are none, low is above high. */
export function extentOf(numbers) {
  const extent = { low: Infinity, high: -Infinity };
  for (const value of numbers) {
    if (value < extent.low) extent.low = value;
    if (value > extent.high) extent.high = value;
  }
  return extent;
}

/** Ignores NaN, and returns undefined if no number is left. Of two middle numbers it takes the higher. */
export function medianOf(numbers) {
  const sorted = Float64Array.from(numbers.filter((value) => !Number.isNaN(value))).sort();
  return sorted[Math.floor(sorted.length / 2)];
}
