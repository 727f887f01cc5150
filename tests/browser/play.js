// Whole games by clicking, and all that happens at the board.

import assert from "node:assert/strict";
import { withGui } from "./fixture.js";
import { PHONE, engine } from "./support.js";

const TWO_PEOPLE = { opponent: "person" };

/** The moves of the engine against itself, which repeat exactly. */
function selfPlay(game) {
  const printed = engine(`newgame ${game}\n${"play depth 3\n".repeat(400)}history\n`);
  return printed.trim().split("\n").at(-1).split(" ").slice(1);
}

async function checkResult(tab, game, names) {
  const status = engine(`newgame ${game}\nmoves ${(await tab.moves()).join(" ")}\n`).trim().split("\n").at(-1);
  const result = status.match(/result (\w+)/)[1];
  await tab.shows("#status", { p1win: names[0], p2win: names[1], draw: "A draw" }[result] ?? status);
}

withGui("a first visit asks for a game, and Gomoku is played to its end against the engine", "", async (gui) => {
  const tab = await gui.open();
  await tab.newGame({ kind: "gomoku", size: "9", level: "4", side: "1" });
  for (let plies = 1; ; plies += 2) {
    await tab.played(plies);
    if (await tab.page.isVisible("#again")) break;
    await tab.click(await tab.page.locator(".point.open").first().getAttribute("data-point"));
  }
  await checkResult(tab, "gomoku size 9", ["Tristone wins", "You win!"]);
  await tab.has("#stage .row-of-five", 1);
});

withGui("Reversi is played to its end against the engine, by touch on a phone", "reversi", async (gui) => {
  const tab = await gui.open(PHONE);
  const tap = (x, y) => tab.page.touchscreen.tap(x, y);
  await tab.has("#stage .legal", 4);
  await tab.click("a1", tap);
  await tab.shows("#advice", "must flip");
  for (;;) {
    const next = await (await tab.page.waitForSelector(".point.open, #again")).getAttribute("data-point");
    if (!next) break;
    await tab.changing(() => tab.click(next, tap));
  }
  await checkResult(tab, "reversi", ["You win!", "Tristone wins"]);
  await tab.shows("#news", "discs to");
});

withGui("two named people play Cheng San Qi to its end, and are told what happens", "chengsan", async (gui) => {
  const tab = await gui.open();
  await tab.newGame({ ...TWO_PEOPLE, name0: "Ann", name1: "小明" });
  await tab.has(".pile svg", 24);
  await tab.click("c3 b4 e3 f6 d3");
  await tab.shows("#status", "A mill!");
  await tab.has("#stage .target", 2);
  await tab.has("#stage .mill.fresh", 1);
  await tab.click("b4");
  await tab.shows("#news", "Ann made a mill and took b4");
  await tab.stands("b4:marker c3:x d3:x e3:x f6:o");
  await tab.click("b4");
  await tab.shows("#advice", "A marker blocks");

  const opening = "c3 b4 e3 f6 d3xb4";
  const rest = selfPlay(`chengsan\nmoves ${opening}`).slice(5);
  await tab.click(rest.slice(0, 19).join(" "));
  await tab.shows("#news", "the markers leave");
  await tab.shows("#news", "小明 placed last and slides first");
  assert.doesNotMatch(await tab.pieces(), /marker/);
  const [from, to, ...takes] = rest[19].match(/[a-g]\d/g);
  await tab.page.mouse.move(...(await tab.place(from)));
  await tab.page.mouse.down();
  await tab.page.mouse.move(...(await tab.place(to)));
  await tab.page.mouse.up();
  await tab.click([...takes, ...rest.slice(20)].join(" "));
  await tab.played(5 + rest.length);
  assert.equal((await tab.moves()).join(" "), `${opening} ${rest.join(" ")}`);
  await checkResult(tab, "chengsan", ["Ann wins", "小明 wins"]);
});

withGui("the table rule keeps a capture, and without it the capture is taken back", "chengsan rule morris", async (gui) => {
  const tab = await gui.open();
  for (const strict of [true, false]) {
    await tab.newGame({ ...TWO_PEOPLE, strict });
    await tab.click("c3 b4 e3 f6 d3xb4");
    await tab.stands("c3:x d3:x e3:x f6:o");
    await tab.press("#takeback");
    if (strict) await tab.shows("#advice", "table rule");
    await tab.played(strict ? 5 : 4);
  }
});

withGui("a pass is played and explained, and flips are marked", "reversi", async (gui) => {
  const tab = await gui.open();
  await tab.newGame(TWO_PEOPLE);
  await tab.click("d3 c3 b3 b2 f5 a3 a1 c1");
  await tab.shows("#news", "Black had no move, and passed");
  await tab.has("#stage .flipped", 1);
  await tab.press("#takeback");
  await tab.played(7);
});

withGui("Renju shows its forbidden points, and the keyboard plays", "gomoku rule renju", async (gui) => {
  const tab = await gui.open();
  await tab.newGame(TWO_PEOPLE);
  await tab.page.focus(".point[tabindex='0']");
  for (const key of ["Enter", "ArrowUp", "ArrowLeft", "Space"]) await tab.page.keyboard.press(key);
  await tab.stands("g9:o h8:x");
  await tab.click("i8 a2 j9 a3 j10 a4");
  await tab.has("#stage .forbidden", 1);
  await tab.click("j8");
  await tab.shows("#advice", "two open threes");
  await tab.played(8);
});

withGui("under Caro a five that is blocked at both ends wins nothing", "gomoku", async (gui) => {
  const tab = await gui.open();
  await tab.newGame({ rule: "caro", ...TWO_PEOPLE });
  await tab.click("c8 b8 d8 h8 e8 a1 f8 a2 g8");
  await tab.played(9);
  await tab.shows("#status", "White to move");
});

withGui("a hint, looking back, a takeback and resigning", "gomoku", async (gui) => {
  const tab = await gui.open();
  await tab.click("h8");
  await tab.played(2);
  await tab.press("#hint");
  await tab.shows("#advice", /Try \w+\./);
  await tab.click(await tab.page.locator("#suggestions g").getAttribute("data-at"));
  await tab.played(4);
  await tab.page.keyboard.press("Home");
  await tab.stands("");
  await tab.click("a1");
  await tab.press("#forward");
  await tab.stands("h8:x");
  await tab.press("#return");
  await tab.press("#takeback");
  await tab.played(2);
  await tab.press("#resign");
  await tab.press("#confirm");
  await tab.shows("#status", "Tristone wins");
  assert.match(await tab.download("sgf"), /RE\[W\+R/);
});

withGui("a clock gains its increment, and loses the game when it runs out", "gomoku", async (gui) => {
  const tab = await gui.newTab();
  await tab.page.clock.install();
  await tab.page.goto(gui.address);
  await tab.newGame({ ...TWO_PEOPLE, clock: "45+30" });
  await tab.click("h8 i9");
  await tab.shows("#clock-1", /^45:[0-3]/);
  await tab.newGame({ clock: "1+0" });
  await tab.click("h8");
  await tab.played(1);
  await tab.page.clock.fastForward(61_000);
  await tab.shows("#news", "White ran out of time");
  await tab.shows("#clock-0", "1:00");
});

withGui("two people go through Soosyrv-8, and the colours change hands", "gomoku rule renju opening soosyrv8", async (gui) => {
  const tab = await gui.open();
  await tab.newGame({ ...TWO_PEOPLE, name0: "Ann", name1: "Bo" });
  await tab.has("#stage .legal", 1);
  await tab.click("h8 h9 j10");
  await tab.press("text=Swap: take Black");
  await tab.shows(".player:has-text('Bo')", "Black");
  await tab.click("g7");
  await tab.press("[id='choose-declare=2']");
  await tab.press("text=Stay with Black");
  await tab.shows("#news", "2 more");
  await tab.click("i8 g9");
  await tab.has("#stage .offer", 2);
  await tab.shows("#status", "Ann to move");
  await tab.click("g9 a1");
  await tab.stands("a1:o g7:o g9:x h8:x h9:o j10:x");
  await tab.shows("#status", "Bo to move");
  assert.match(await tab.download("tristone"), /h8 h9 j10 swap g7 declare=2 stay i8 g9 g9 a1/);
});

withGui("the engine plays its part of Swap2 and of Taraguchi-10", "gomoku", async (gui) => {
  const tab = await gui.open();
  for (const opening of ["swap2", "taraguchi10"]) {
    await tab.newGame({ opening, side: "1", level: "1" });
    await tab.shows("#news", "The opening");
    while ((await tab.page.textContent("#news")).match(/The opening|Offer|Pick/)) {
      const next = await tab.page.$("#choose-stay, .point.open");
      await tab.changing(() => next.click());
      await tab.shows("#status", "Your move");
    }
    const stones = (await tab.pieces()).split(" ");
    const own = stones.length % 2 ? "White" : "Black";
    assert.ok(stones.length >= 3);
    await tab.shows(".player:has-text('You')", own);
  }
});
