// The server lets nobody else in, and users' text stays text.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { request } from "node:http";
import { withGui } from "./fixture.js";
import { until } from "./support.js";

/** A request with headers that a page may not set. */
function ask(address, headers) {
  return new Promise((resolve, reject) => {
    const answer = (response) => response.toArray().then((parts) => resolve(`${response.statusCode} ${parts.join("")}`));
    request(address, { headers }, answer).on("error", reject).end();
  });
}

/** A request from the page itself. */
function askFrom(tab, method, path, body) {
  return tab.page.evaluate(
    async ([method, path, body]) => {
      const response = await fetch(path, { method, body: typeof body === "number" ? "x".repeat(body) : body });
      return `${response.status} ${await response.text()}`;
    },
    [method, path, body],
  );
}

withGui("it listens on the loopback address alone, and needs its token, Host and Origin", "gomoku", async (gui) => {
  const { origin, port, pathname } = new URL(gui.address);
  assert.match(gui.address, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  const sockets = execFileSync("ss", ["-Hltn", `sport = :${port}`]).toString().trim().split("\n");
  assert.deepEqual(sockets.map((it) => it.split(/\s+/)[3]), [`127.0.0.1:${port}`]);

  const tab = await gui.newTab();
  for (const path of ["/", "/main.js", `/${"0".repeat(32)}/`, `${pathname.slice(0, -2)}/games`]) {
    assert.equal((await tab.page.goto(origin + path)).status(), 403, path);
    await tab.shows("body", "open the whole address");
  }
  assert.match(await ask(gui.address, { Host: `example.test:${port}` }), /^403 error foreign: .* Host /);
  for (const Origin of ["http://example.test", "null", "http://127.0.0.1:1"]) {
    assert.match(await ask(gui.address, { Origin }), /^403 error foreign: .* Origin /);
  }
  assert.match(await ask(gui.address, { Origin: origin }), /^200 /);
  await gui.stop();
  await gui.start();
  assert.notEqual(new URL(gui.address).pathname, pathname);
});

withGui("the page cannot name a path, nor send too much", "gomoku", async (gui) => {
  const tab = await gui.open();
  const engine = `engines/${(await askFrom(tab, "POST", "engines")).slice(4)}`;
  for (const line of ["save game.sgf", "load game.sgf", "status\rsave game.sgf", "setoption name Tables value games"]) {
    assert.match(await askFrom(tab, "POST", engine, line), /^403 error command: the page may not send/);
  }
  assert.match(await askFrom(tab, "PUT", "games/..%2Fgame", "{}"), /^400 .*letters and digits/);
  assert.deepEqual(readdirSync(gui.folder), []);
  assert.match(await askFrom(tab, "POST", engine, 9 << 20), /^413 error too-large: .* 8 MiB/);
  await tab.page.setInputFiles("#file", { name: "big.sgf", mimeType: "text/plain", buffer: Buffer.alloc(5 << 20) });
  await tab.shows("#notices", "up to 4 MiB");
});

withGui("with too many engines a new tab says so, and starts when there is room", "gomoku", async (gui) => {
  const post = (path) => fetch(gui.address + path, { method: "POST" });
  const tab = await gui.newTab();
  const ids = await Promise.all(Array.from({ length: 16 }, async () => (await post("engines")).text()));
  const greeting = setInterval(() => ids.forEach((id) => post(`engines/${id}`).catch(() => {})), 500);
  try {
    await tab.page.goto(gui.address);
    await tab.shows("#notices", "Too many boards are open");
    await tab.has("header button:enabled", 0);
  } finally {
    clearInterval(greeting);
  }
  for (const id of ids) await fetch(`${gui.address}engines/${id}`, { method: "DELETE" });
  await tab.shows("#status", "Your move");
  await tab.has(".notice", 0);
  await tab.has("header button:disabled", 0);
});

withGui("names and comments stay text", "gomoku", async (gui) => {
  const tab = await gui.open();
  const text = '<i id="made">{name}</i>$&';
  await tab.paste(`(;GM[4]SZ[15]PB[${text}];B[hh]C[${text}\nsave game.sgf];W[ig])`);
  for (const place of ["#players", "#status", "#moves"]) await tab.shows(place, text);
  await gui.keeps("made");
  await tab.press("#open");
  await tab.shows("#shelf", text);
  await tab.has("#made", 0);
  await until(() => readdirSync(gui.folder).join() === "games");
});
