// Starts the page: finds the game to show, and connects the parts to the session.

import { Analysis } from "./analysis.js";
import { runClocks } from "./clock.js";
import { button, byId } from "./dom.js";
import { offerDownloads } from "./download.js";
import { referee, thinker } from "./engine.js";
import { Input } from "./input.js";
import { listMoves } from "./moves.js";
import { askForGame, newPlace, startGames } from "./new-game.js";
import { endOutage, hasOutage, placeNotices, report } from "./notices.js";
import { openGames } from "./open.js";
import { showPanel } from "./panel.js";
import { playGames } from "./play.js";
import { loadPreferences, prefer, preferences } from "./preferences.js";
import { reviewGames } from "./review.js";
import { teachRules } from "./rules.js";
import { Session } from "./session.js";
import { setUpPositions } from "./setup.js";
import { keepGames, listShelf, takeFromShelf, takeFromTab } from "./shelf.js";
import { browserLanguage, language, setLanguage } from "./words.js";

/** Well within the time after which the server ends an engine as abandoned. */
const GREETING_MS = 1500;

const root = document.documentElement;
const pause = () => new Promise((resolve) => setTimeout(resolve, GREETING_MS));

function applyLook() {
  setLanguage(preferences.language || browserLanguage());
  root.dataset.theme = preferences.theme;
}

/** The tab's own game; or the latest one, which must be unfinished if the command line names a game. */
async function findKeptPlace() {
  const named = root.dataset.game;
  const own = await takeFromTab();
  if (own) return own;
  const latest = (await listShelf()).find(({ summary }) => !named || summary.game === named);
  return latest && !(named && latest.summary.isOver) ? takeFromShelf(latest.id) : undefined;
}

async function openSession() {
  const finding = findKeptPlace().then(async (place) => place && new Session(place, await Session.look(place)));
  const [kept] = await Promise.all([finding.catch(report), loadPreferences().catch(report)]);
  applyLook();
  if (hasOutage()) return undefined;
  if (kept) return { session: kept, isFirstVisit: false };
  const place = await newPlace(root.dataset.game || "gomoku");
  return { session: new Session(place, await Session.look(place)), isFirstVisit: !root.dataset.game };
}

/** @param {Session} session */
function connect(session) {
  const input = new Input(session);
  showPanel(session, input);
  runClocks(session);
  playGames(session, input);
  reviewGames(session, new Analysis(session, input));
  setUpPositions(session, input);
  for (const part of [listMoves, startGames, openGames, offerDownloads, teachRules, keepGames]) part(session);

  button("language").onclick = () => {
    prefer({ language: language() === "en" ? "zh-Hans" : "en" });
    applyLook();
    session.emit("draw");
  };
  button("theme").onclick = () => {
    const isDark = preferences.theme ? preferences.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    prefer({ theme: isDark ? "light" : "dark" });
    applyLook();
  };
  addEventListener("keydown", ({ key }) => key === "Escape" && session.act(() => input.putBack()));
  for (const box of document.querySelectorAll("dialog")) {
    box.querySelector(".close")?.addEventListener("click", () => box.close());
    box.addEventListener("close", placeNotices);
  }
  // Until now, a click on these would have been lost.
  for (const it of document.querySelectorAll("header button")) it.removeAttribute("disabled");
}

/**
 * Notices an engine's death or the program's end, and goes on once the page can.
 * @param {Session} session
 */
async function keepInTouch(session) {
  for (;;) {
    await pause();
    if (hasOutage()) await session.act(() => session.visit());
    else await Promise.all([referee.greet(), thinker.greet()]).catch(report);
  }
}

applyLook();
addEventListener("pagehide", () => [referee, thinker].forEach((it) => it.end()));
let opened;
while (!(opened = await openSession().catch(report))) await pause().then(endOutage);
connect(opened.session);
byId("table").hidden = false;
opened.session.announce();
if (opened.isFirstVisit) await askForGame(opened.session).catch(report);
performance.mark("ready");
keepInTouch(opened.session);
