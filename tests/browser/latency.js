// A benchmark: how soon the page is ready, and how soon a click shows, with and without an analysis.
// TRISTONE=target/release/tristone node tests/browser/latency.js

import { Gui, launchBrowser } from "./support.js";

const LOADS = 10;
const POINTS = [..."bdfhjln"].flatMap((column) => [2, 5, 8, 11].map((row) => `${column}${row + (column.charCodeAt(0) % 3)}`));

function print(what, times) {
  times.sort((a, b) => a - b);
  console.log(`${what}: median ${times[times.length >> 1].toFixed(0)} ms, worst ${times.at(-1).toFixed(0)} ms, of ${times.length}`);
}

/** From the click until just after the first frame that has the stone, and the first that has the whole position. */
function watchClick([point, plies]) {
  window.measured = new Promise((resolve) => {
    const painted = (start, isShown) =>
      new Promise((done) => {
        const look = () => (isShown() ? setTimeout(() => done(performance.now() - start)) : requestAnimationFrame(look));
        requestAnimationFrame(look);
      });
    const hasStone = () => document.querySelector(`#pieces [data-at=${point}]`);
    const hasMove = () => document.querySelector(`#moves [data-number="${plies}"]`);
    const measure = ({ timeStamp }) => resolve(Promise.all([hasStone, hasMove].map((it) => painted(timeStamp, it))));
    addEventListener("click", measure, { once: true });
  });
}

const browser = await launchBrowser();
for (const mode of ["play", "study"]) {
  const gui = await new Gui(browser).start("gomoku");
  const tab = await gui.open({ reducedMotion: "no-preference" });
  await tab.newGame({ opponent: "person" });
  await tab.changing(() => tab.press(`#mode-${mode}`));
  const clicks = [];
  for (const [index, point] of POINTS.entries()) {
    await tab.page.waitForTimeout(400);
    await tab.page.evaluate(watchClick, [point, index + 1]);
    await tab.click(point);
    clicks.push(await tab.page.evaluate(() => window.measured));
  }
  // The first tab goes on with its analysis while a second loads.
  const [second, loads] = [await gui.open(), []];
  while (loads.length < LOADS) {
    await second.reload();
    loads.push(await second.page.evaluate(() => performance.getEntriesByName("ready")[0].startTime));
  }
  print(`${mode}: the stone shows`, clicks.map((it) => it[0]));
  print(`${mode}: all of the move shows`, clicks.map((it) => it[1]));
  print(`${mode}: the page is ready`, loads);
  await gui.close();
}
await browser.close();
