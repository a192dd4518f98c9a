// Builds metricc, has it write pages, and opens them in Chromium. METRICC may name a program that is built already.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

const quietFlags = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const wide = { viewport: { width: 1280, height: 800 } };
export const narrow = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

export class Harness {
  folder = mkdtempSync(join(tmpdir(), "metricc-page-"));
  program = process.env.METRICC ?? join(this.folder, "metricc");
  pages = 0;
  /** What a page must never do: throw, break its policy, open a dialog box, or ask for another file. */
  faults = [];

  async start() {
    if (!process.env.METRICC) execFileSync("go", ["build", "-o", this.program, "example.com/metricc.git/cmd/metricc"]);
    const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    this.browser = await chromium.launch({ executablePath, args: quietFlags });
  }

  async stop() {
    await this.browser?.close();
    rmSync(this.folder, { recursive: true });
  }

  /** Writes an input, and returns its name. */
  file(name, content) {
    writeFileSync(join(this.folder, name), content);
    return name;
  }

  run(...args) {
    return spawnSync(this.program, args, { cwd: this.folder, encoding: "utf8", maxBuffer: 1 << 30 });
  }

  /** Runs metricc, and returns {path, stderr} for the page that it wrote. */
  write(verb, ...args) {
    const path = join(this.folder, `page${this.pages++}.html`);
    const { status, stderr } = this.run(verb, "-o", path, ...args);
    if (status !== 0 && status !== 1) throw new Error(`metricc ${verb} ${args.join(" ")}: ${stderr}`);
    return { path, stderr };
  }

  /** Opens an empty tab in place of the last one. */
  async newTab(device = wide) {
    await this.context?.close();
    this.context = await this.browser.newContext(device);
    return this.context.newPage();
  }

  /** Opens a page in a new tab, and watches it for faults. */
  async open({ path }, device = wide) {
    const page = await this.newTab(device);
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
    page.on("dialog", (dialog) => this.faults.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url().includes(path) || this.faults.push(request.url()));
    await page.goto(`file://${path}`);
    return page;
  }
}
