// Synthetic inputs. Their counts follow from plain arithmetic, so a test can work out what a page must show.

import { readFileSync } from "node:fs";

export const ivyBridgeExample = new URL("../../../../examples/ivybridge.csv", import.meta.url).pathname;

export function csv(header, rows) {
  return [header, ...rows.map((row) => row.join(","))].map((line) => `${line}\n`).join("");
}

export function range(length) {
  return Array.from({ length }, (_, index) => index);
}

function exampleCounts() {
  const lines = readFileSync(ivyBridgeExample, "utf8").trim().split("\n");
  const rows = lines.filter((line) => !line.startsWith("#")).slice(1);
  return Object.fromEntries(rows.map((line) => line.split(",")).map(([event, count]) => [event, Number(count)]));
}

/** Makes a series of the example's counts. changesAt(index, counts) returns those that differ in one row. */
export function ivyBridgeSeries(length, changesAt) {
  const counts = exampleCounts();
  const rowAt = (index) => [(index + 1) / 4, ...Object.values({ ...counts, ...changesAt(index, counts) })];
  return csv(`time,${Object.keys(counts)}`, range(length).map(rowAt));
}

/** In each row 58% of the cycles stall on DRAM and 27% on L2. A total that lacks a third of one event has 38% and 47%. */
export function seriesWithGaps() {
  return ivyBridgeSeries(30, (index) => ({ "CYCLE_ACTIVITY.STALLS_L2_PENDING": index % 3 === 0 ? "" : 3523000000 }));
}

/** The program waits on memory, apart from two phases in which it computes. */
export function seriesWithPhases() {
  return ivyBridgeSeries(120, (index, counts) => {
    const phase = Math.exp(-(((index - 30) / 11) ** 4)) + 0.6 * Math.exp(-(((index - 88) / 7) ** 4));
    const busy = phase + 0.04 * Math.sin(index * 1.7) ** 2;
    const factorOf = (event) => {
      if (/^(INST_RETIRED|UOPS_RETIRED|UOPS_ISSUED)\./.test(event)) return 1 + 12 * busy;
      if (/^(IDQ_UOPS_NOT_DELIVERED|BR_MISP|INT_MISC)/.test(event)) return 1 + 14 * busy;
      return /^(CYCLE_ACTIVITY|MEM_LOAD|DTLB_LOAD|L1D)/.test(event) ? 1 - 0.6 * busy : 1;
    };
    return Object.fromEntries(
      Object.entries(counts).map(([event, count]) => [event, Math.round(count * factorOf(event))]),
    );
  });
}

/** Each CPU has 1,000 cycles and 500 to 800 instructions an interval. CPU 41 has one peak of 3,900, in the middle. */
export function seriesOfCPUs(cpus, intervals) {
  const instructionsOf = (cpu, at) => {
    if (cpu === 41 && at === Math.floor(intervals / 2)) return 3900;
    return 500 + 100 * (cpu % 3) + (at % 40 < 20 ? 0 : 100);
  };
  const rowOf = (cpu, at) => [at + 1, `CPU${cpu}`, 1000, instructionsOf(cpu, at), 100, 1 + ((cpu + at) % 5)];
  const rows = range(intervals).flatMap((at) => range(cpus).map((cpu) => rowOf(cpu, at)));
  return csv("time,cpu,cycles,instructions,branches,branch-misses", rows);
}

export const longName =
  "std::_Hashtable<std::basic_string<char, std::char_traits<char>, std::allocator<char> >, " +
  "std::pair<std::basic_string<char, std::char_traits<char>, std::allocator<char> > const, int>, " +
  "std::allocator<std::pair<std::basic_string<char, std::char_traits<char>, std::allocator<char> > const, int> > >" +
  "::_M_find_before_node(unsigned long, std::basic_string<char, std::char_traits<char> > const&) const";

/** main calls parse and solve, and both call the long name. Only that one misses the cache often. */
export function smallProfile() {
  return `events: Ir Dr D1mr
fn=main
1 100 50 0
cfn=parse
calls=1 1
1 3000 1500 105
cfn=solve
calls=1 1
1 13352 6000 620
fn=parse
1 2000 1000 5
cfn=${longName}
calls=1 1
1 1000 500 100
fn=solve
1 7352 3000 20
cfn=${longName}
calls=1 1
1 6000 3000 600
fn=${longName}
1 7000 3500 700
`;
}

/** Function i calls the functions from 8i+1 to 8i+8. It has the nine events of a cache simulation. */
export function largeProfile(functions) {
  const self = range(functions).map((i) => {
    const cost = 100 + Math.floor(1e9 / (1 + ((i * 7919) % functions)));
    return [1, 3, 7, 900, 40 + (i % 90), 200, 9000, 400 + (i % 700), 2000].map((divisor) => Math.floor(cost / divisor));
  });
  const calleesOf = (i) =>
    range(8)
      .map((k) => 8 * i + k + 1)
      .filter((callee) => callee < functions);
  const inclusive = [];
  for (const i of range(functions).reverse()) {
    inclusive[i] = self[i].map((cost, event) =>
      calleesOf(i).reduce((sum, callee) => sum + inclusive[callee][event], cost),
    );
  }
  const nameOf = (i) => `app::Stage${i}<std::vector<int> >::run(int)`;
  const linesOf = (i) => [
    `fn=${nameOf(i)}\n1 ${self[i].join(" ")}`,
    ...calleesOf(i).map((callee) => `cfn=${nameOf(callee)}\ncalls=1 1\n1 ${inclusive[callee].join(" ")}`),
  ];
  return `events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw\n${range(functions).flatMap(linesOf).join("\n")}\n`;
}

/** Returns the old and the new side. From old to new: a is worse, b better, c the same, d removed and e added. */
export function benchmarks() {
  const header = "benchmark,cycles,instructions";
  const side = (cycles) =>
    csv(
      header,
      Object.entries(cycles).map(([name, count]) => [name, count, 1000]),
    );
  return [side({ a: 100, b: 90000, c: 500, d: 7 }), side({ a: 200, b: 81000, c: 500, e: 7 })];
}
