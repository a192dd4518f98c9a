// Usage: npm run screenshots -- FOLDER [NAME…]
// Takes pictures of each kind of page, wide and narrow, light and dark. readme.png is docs/report.png.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Harness, narrow, wide } from "./harness.js";
import * as inputs from "./inputs.js";

const [folder, ...wanted] = process.argv.slice(2);
const harness = new Harness();
const phases = () => harness.write("eval", "-c", "ivybridge", harness.file("counts.csv", inputs.seriesWithPhases()));
const pages = {
  phases,
  gaps: () => harness.write("eval", "-c", "ivybridge", harness.file("gaps.csv", inputs.seriesWithGaps())),
  cpus: () => harness.write("eval", harness.file("cpus.csv", inputs.seriesOfCPUs(64, 200))),
  profile: () => harness.write("eval", harness.file("small.callgrind", inputs.smallProfile())),
  large: () => harness.write("eval", harness.file("large.callgrind", inputs.largeProfile(2000))),
  comparison: () => {
    const [before, after] = inputs.benchmarks();
    return harness.write("diff", "-m", "cycles,cpi", harness.file("old.csv", before), harness.file("new.csv", after));
  },
};

mkdirSync(folder, { recursive: true });
await harness.start();
for (const [name, write] of Object.entries(pages).filter(([each]) => wanted.length === 0 || wanted.includes(each))) {
  const written = write();
  for (const [size, device] of Object.entries({ wide, narrow })) {
    const page = await harness.open(written, device);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(folder, `${name}-${size}-${colorScheme}.png`), fullPage: true });
    }
  }
}
const page = await harness.open(phases(), { viewport: { width: 1280, height: 1575 } });
await page.screenshot({ path: join(folder, "readme.png") });
await harness.stop();
for (const fault of harness.faults) console.error(fault);
