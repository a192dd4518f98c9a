// Uses each kind of page in Chromium as a reader would. Expected values come from arithmetic or from --format csv.

import assert from "node:assert/strict";
import { after, afterEach, before, describe, test } from "node:test";
import { Harness, narrow } from "./harness.js";
import * as inputs from "./inputs.js";

const { csv, range } = inputs;
const harness = new Harness();
before(() => harness.start());
after(() => harness.stop());
afterEach(() => assert.deepEqual(harness.faults.splice(0), []));

const pageOf = (content, ...flags) => harness.write("eval", ...flags, harness.file("input.txt", content));
const openInput = (content, ...flags) => harness.open(pageOf(content, ...flags));
const textOf = (page, selector) => page.locator(selector).first().innerText();
const withoutMarks = (text) => text.replace(/\[[\d,*…]+\]/g, "").trim();
const textsOf = async (page, selector) => (await page.locator(selector).allInnerTexts()).map(withoutMarks);
const focusedText = (page) => page.evaluate(() => document.activeElement.textContent);
const fitsWindow = (page) => page.evaluate(() => document.documentElement.scrollWidth <= screen.width);

async function filterRows(page, query, column = "any column") {
  await page.locator("#rows .filter select").selectOption({ label: column });
  await page.locator("#rows input").fill(query);
}

/** Points at a place in an element, given as shares of its width and height. It returns the place in pixels. */
async function pointAt(page, selector, across, down = 0.5) {
  const element = page.locator(selector).first();
  await element.evaluate((each, share) => {
    const box = each.getBoundingClientRect();
    scrollBy(0, box.top + share * box.height - innerHeight / 2);
  }, down);
  const box = await element.boundingBox();
  const place = { x: box.x + across * box.width, y: box.y + down * box.height };
  await page.mouse.move(place.x, place.y);
  return place;
}

describe("caveats", () => {
  test("a gap makes the bottleneck uncertain, and the rows show the true one", async () => {
    const page = await openInput(inputs.seriesWithGaps(), "-c", "ivybridge");
    const card = await textOf(page, "#summary .card");
    assert.match(card, /Uncertain bottleneck: L2 bound ≤ 46\.8%/);
    assert.match(card, /DRAM bound may be larger/);
    assert.match(card, /DRAM bound in 20 rows/);
    assert.match(await textOf(page, "#caveats"), /lacks CYCLE_ACTIVITY.STALLS_L2_PENDING in 10 of its 30/);
    await page.locator("#tree .doubted").click();
    assert.match(await textOf(page, "dialog .caveats"), /lacks CYCLE_ACTIVITY.STALLS_L2_PENDING/);
  });

  test("all of standard error is on the page, also what follows the last row", async () => {
    const perf =
      "1000,,cycles,10,100.00,,\n500,,instructions,10,25.00,,\n2000,,cycle_activity.cycles_no_execute,10,100.00,,\n";
    const unsupported = "<not supported>,,branch-misses,0,100.00,,\n";
    const written = pageOf(perf + unsupported, "-c", "ivybridge", "-m", "ipc,branch_mpki", "--fail-if", "ipc < 1");
    const page = await harness.open(written);
    const shown = await textOf(page, "main");
    for (const subject of [/invariant/, /branch-misses/, /ipc < 1/, /no sample has a value/]) {
      assert.match(written.stderr, subject);
    }
    for (const line of written.stderr.trim().split("\n")) {
      assert.ok(shown.includes(line.replace("metricc: ", "")), line);
    }
    assert.match(shown, /multiplexed.*about 25%/s);
  });

  test("a row that breaks an invariant is marked", async () => {
    const rows = [..."abcde"].map((host, i) => [host, 100, 50, 10 + 30 * i]); // e stalls for more cycles than it has
    const page = await openInput(
      csv("host,cycles,instructions,CYCLE_ACTIVITY.CYCLES_NO_EXECUTE", rows),
      "-c",
      "ivybridge",
    );
    assert.deepEqual(await textsOf(page, "#rows tbody th"), ["a", "b", "c", "d", "e !"]);
  });

  test("a broken invariant marks the values that rest on its counts, and their filtered total", async () => {
    const rows = [..."abcde"].map((host, i) => [`${host}${i > 2 ? "x" : "y"}`, 100, 50, 10 + 30 * i]);
    const counts = csv("host,cycles,instructions,CYCLE_ACTIVITY.CYCLES_NO_EXECUTE", rows);
    const page = await openInput(counts, "-c", "ivybridge", "-m", "ipc,instructions");
    await filterRows(page, "x", "host");
    const cells = await page.locator("#rows td").allInnerTexts();
    assert.deepEqual(cells, ["0.500", "50", "0.500[1]", "50", "0.500[1]", "100"]);
    assert.match(await textOf(page, "#caveats"), /break the invariant.*\sipc in 1 row/s);
  });

  test("many warnings of one kind do not hide another, and a gap in a heat map has its reason", async () => {
    const linesAt = (time, cpu) => [
      `${time}.000000000,CPU${cpu},${cpu === 0 ? "<not counted>" : 10},,cycles,500000000,100.00,,\n`,
      `${time}.000000000,CPU${cpu},10,,instructions,500000000,100.00,,\n`,
      `${time}.000000000,CPU${cpu},<not supported>,,branch-misses,0,100.00,,\n`,
    ];
    const times = [1, 2, 5, 8, 11, 14, 17, 20, 23];
    const written = pageOf(times.flatMap((time) => range(9).flatMap((cpu) => linesAt(time, cpu))).join(""));
    assert.ok(written.stderr.match(/intervals are missing/g).length > 5);
    const page = await harness.open(written);
    assert.match(await textOf(page, "#summary"), /branch-misses as <not supported>/);
    await pointAt(page, ".heat .plot", 0.99, 0.02);
    assert.match(await textOf(page, ".heat .readout"), /time 23\s+CPU0.*cycles as <not counted>/s);
  });

  test("a tree that cannot be drawn says why", async () => {
    let page = await openInput("cycles,instructions\n1,2\n");
    assert.match(await textOf(page, "#tree"), /cannot be drawn, since the input lacks .*topdown/);
    page = await openInput(
      inputs.ivyBridgeSeries(1, () => ({ "CPU_CLK_UNHALTED.THREAD": 0 })),
      "-c",
      "ivybridge",
      "-g",
      "topdown",
    );
    assert.match(await textOf(page, "#tree"), /cannot be drawn: Front-end bound has no value \(.*(zero|is 0)/);
  });

  test("the page says how it was made", async () => {
    const page = await openInput(inputs.smallProfile(), "--inclusive", "-p", "l1_miss_cycles=7");
    const made = await textOf(page, "#made");
    for (const fact of [/input\.txt/, /kcachegrind \d/, /--inclusive/, /l1_miss_cycles = 7 \(set\)/, /default\)/]) {
      assert.match(made, fact);
    }
  });

  test("without script it has the text report", async () => {
    const page = await harness.open(pageOf(inputs.seriesWithGaps(), "-c", "ivybridge"), { javaScriptEnabled: false });
    assert.match(await textOf(page, "body"), /Bottleneck \(uncertain\)/);
  });
});

describe("formulas", () => {
  test("a metric opens down to its events and params", async () => {
    const page = await harness.open(harness.write("eval", "-c", "ivybridge", inputs.ivyBridgeExample));
    await page.locator("#tree .box", { hasText: "Retiring" }).click();
    const steps = await textOf(page, "dialog .steps");
    assert.match(steps, /CPU_CLK_UNHALTED.THREAD = 6,074,458,494/);
    assert.match(steps, /smt = false param, assumed/);
    assert.match(steps, /24,297,833,976/); // four slots in each cycle
  });

  test("every operation gives what Go gives", async () => {
    const formulas = [
      "-a + abs(b) * a / b",
      "min(a, b) - max(a, b)",
      "a < b ? 1 : (a >= 2 * b ? 2 : 3)",
      "(a == b or a / b > 1) and not (b != 2) ? a : b",
      "a > 5 and a / b > 0 ? 1 : 0",
      "sqrt(a) + pow(a, b) + exp(b)",
      "log(a) + log2(a) + log10(a)",
      "floor(a) + 10 * ceil(a) + 100 * round(a)",
    ];
    const flags = formulas.flatMap((formula, index) => ["-e", `m${index}=${formula}`]);
    const counts = csv("k,a,b", [
      [0, 2.5, 2],
      [1, -2.5, 3],
      [2, 4, 0],
      [3, 0, 0],
      [4, 1e300, 1e-300],
      [5, "", 2],
    ]);
    const page = await openInput(counts, ...flags);
    const rows = harness
      .run("eval", "--format", "csv", ...flags, "input.txt")
      .stdout.trim()
      .split("\n")
      .slice(1);
    assert.equal(rows.length, 6);
    for (const [row, line] of rows.entries()) {
      for (const [metric, cell] of line.split(",").slice(1).entries()) {
        await page.evaluate(
          (hash) =>
            new Promise((done) => {
              addEventListener("hashchange", done, { once: true });
              location.hash = hash;
            }),
          `of=rows.${row}&metric=m${metric}`,
        );
        const shown = (await textOf(page, "dialog .steps b")).replaceAll(",", "").slice(" = ".length).trim();
        const agrees = cell === "" ? shown === "no value" : Math.abs(shown - cell) <= 1e-5 * Math.abs(cell);
        assert.ok(agrees, `${formulas[metric]} in row ${row}: ${shown}, but Go has ${cell}`);
      }
    }
  });

  test("the head of a column explains itself", async () => {
    const page = await openInput(inputs.seriesOfCPUs(2, 5), "-m", "ipc");
    await page.locator("#rows thead small button").click();
    assert.match(await textOf(page, "dialog"), /Instructions per cycle.*instructions \/ cycles/s);
  });
});

describe("series", () => {
  const uneven = csv("time,cycles,instructions", [
    [100.25, 10, 10],
    [100.5, 10, 20],
    [100.5, 10, 25],
    [101, 10, 5],
    [110, 10, 30],
  ]);

  test("the x axis is the time, which may be uneven, start late and repeat", async () => {
    const page = await openInput(uneven, "-m", "ipc");
    const path = await page.locator(".line").getAttribute("d");
    assert.deepEqual(
      [...path.matchAll(/[ML]([\d.]+)/g)].map(([, x]) => Number(x)),
      [25, 50, 100, 1000],
    );
    await pointAt(page, ".plot", 0.05);
    assert.match(await textOf(page, ".readout"), /time 100\.5\s+2\.00.*2\.50/s);
  });

  test("dates make an axis, and a series without rows makes none", async () => {
    const rows = [
      ["2024-01-01T23:59:00Z", 1, 1],
      ["2024-01-02T00:01:00Z", 1, 2],
    ];
    let page = await openInput(csv("time,cycles,instructions", rows), "-m", "ipc");
    assert.equal(await textOf(page, "#time .status"), "time 2024-01-01 23:57:00 to 2024-01-02 00:01:00");
    page = await openInput("time,cycles,instructions\n", "-m", "ipc");
    assert.match(await textOf(page, "#time"), /no charts/);
  });

  test("rows sort by their time", async () => {
    const page = await openInput(
      csv("time,cycles,instructions", [
        [0.5, 1, 1],
        [10, 1, 1],
        [0.25, 1, 1],
      ]),
      "-m",
      "ipc",
    );
    await page.locator("#rows .sort").first().click();
    assert.deepEqual(await textsOf(page, "#rows tbody th"), ["0.25", "0.5", "10"]);
  });

  test("a drag zooms, and Back undoes it", async () => {
    const page = await openInput(uneven, "-m", "ipc");
    await pointAt(page, ".plot", 0.2);
    await page.mouse.down();
    await pointAt(page, ".plot", 0.6);
    await page.mouse.up();
    assert.match(await textOf(page, "#time .status"), /time 10(2|1\.99)\S* to 10(6|5\.99)/);
    await page.goBack();
    assert.equal(await textOf(page, "#time .status"), "time 100 to 110");
  });

  test("top-down is stacked over time, and a finger reads it", async () => {
    const page = await harness.open(pageOf(inputs.seriesWithGaps(), "-c", "ivybridge"), narrow);
    assert.equal(await page.locator(".stack .area").count(), 4);
    const { x, y } = await pointAt(page, ".stack .plot", 1.5 / 30);
    await page.mouse.move(0, 0);
    await page.touchscreen.tap(x, y);
    assert.match(await textOf(page, ".stack .readout"), /time 0\.5.*Back-end bound 95\.5%.*Bottleneck: DRAM bound/s);
    assert.ok(await fitsWindow(page));
  });

  for (const intervals of [100, 2000]) {
    test(`64 CPUs of ${intervals} intervals make a heat map that has the one peak, and a total for each`, async () => {
      const page = await openInput(inputs.seriesOfCPUs(64, intervals), "-m", "ipc");
      const totals = await textsOf(page, ".heat .totals div");
      assert.equal(totals.length, 64);
      assert.equal(totals[0], intervals === 100 ? "0.540" : "0.550"); // 2 in 5, or half, of the intervals have 100 more
      assert.match(await textOf(page, "#summary"), new RegExp(`highest 3.90 at time=${intervals / 2 + 1}, cpu=CPU41`));
      assert.equal(await textOf(page, "#time .status"), `time 0 to ${intervals}`);
      assert.equal((await textOf(page, "main")).includes("thinned"), intervals === 2000);
      await pointAt(page, ".heat .plot", 0.5);
      const darkLanes = await page.locator(".heat canvas").evaluate((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const pixels = Array.from({ length: data.length / 4 }, (_, at) => at);
        const dark = pixels.filter((at) => data[4 * at] < 100 && data[4 * at + 3] > 0);
        return [...new Set(dark.map((at) => Math.floor(at / canvas.width)))];
      });
      assert.deepEqual(darkLanes, [41]);
      await filterRows(page, "=CPU0", "cpu");
      assert.deepEqual(await textsOf(page, "#rows tfoot td.number"), [totals[0]]);
    });
  }
});

describe("tables", () => {
  const hosts = csv("host,cycles,instructions,duration_time", [
    ["web1", 1000, 7352, 1],
    ["web2", 9000, 648, 1],
    ["db7352", 10, 10, 1],
    ["db2", 10, "", 1],
    ["cache", 10, 10, 1],
  ]);
  const flags = ["-m", "instructions,ipc", "-e", "rate=cycles/duration_time"];

  test("a filter finds a number without its commas, and can be held to a column", async () => {
    const page = await openInput(hosts, ...flags);
    await filterRows(page, "7352");
    assert.deepEqual(await textsOf(page, "#rows tbody th"), ["web1", "db7352"]);
    await filterRows(page, "7352", "host");
    assert.deepEqual(await textsOf(page, "#rows tbody th"), ["db7352"]);
    await filterRows(page, "> 1", "Instructions per cycle");
    assert.deepEqual(await textsOf(page, "#rows tbody th"), ["web1"]);
  });

  test("the total of a filter is a ratio of sums, or is absent with a reason", async () => {
    const page = await openInput(hosts, ...flags);
    await filterRows(page, "web");
    assert.deepEqual(await textsOf(page, "#rows tfoot td"), ["8,000", "0.800", "–"]);
    assert.match(await textOf(page, "#rows .below"), /rate has no total: it rests on elapsed time/);
    await page.locator("#rows tfoot td button").nth(1).click();
    assert.match(await textOf(page, "dialog .steps"), /8,000 \/ 10,000/);
    await page.keyboard.press("Escape");
    await filterRows(page, "db");
    assert.deepEqual(await textsOf(page, "#rows tfoot td"), ["–", "–", "–"]);
    assert.match(await textOf(page, "#rows .below"), /ipc has no total: some of these rows lack a count/);
  });

  test("the terms of a filter combine", async () => {
    const page = await openInput(inputs.seriesOfCPUs(12, 5), "-m", "ipc");
    for (const [query, rows] of Object.entries({ "=CPU1 >3": 2, "cpu1 > 3": 6, "=2.0 =CPU1": 1, "=CPU1 x": 0 })) {
      await page.locator("#rows input").fill(query);
      assert.equal(await textOf(page, "#rows .status"), `${rows} of 60 rows`, query);
    }
  });

  test("a filter does not add up the rates of benchmarks", async () => {
    const line = (name) => `Benchmark${name} 10 5 ns/op 100 MB/s 3 B/op\n`;
    const page = await openInput(["Aa", "Ab", "B", "C", "D"].map(line).join(""), "-m", "bytes_per_second,bytes_per_op");
    await filterRows(page, "A", "benchmark");
    assert.deepEqual(await textsOf(page, "#rows tfoot td.number"), ["–", "3.00"]);
    assert.match(await textOf(page, "#rows .below"), /bytes_per_second has no total: .*does not add up/);
  });

  test("a filter adds neither summary rows nor inclusive costs", async () => {
    const rows = [...range(5).map((i) => [`host${i}`, 10 + i, 20]), ["Total", 60, 100]];
    let page = await openInput(csv("host,cycles,instructions", rows), "-m", "cycles");
    await filterRows(page, "> 12");
    assert.deepEqual(await textsOf(page, "#rows tfoot td"), ["27"]);
    page = await openInput(inputs.smallProfile(), "--inclusive");
    await filterRows(page, "a", "function");
    assert.equal(await page.locator("#rows tfoot tr").count(), 0);
    assert.match(await textOf(page, "#rows .below"), /No total: .*overlap/);
    assert.match(await textOf(page, "main"), /Highest inclusive cost: main.*Each cost is inclusive/s);
  });

  test("the head stays in view, and at 390 px so does the name", async () => {
    const long = `fn=${inputs.longName}\n1 2000000000\n`;
    const page = await harness.open(pageOf(inputs.largeProfile(200) + long), narrow);
    const grid = page.locator("#rows .grid");
    await grid.evaluate((each) => each.scrollTo(1000, 0));
    const name = page.locator("#rows tbody th").first();
    assert.equal(await name.innerText(), "std::_Hashtable<…>::_M_find_before_node(…) const");
    const box = await name.boundingBox();
    assert.ok(box.x >= 0 && box.width > 120 && box.x + box.width < 220 && box.height < 90, JSON.stringify(box));
    await grid.evaluate((each) => each.scrollTo(0, 1000));
    const head = await page.locator("#rows thead").boundingBox();
    assert.ok(Math.abs(head.y - (await grid.boundingBox()).y) < 2);
    assert.ok(await fitsWindow(page));
  });
});

describe("profiles", () => {
  test("a flame graph is sized by one metric and coloured by another", async () => {
    const page = await openInput(inputs.smallProfile());
    await page.locator('[data-key="size"]').selectOption("Ir");
    await page.locator('[data-key="colour"]').selectOption("d1_read_miss_pct");
    assert.match(await textOf(page, "#flame"), /stacks are estimates/);
    const frame = (name) => page.locator(".frame", { hasText: name }).first();
    const widthOf = async (name) => (await frame(name).boundingBox()).width;
    assert.ok(Math.abs((await widthOf("solve")) / (await widthOf("main")) - 13352 / 16452) < 0.002);
    const colourOf = (name) => frame(name).evaluate((each) => each.style.background);
    assert.deepEqual(
      [await colourOf("parse"), await colourOf("_Hashtable")],
      ["rgb(253, 240, 200)", "rgb(95, 25, 110)"],
    );
    await frame("parse").click();
    assert.equal(await widthOf("parse"), await widthOf("main"));
    assert.match(await textOf(page, ".frame-readout"), /Instructions 3,000.*7\.0%/s);
  });

  test("the highest cost of a cut table is not called that of the profile", async () => {
    const page = await openInput(inputs.smallProfile(), "--ascending", "--top", "2");
    assert.match(await textOf(page, "#summary"), /Highest cost among the rows on this page: parse/);
  });

  test("a function has its callers and callees", async () => {
    const page = await openInput(inputs.smallProfile(), "-m", "Ir");
    const rowsOf = (caption) => textsOf(page, `table[aria-label="${caption}"] tbody tr > :nth-child(-n+2)`);
    await page.locator("#rows tbody th button", { hasText: "_Hashtable" }).click();
    await page.locator("dialog button", { hasText: "Callers and callees" }).click();
    assert.equal(await focusedText(page), "Callers and callees");
    assert.deepEqual(await rowsOf("Called by"), ["solve", "6,000", "parse", "1,000"]);
    await page.locator("#calls tbody button", { hasText: "solve" }).click();
    assert.deepEqual(await rowsOf("Called by"), ["main", "13,352"]);
    assert.equal((await rowsOf("Calls"))[1], "6,000");
  });

  test("a profile of 50,000 functions has them all", async () => {
    const page = await openInput(inputs.largeProfile(50_000));
    assert.equal(await textOf(page, "#rows .status"), "50,000 rows");
    assert.ok((await page.locator("button.frame").count()) > 10);
    await filterRows(page, "Stage49999<");
    const cost = 100 + Math.floor(1e9 / (1 + ((49_999 * 7919) % 50_000)));
    assert.ok((await textsOf(page, "#rows tfoot td")).includes(cost.toLocaleString("en")));
  });
});

describe("comparisons", () => {
  const compare = (sides, ...flags) => {
    const paths = sides.map((content, index) => harness.file(`side${index}.txt`, content));
    return harness.open(harness.write("diff", ...flags, ...paths));
  };

  test("it opens with the verdict, and sorts by either change", async () => {
    const page = await compare(inputs.benchmarks(), "-m", "cycles", "--fail-if", "new.cycles > old.cycles");
    const summary = await textOf(page, "#summary");
    assert.match(summary, /Gate failed.*cycles: \+21\.6%/s); // the cube root of 2 × 0.9 × 1
    assert.match(summary, /1\s+worse\s+1\s+better\s+1\s+removed\s+1\s+added\s+1\s+unchanged/);
    assert.match(await textOf(page, "#pairs tbody tr"), /a\s+\+100\.0%\s+\+100 cycle\s+worse/);
    await page.locator('[data-key="pairs.sort.amount"]').click();
    await page.locator('[data-key="pairs.sort.amount"]').click();
    assert.deepEqual((await textsOf(page, "#pairs tbody th")).slice(0, 3), ["b", "c", "a"]);
    await page.locator('[data-key="pairs.sort.percent"]').click();
    assert.deepEqual((await textsOf(page, "#pairs tbody th")).slice(0, 3), ["a", "c", "b"]);
    await page.locator(".count", { hasText: "added" }).click();
    assert.deepEqual(await textsOf(page, "#pairs tbody th"), ["e"]);
  });

  test("at 390 px a row says under its name that it was added", async () => {
    const paths = inputs.benchmarks().map((content, index) => harness.file(`side${index}.txt`, content));
    const page = await harness.open(harness.write("diff", "-m", "cycles", ...paths), narrow);
    assert.match(await textOf(page, "#pairs tbody th:has-text('added')"), /^e\s+added$/);
  });

  test("two profiles have a total, and two samples have both trees", async () => {
    const profile = inputs.smallProfile();
    let page = await compare([profile, profile.replace("1 100 50 0", "1 1745 50 0")], "-m", "Ir", "--top", "0");
    assert.match(await textOf(page, "#summary .card"), /In total, Instructions: \+10\.0% worse.*\+1,645 instruction/s);
    await page.locator("#pairs input").fill("main");
    assert.match(await textOf(page, "#pairs tfoot"), /Total of 1 row\s+\+1,645%\s+\+1,645 instruction/);
    await page.locator("#pairs tbody th button").first().click();
    assert.match(await textOf(page, "dialog"), /main.*\+1,645/s);
    const counts = inputs.ivyBridgeSeries(1, () => ({}));
    page = await compare([counts, counts], "-c", "ivybridge");
    assert.deepEqual(await textsOf(page, "#tree figcaption"), ["Old", "New"]);
  });
});

describe("the keyboard and the history", () => {
  test("few presses of Tab cross a page, and arrows move in a table", async () => {
    const page = await openInput(inputs.seriesWithPhases(), "-c", "ivybridge");
    const stops = await page.evaluate(() => {
      const all = [...document.querySelectorAll("a, button, input, select, summary, [tabindex]")];
      return all.filter((each) => each.tabIndex >= 0 && each.checkVisibility()).length;
    });
    assert.ok(stops < 45, `${stops} tab stops`);
    await page.locator("#rows .sort").first().focus();
    for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
    assert.match(await textOf(page, "dialog"), /Instructions per cycle.*time=0\.5/s);
  });

  test("the focus follows a link, and Back restores the view", async () => {
    const page = await openInput(inputs.seriesOfCPUs(2, 30), "-m", "ipc");
    await page.locator("nav a", { hasText: "Rows" }).click();
    assert.equal(await focusedText(page), "Rows");
    await page.locator("#rows input").pressSequentially("CPU1");
    await page.locator("#rows tbody td button").first().click();
    assert.equal(await focusedText(page), "Instructions per cycle");
    await page.goBack();
    assert.equal(await page.locator("dialog[open]").count(), 0);
    assert.equal(await focusedText(page), "0.600");
    assert.equal(await textOf(page, "#rows .status"), "30 of 60 rows");
    await page.goBack();
    assert.equal(await page.locator("#rows input").inputValue(), "");
    await page.goBack();
    await page.waitForFunction(() => scrollY === 0);
  });
});

describe("hostile text", () => {
  const names = ["</script><img src=x onerror=alert(1)>", "<!--<script>", "{{script}}", "__proto__", "\"'><b>&amp;"];

  test("names stay text in every view", async () => {
    const calls = names.map((name) => `cfn=${name}\ncalls=1 1\n1 10\n`).join("");
    const profile = `events: Ir\nfn=main\n1 1\n${calls}${names.map((name) => `fn=${name}\n1 10\n`).join("")}`;
    const page = await harness.open(harness.write("eval", harness.file("<i>&.out", profile)));
    assert.equal(await page.title(), "<i>&.out");
    assert.deepEqual(await textsOf(page, "#rows tbody th"), [...names, "main"]);
    assert.deepEqual((await textsOf(page, "button.frame")).slice(2), names);
    await page.locator("#rows tbody th button").first().click();
    assert.equal(await textOf(page, "dialog dd"), names[0]);
    assert.equal(await page.locator("img, h1 i, tbody b").count(), 0);
  });

  test("so does the text of a catalog, and any address is harmless", async () => {
    const text = JSON.stringify(names[0]);
    const definition = `[metric.m]\nexpr = "cycles"\ntitle = ${text}\ndescription = ${text}\n`;
    const catalog = harness.file(
      "own.toml",
      `format = 1\nversion = "1.0.0"\nname = "own"\nextends = "generic"\n${definition}`,
    );
    const { path } = pageOf(inputs.seriesOfCPUs(9, 3), "-c", catalog, "-m", "m");
    const page = await harness.open({ path });
    await page.goto(`file://${path}#metric=m&of=__proto__.0&from=x&to=1e999&rows.sort=constructor&heat=%3Cb%3E&at=%22`);
    assert.equal(await textOf(page, "dialog h2"), names[0]);
    assert.equal(await page.locator("img").count(), 0);
  });
});
