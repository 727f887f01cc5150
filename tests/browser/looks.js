// Both languages, both themes, and a phone's width.

import assert from "node:assert/strict";
import { withGui } from "./fixture.js";
import { PHONE } from "./support.js";

withGui("the browser's language chooses the words, and the switch outlasts a restart", "chengsan", async (gui) => {
  const tab = await gui.open({ locale: "zh-CN" });
  const blanks = async (name) => {
    const words = await tab.page.evaluate(async (name) => (await import(`./${name}.js`))[name], name);
    return Object.entries(words).map(([key, it]) => [key, it.match(/\{(?!note)\w+\}/g)?.sort()]);
  };
  assert.deepEqual(await blanks("chinese"), await blanks("english"));
  await tab.shows("#title", "成三棋");
  await tab.shows("#status", "轮到你了");
  await tab.press("#rules");
  await tab.shows("#lessons", "成三吃子");
  await tab.has("#lessons .board", 6);
  assert.doesNotMatch(await tab.page.innerText("body"), /\b(?!Tristone|English)[A-Za-z]{3,}/);
  await tab.page.keyboard.press("Escape");
  await Promise.all([tab.page.waitForResponse((it) => it.request().method() === "PUT"), tab.press("#language")]);
  await tab.shows("#status", "Your move");
  await gui.stop();
  await gui.start("chengsan");
  await (await gui.open({ locale: "zh-CN" })).shows("#status", "Your move");
});

withGui("the theme follows the system, and a switch", "reversi", async (gui) => {
  const tab = await gui.open({ colorScheme: "dark" });
  const brightness = () => tab.page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  assert.ok((await brightness()) < 64);
  await tab.press("#theme");
  assert.ok((await brightness()) > 192);
});

for (const locale of ["en-GB", "zh-CN"]) {
  withGui(`every screen fits a phone in ${locale}`, "chengsan", async (gui) => {
    const tab = await gui.open({ ...PHONE, locale });
    const checkFit = async (screen) => {
      const overflowing = await tab.page.evaluate((width) => {
        const boxes = [...document.querySelectorAll("header, nav *, #stage, aside > *, dialog[open], dialog[open] :is(button, select, label, p)")];
        const isOut = (it) => it.getBoundingClientRect().right > width || it.scrollWidth > it.clientWidth + 1;
        return boxes.filter(isOut).map((it) => it.id || it.outerHTML);
      }, PHONE.viewport.width);
      assert.deepEqual(overflowing, [], screen);
    };
    await tab.newGame({ opponent: "person", name0: "W".repeat(40), clock: "5+3" });
    await tab.click("c3 b4 e3 f6 d3xb4");
    await tab.played(5);
    await checkFit("play");
    assert.ok((await tab.page.locator("#stage").boundingBox()).width > 0.9 * PHONE.viewport.width);
    for (const name of ["new", "open", "download", "rules"]) {
      await tab.press(`#${name}`);
      await tab.page.waitForSelector(`#${name}-dialog`);
      await checkFit(name);
      await tab.press(`#${name}-dialog .close`);
    }
    await tab.press("#mode-study");
    await tab.shows("#lines b", /./);
    await checkFit("study");
    await tab.changing(() => tab.press("#set-up"));
    await checkFit("set-up");
  });
}
