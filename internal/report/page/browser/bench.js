// Usage: npm run bench
// Prints how long large pages take to open: from asking for the file until the first picture is drawn.

import { statSync } from "node:fs";
import { Harness } from "./harness.js";
import * as inputs from "./inputs.js";

const rounds = 3;
const cases = {
  "a profile of 50,000 functions": () => inputs.largeProfile(50_000),
  "64 CPUs, 600 intervals": () => inputs.seriesOfCPUs(64, 600),
  "64 CPUs, 1,500 intervals": () => inputs.seriesOfCPUs(64, 1500),
  "64 CPUs, 10,000 intervals, thinned": () => inputs.seriesOfCPUs(64, 10_000),
};

/** Returns the seconds on the clock, and those that the page's main thread ran, which other load changes less. */
async function timeOpening(harness, written) {
  const page = await harness.newTab();
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.goto(`file://${written.path}`);
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
  const elapsed = (await page.evaluate(drawn)) / 1000;
  const { metrics } = await session.send("Performance.getMetrics");
  return { elapsed, busy: metrics.find(({ name }) => name === "ThreadTime").value };
}

const harness = new Harness();
await harness.start();
for (const [name, makeInput] of Object.entries(cases)) {
  const written = harness.write("eval", harness.file("input.txt", makeInput()));
  const times = [];
  for (let round = 0; round < rounds; round++) times.push(await timeOpening(harness, written));
  const best = (key) => Math.min(...times.map((time) => time[key])).toFixed(2);
  const megabytes = (statSync(written.path).size / 1e6).toFixed(1);
  console.log(`${name}: ${megabytes} MB, opens in ${best("elapsed")} s (${best("busy")} s of its main thread)`);
}
await harness.stop();
