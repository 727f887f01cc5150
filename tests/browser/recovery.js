// Nothing is lost: reloads, restarts, dead engines and several tabs.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withGui } from "./fixture.js";
import { until } from "./support.js";

withGui("a game survives a reload, and a restart of the program", "reversi", async (gui) => {
  const tab = await gui.open();
  await tab.newGame({ name0: "Ann", level: "3", clock: "20+10" });
  await tab.click("f5");
  await tab.played(2);
  const [pieces, moves] = [await tab.pieces(), await tab.moves()];
  await tab.reload();
  assert.equal(await tab.pieces(), pieces);
  await gui.keeps(`moves ${moves[1]}`);
  await gui.stop();
  await tab.shows("#notices", "Tristone is not running");

  await gui.start();
  const again = await gui.open();
  assert.equal(await again.pieces(), pieces);
  await again.shows("#players", /Ann.*Level 3.*20:\d\d/);
  await again.page.locator(".point.open").first().click();
  await again.played(4);
  await again.newGame({ kind: "gomoku" });
  await again.press("#open");
  await again.press("#shelf >> text=Reversi · Ann");
  await again.played(4);
});

withGui("the page says that its engines have died, and goes on", "gomoku", async (gui) => {
  const tab = await gui.open();
  await tab.paste("h8 i9");
  await tab.has("#suggestions .score", 3);
  for (const id of gui.engines()) process.kill(id, "SIGKILL");
  await tab.shows("#notices", "The engine stopped and was started again");
  await tab.click("a1");
  await tab.played(3);
  await tab.has("#suggestions .score", 3);
});

withGui("two tabs go their own ways with one game, and both ways are kept", "gomoku", async (gui) => {
  const first = await gui.open();
  await first.newGame({ opponent: "person" });
  await first.click("h8");
  await gui.keeps("moves h8");
  const second = await gui.open();
  await second.click("a1");
  await gui.keeps("moves a1");
  await first.reload();
  await first.click("o15");
  await gui.keeps("moves o15");
  await gui.keeps("moves a1");
  await second.reload();
  assert.deepEqual([await first.pieces(), await second.pieces()], ["h8:x o15:o", "a1:o h8:x"]);
});

withGui("a closed tab's search ends, even if the tab could not say goodbye", "gomoku", async (gui) => {
  for (const saysGoodbye of [true, false]) {
    const tab = await gui.open();
    await tab.press("#mode-study");
    await tab.has("#suggestions .score", 3);
    assert.equal(gui.engines().length, 2);
    if (!saysGoodbye) await tab.page.context().setOffline(true);
    await tab.page.close();
    await until(() => gui.engines().length === 0);
  }
});

withGui("a game kept in version 1 opens whole, and a damaged file beside it does no harm", "", async (gui) => {
  const folder = join(gui.folder, "games");
  mkdirSync(folder);
  copyFileSync(new URL("../fixtures/gui-version1.json", import.meta.url), join(folder, "gui-version1.json"));
  for (const name of ["gui-damaged.json", "gui-preferences.json"]) writeFileSync(join(folder, name), '{"summ');
  const tab = await gui.open();
  await tab.stands("b4:marker c3:x d3:x e3:x f6:o g1:o");
  await tab.shows("#players", /小明.*Level 4.*9:30/);
  await tab.press("#takeback");
  await tab.shows("#advice", "table rule");
  await tab.press("#mode-study");
  await tab.shows("#moves", "f6??Too slow.");
});

withGui("a game that cannot be kept says so", "gomoku", async (gui) => {
  const tab = await gui.open();
  writeFileSync(join(gui.folder, "games"), "a file, where the folder should be");
  await tab.click("h8");
  await tab.shows("#notices", "could not be saved");
  await tab.played(2);
});
