// A running `tristone gui`, and pages on it in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

/** Only a hang takes this long. */
const PATIENCE_MS = 60_000;
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

// A copy, run from an empty folder, shows that the program needs no file of the checkout.
const home = mkdtempSync(join(tmpdir(), "tristone-gui-"));
export const TRISTONE = join(home, "tristone");
copyFileSync(process.env.TRISTONE ?? new URL("../../target/debug/tristone", import.meta.url), TRISTONE);
process.on("exit", () => rmSync(home, { recursive: true }));

export const newFolder = () => mkdtempSync(join(home, "test-"));

export const launchBrowser = () =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim() });

export class Gui {
  folder = newFolder();
  contexts = [];
  errors = [];

  constructor(browser) {
    this.browser = browser;
  }

  async start(...words) {
    const flags = ["--no-open", "--threads", "1", "--tables", "", "--games", join(this.folder, "games")];
    this.process = spawn(TRISTONE, ["gui", ...words, ...flags], { cwd: this.folder, stdio: ["ignore", "pipe", "ignore"] });
    [this.address] = await once(createInterface(this.process.stdout), "line");
    return this;
  }

  async stop() {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  /** The ids of its engine processes, oldest first. */
  engines() {
    const listed = spawnSync("ps", ["-o", "pid=", "--sort", "start_time", "--ppid", String(this.process.pid)]);
    return listed.stdout.toString().split("\n").filter(Boolean).map(Number);
  }

  /** Waits until a kept game has this text. */
  keeps(text) {
    return until(async () => {
      const games = await (await fetch(`${this.address}games`)).json();
      return games.some(({ id }) => readFileSync(join(this.folder, "games", `gui-${id}.json`), "utf8").includes(text));
    });
  }

  async newTab(options = {}) {
    const context = await this.browser.newContext({ locale: "en-GB", reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    this.contexts.push(context);
    const page = await context.newPage();
    page.on("pageerror", (error) => this.errors.push(error.stack));
    page.on("console", (it) => it.text().includes("Content Security Policy") && this.errors.push(it.text()));
    return new Tab(page);
  }

  async open(options) {
    const tab = await this.newTab(options);
    await tab.page.goto(this.address);
    await tab.ready();
    return tab;
  }

  async close() {
    for (const context of this.contexts) await context.close();
    await this.stop();
    assert.deepEqual(this.errors, []);
  }
}

export class Tab {
  constructor(page) {
    this.page = page;
  }

  ready() {
    return this.page.waitForFunction(() => performance.getEntriesByName("ready").length);
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** Waits until an element holds this text. */
  async shows(selector, text) {
    try {
      await this.page.locator(selector).filter({ hasText: text }).first().waitFor();
    } catch {
      assert.fail(`${selector} never showed ${text}: ${await this.page.locator(selector).allTextContents()}`);
    }
  }

  /** Waits until so many elements match. */
  async has(selector, count) {
    await until(async () => (await this.page.locator(selector).count()) === count, `${count} of ${selector}`);
  }

  async press(selector) {
    await this.page.click(selector);
  }

  /** Clicks each point of some moves, as in `h8 d6-d5xb4`. */
  async click(moves, pointer = (x, y) => this.page.mouse.click(x, y)) {
    for (const point of moves.match(/[a-w]\d+/g)) await pointer(...(await this.place(point)));
  }

  place(point) {
    return this.page.evaluate((point) => {
      const target = document.querySelector(`[data-point=${point}]`);
      target.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = target.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    }, point);
  }

  moves() {
    return this.page.locator("#moves button[data-number]").allTextContents();
  }

  played(count) {
    return this.has("#moves button[data-number]", count);
  }

  /** Such as `h8:x i9:o`. */
  pieces() {
    return this.page.evaluate(() => {
      const pieces = [...document.querySelectorAll("#pieces use:not(.leaving, .offer)")];
      return pieces.map((it) => `${it.parentNode.dataset.at}:${it.href.baseVal.split("-").at(-1)}`).sort().join(" ");
    });
  }

  stands(pieces) {
    return until(async () => (await this.pieces()) === pieces, pieces);
  }

  /** Fills in the dialog of a new game, in the order given. */
  async newGame(fields, opener = "#new") {
    if (!(await this.page.isVisible("#new-dialog"))) await this.press(opener);
    for (const [name, value] of Object.entries(fields)) {
      const field = `#new-form [name=${name}]`;
      if (name === "kind" || name === "opponent") await this.press(`label:has([name=${name}][value=${value}])`);
      else if (name === "strict") await this.page.setChecked(field, value);
      else if (name === "level" || name.startsWith("name")) await this.page.fill(field, value);
      else await this.page.selectOption(field, value);
    }
    await this.changing(() => this.press("#start"));
  }

  async paste(text) {
    await this.press("#open");
    await this.page.fill("#pasted", text);
    await this.press("#open-pasted");
    await this.page.waitForSelector("#open-dialog", { state: "hidden" });
  }

  /** Does something, and waits until the page has been drawn again. */
  async changing(action) {
    await this.page.evaluate(() => (document.querySelector(".player").dataset.old = "yes"));
    await action();
    await this.page.waitForSelector(".player[data-old]", { state: "detached" });
  }

  async download(format) {
    await this.press("#download");
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(`#download-dialog[open] [download$=".${format}"]`)]);
    return readFileSync(await download.path(), "utf8");
  }
}

export async function until(condition, wanted = condition) {
  for (const deadline = Date.now() + PATIENCE_MS; !(await condition()); await sleep(25)) {
    assert.ok(Date.now() < deadline, `never came true: ${wanted}`);
  }
}

/** What the engine itself prints for a script. */
export const engine = (script) => execFileSync(TRISTONE, ["--threads", "1", "--tables", ""], { input: script }).toString();
