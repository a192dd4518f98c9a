// The series of a result as tracks. A track has the rows of one series in the order of their times.
// A time is the end of an interval, which starts at the time before it.

import { entryAt, numberAt, report } from "./data.js";
import { clamp, extentOf, medianOf } from "./numbers.js";

/**
 * Returns the tracks, and in together those of all series added up. low and high are the range of their times.
 * moments counts the distinct times, untimed the rows on no track, and repeated those that repeat a time.
 */
export function readTracks() {
  const tracks = tracksOf("rows", report.timeline.series ?? []);
  const together = tracksOf("moments", report.timeline.together ?? []);
  for (const track of together) track.name = `All together ${track.name}`.trim();
  const moments = timesOf(tracks);
  // Where the series share their times, one that skips a time was idle or absent, and has a gap.
  const sharesTimes = together.length === 1 && !report.timeline.isThinned;
  const before = new Map(sharesTimes ? moments.map((time, index) => [time, moments[index - 1]]) : []);
  const steps = moments.slice(1).map((time, index) => time - moments[index]);
  for (const track of [...tracks, ...together]) addStarts(track, before, medianOf(steps) ?? 1);
  const timed = tracks.reduce((sum, track) => sum + track.times.length, 0);
  return {
    tracks,
    together,
    moments: moments.length,
    low: extentOf(tracks.map((track) => track.starts[0])).low,
    high: moments.at(-1),
    untimed: report.tables.rows.size - timed,
    repeated: tracks.reduce((sum, track) => sum + track.times.length - new Set(track.times).size, 0),
  };
}

/** Returns the times of some tracks, in order and each once. */
export function timesOf(tracks) {
  return [...new Set(tracks.flatMap((track) => track.times))].sort((a, b) => a - b);
}

function tracksOf(table, series) {
  const { size = 0, times, series: seriesColumn, apart } = report.tables[table] ?? {};
  const summaries = new Set(apart);
  const tracks = series.map(({ name, total }, index) => ({ key: `${table}.${index}`, name, total, table, rows: [] }));
  for (let row = 0; row < size; row++) {
    const hasPlace = !Number.isNaN(numberAt(times, row)) && !summaries.has(row);
    if (hasPlace) tracks[entryAt(seriesColumn, row)].rows.push(row);
  }
  for (const track of tracks) {
    track.rows.sort((a, b) => numberAt(times, a) - numberAt(times, b));
    track.times = track.rows.map((row) => numberAt(times, row));
  }
  return tracks.filter((track) => track.rows.length > 0);
}

/** Rows that have the same time have the same interval. The first is as long as the second, or as a usual step. */
function addStarts(track, before, usualStep) {
  const { times } = track;
  const second = times.find((time) => time > times[0]);
  const sinceZero = Math.abs(times[0]) || Infinity; // a clock that counts from 0 has no interval before that
  const firstLength = second === undefined ? usualStep : Math.min(second - times[0], sinceZero);
  track.starts = [];
  for (const [index, time] of times.entries()) {
    const ownStart = index === 0 ? time - firstLength : times[index - 1];
    const start = before.get(time) ?? ownStart;
    const isRepeat = time === times[index - 1];
    track.starts.push(isRepeat ? track.starts.at(-1) : start);
  }
}

/** Returns the values of a metric along a track. They are all NaN if its table lacks the metric. */
export function valuesAlong(track, metric) {
  const values = report.tables[track.table].columns[metric]?.values;
  return track.rows.map((row) => numberAt(values, row));
}

export function sampleAlong(track, index) {
  return { table: track.table, row: track.rows[index] };
}

/** Returns the first index whose time is not before this one, or the length. */
export function firstFrom(times, time) {
  let low = 0;
  let high = times.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/**
 * Lays the intervals of a track over some columns of pixels, and returns the index that each column shows, or -1.
 * Where several share a column, the one with the highest oddness(index) wins, so no peak is lost. NaN never wins.
 */
export function indexesByColumn(track, range, columns, oddness) {
  const shown = new Int32Array(columns).fill(-1);
  const best = new Float64Array(columns).fill(-Infinity);
  const columnOf = (time) => Math.round((columns * (time - range.low)) / (range.high - range.low));
  for (let index = firstFrom(track.times, range.low); track.starts[index] < range.high; index++) {
    const first = clamp(columnOf(track.starts[index]), 0, columns - 1);
    const end = Math.min(columns, Math.max(columnOf(track.times[index]), first + 1));
    const score = oddness(index);
    for (let column = first; column < end; column++) {
      if (score > best[column]) {
        best[column] = score;
        shown[column] = index;
      }
    }
  }
  return shown;
}
