// Analysis, variations, reviews, set-up positions, and files in and out.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { withGui } from "./fixture.js";
import { TRISTONE, engine } from "./support.js";

const fixture = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

/** A study with no search running beside it. */
async function quietStudy(gui) {
  const tab = await gui.open();
  await tab.press("#mode-study");
  await tab.page.uncheck("#analyse");
  return tab;
}

withGui("the analysis scores several moves on the board, and words a proof", "gomoku", async (gui) => {
  const tab = await gui.open();
  await tab.paste("h8 i9");
  await tab.has("#suggestions .score", 3);
  await tab.shows("#suggestions text", /^\d+%$/);
  await tab.page.selectOption("#line-count", "2");
  await tab.has("#suggestions .score", 2);
  await tab.press("#lines button");
  await tab.played(3);
  await tab.paste("7/7/7/2xxx2/7/oo5/7 x");
  await tab.shows("#verdict", "Proven: Black wins within 3 moves.");
});

withGui("variations are added, commented, promoted and deleted", "gomoku", async (gui) => {
  const tab = await quietStudy(gui);
  await tab.click("h8 i9 j10");
  await tab.played(3);
  await tab.press("#moves >> text=h8");
  await tab.click("g7");
  await tab.shows("#moves .variation", "g7");
  await tab.page.fill("#comment", "Or this,\non two lines.");
  await tab.page.selectOption("#mark", "!?");
  await tab.press("#promote");
  await tab.shows("#moves .variation", "i9j10");
  assert.match(await tab.download("tristone"), /moves h8 g7\nmark !\?\ncomment "Or this,\\non two lines."\nback 1\nmoves i9 j10/);
  await tab.press("#moves >> text=i9");
  await tab.stands("h8:x i9:o");
  await tab.press("#prune");
  await tab.press("#confirm");
  await tab.played(2);
  await tab.stands("h8:x");
});

withGui("a review marks the blunder, and its graph leads to the move", "gomoku", async (gui) => {
  const tab = await quietStudy(gui);
  await tab.paste("o1 a1 o2 a2 o3 a3 o4 a4 h8 a5");
  await tab.press("#start-review");
  await tab.shows("#review-summary", /Black: mistakes \d+, blunders [1-9]/);
  const { width } = await tab.page.locator("#graph").boundingBox();
  await tab.page.click("#graph", { position: { x: width * 0.85, y: 20 } });
  await tab.shows("#advice", "h8 is a blunder: o5 was better.");
  await tab.reload();
  await tab.shows("#moves .blunder", "h8??");
  assert.match(await tab.download("pgn"), /h8 ?(\?\?|\$4)/);
});

withGui("a position is set up by hand, refused if it cannot exist, and played on", "chengsan rule nine", async (gui) => {
  const tab = await quietStudy(gui);
  await tab.press("#set-up");
  await tab.shows("#setup", "Set up a position");
  await tab.click("a7 d7 g4 b2");
  await tab.press("#brushes >> text=Sticks");
  await tab.click("a1 d1 c3");
  await tab.press("#setup-done");
  await tab.shows("#notices", "That position cannot exist.");
  for (const hand of ["#hand-x", "#hand-o"]) await tab.page.fill(hand, "0");
  await tab.press("#setup-done");
  await tab.newGame({ opponent: "engine", side: "0" }, "#play-on");
  await tab.click("g4-g7xa1");
  await tab.shows("#status", "You win!");
});

withGui("what the page does not use of a record comes back whole", "gomoku", async (gui) => {
  const tab = await quietStudy(gui);
  await tab.page.setInputFiles("#file", fixture("version-2.tristone"));
  await tab.stands("a1:x b2:o h8:x i9:o");
  await tab.shows("#players", "小明");
  const original = readFileSync(fixture("version-2.tristone"), "utf8");
  await tab.changing(() => tab.press("#mode-play"));
  assert.equal(await tab.download("tristone"), original);
});

withGui("every format opens, and each that can hold the game is offered", "gomoku", async (gui) => {
  const tab = await quietStudy(gui);
  for (const name of ["line.lib", "line.pos", "one-game.wtb", "one-game.rif", "yixin.sav", "fastgame.psq", "windows-1252.pgn"]) {
    const path = fixture(`reported/${name}`);
    const game = (await tab.download("tristone")).match(/^game (.*)/m)[1];
    await tab.changing(() => tab.page.setInputFiles("#file", path));
    const wanted = engine(`newgame ${game}\nload ${path}\nhistory\n`).match(/^history (.*)/m)[1];
    const saved = await tab.download("tristone");
    assert.match(engine(`import text ${JSON.stringify(saved)}\nhistory\n`), new RegExp(`^history ${wanted}$`, "m"), name);
  }
  for (const [moves, formats] of [["f5 d6 c3", "tristone sgf pgn ggf txt"], ["(;GM[4]SZ[15];B[hh];W[ig])", "tristone sgf pgn psq txt"]]) {
    await tab.paste(moves);
    const pieces = await tab.pieces();
    for (const format of formats.split(" ")) {
      await tab.paste(await tab.download(format));
      assert.equal(await tab.pieces(), pieces, format);
    }
    await tab.has("#formats a", 5);
  }
});

withGui("a dropped file of several games is leafed through, and the clipboard is read", "gomoku", async (gui) => {
  const tab = await quietStudy(gui);
  await tab.page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    // Longer than a line of the protocol.
    const long = "word ".repeat(300_000);
    dataTransfer.items.add(new File([`(;GM[4]SZ[15];B[hh])(;GM[4]SZ[15]C[${long}];B[aa])`], "two.sgf"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await tab.shows("#pager", "of 2");
  await tab.page.fill("#game-number", "2");
  await tab.page.keyboard.press("Tab");
  await tab.stands("a15:x");
  await tab.page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "c3 d4");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await tab.stands("c3:x d4:o");
  await tab.page.setInputFiles("#file", { name: "bad.txt", mimeType: "text/plain", buffer: Buffer.from("h8 h8 i9") });
  await tab.shows("#notices", "h8 is taken");
  assert.equal(await tab.pieces(), "c3:x d4:o");
});

withGui("the match report and the review page draw the same board", "gomoku", async (gui) => {
  const run = (words, input) => execFileSync(TRISTONE, words, { cwd: gui.folder, input, stdio: "pipe" });
  const game = "gomoku rule freestyle size 15 opening soosyrv8";
  const each = ["--engine", "name=a", "--engine", "name=b", "--each", "nodes=200"];
  run(["match", "--game", game, ...each, "--games", "2", "--out", "run.jsonl"]);
  run(["report", "run.jsonl", "--html", "report.html"]);
  const { moves } = readFileSync(join(gui.folder, "run.jsonl"), "utf8").trim().split("\n").map((it) => JSON.parse(it)).find((it) => it.id === 1);
  const record = `tristone-game 1\ngame ${game}\nmoves ${moves}\n`;
  run(["analyze", "-", "--depth", "1", "--out", "review.html"], record);

  const tab = await quietStudy(gui);
  await tab.paste(record);
  const stones = (selector) =>
    tab.page.locator(`${selector} use:is([href$="-x"], [href$="-o"])`).evaluateAll((all) =>
      all.map((it) => {
        const { e = 0, f = 0 } = it.parentNode.transform.baseVal[0]?.matrix ?? {};
        return `${it.href.baseVal} ${e + it.x.baseVal.value} ${f + it.y.baseVal.value}`;
      }).sort(),
    );
  const onBoard = await stones("#pieces");
  assert.ok(onBoard.length >= 9);
  await tab.page.goto(`file://${gui.folder}/report.html`);
  assert.deepEqual(await stones(".board > g"), onBoard);
  await tab.page.goto(`file://${gui.folder}/review.html`);
  assert.deepEqual(await stones(".frame:last-child"), onBoard);
});
