// The dialog that starts a game, or plays on from a position of a study.

import { button, byId, dialog, fill, make } from "./dom.js";
import { checked, pairs, referee } from "./engine.js";
import { Game, KINDS, colourName } from "./game.js";
import { report } from "./notices.js";
import { prefer, preferences } from "./preferences.js";
import { GameRecord, readRecord, writeRecord } from "./record.js";
import { cover } from "./rules.js";
import { t } from "./words.js";

/** @import { Terms } from "./game.js" */
/** @import { Session } from "./session.js" */

/** @type {Record<string, string[]>} */
const RULES = { gomoku: ["freestyle", "standard", "renju", "caro", "caro6"], reversi: [], chengsan: ["twelve", "nine", "morris"] };
const OPENINGS = ["none", "swap2", "soosyrv8", "taraguchi10"];
const SIZES = Array.from({ length: 18 }, (_, index) => 5 + index);
/** These openings need a centre point, and room around it. */
const CENTRED_OPENINGS = { names: ["soosyrv8", "taraguchi10"], leastSize: 9 };
/** Minutes each, and seconds added for each move. */
const CLOCKS = [[1, 0], [3, 2], [5, 3], [10, 5], [20, 10], [45, 30]];
const LEVEL_WORDS = ["blocker", "beginner", "easy", "easy", "club", "club", "club", "strong", "strong", "strong", "full"];
const DEFAULTS = { kind: "gomoku", size: "15", opening: "none", opponent: "engine", level: "2", side: "0", clock: "" };

const form = byId("new-form", HTMLFormElement);
/** @param {string} name */
const field = (name) => /** @type {HTMLSelectElement & HTMLInputElement} */ (form.elements.namedItem(name));
const values = () => /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));

/**
 * @param {Record<string, string>} chosen
 * @returns {Terms}
 */
function termsOf({ opponent, side, level, strict, clock, kind }) {
  const [minutes, seconds] = (clock ?? "").split("+").map(Number);
  const own = side === "random" ? Math.round(Math.random()) : Number(side);
  return {
    engine: opponent === "engine" ? 1 - own : null,
    level: Number(level),
    isStrict: kind === "chengsan" && Boolean(strict),
    clock: clock ? { left: [0, 1].map(() => minutes * 60_000), increment: seconds * 1000 } : null,
  };
}

/**
 * @param {Terms} terms
 * @param {Record<string, string>} chosen
 */
function namesOf({ engine, level }, { name0 = "", name1 = "" }) {
  const names = [name0, name1].map((it) => it.replace(/[\p{Cc}\s]+/gu, " ").trim().toWellFormed());
  return engine === null ? names : [0, 1].map((side) => (side === engine ? `Tristone level ${level}` : names[0]));
}

/**
 * @param {string} words such as follow `newgame`
 * @param {Record<string, string>} chosen
 */
export async function newPlace(words, chosen = { ...DEFAULTS, ...preferences.newGame }) {
  // The status line spells the game as a record does.
  const [status] = checked(await referee.ask(words, ["status"]));
  const { game, rule, size, opening } = pairs(status);
  const settings = Object.entries({ rule, size, opening }).filter(([, value]) => value);
  const record = new GameRecord([game, ...settings.flat()].join(" "));
  const terms = termsOf({ ...chosen, kind: game });
  record.names = namesOf(terms, chosen);
  return { game: new Game(record, record.root, terms), node: record.root, mode: /** @type {const} */ ("play") };
}

/**
 * Shows the fields that apply, with these values.
 * @param {Record<string, string>} chosen
 * @param {boolean} playsOn
 */
function showFields(chosen, playsOn) {
  const { kind, opening, opponent } = chosen;
  const [isGomoku, isAlone] = [kind === "gomoku", opponent === "engine"];
  const needsCentre = CENTRED_OPENINGS.names.includes(opening);
  const sizes = SIZES.filter((size) => !needsCentre || (size % 2 && size >= CENTRED_OPENINGS.leastSize)).map(String);
  const sides = [0, 1].map((side) => (isGomoku && opening !== "none" ? t(`player.${side}`) : colourName(kind, "xo"[side])));
  fill(field("rule"), RULES[kind].map((it) => [it, t(`rule.${it}`)]), chosen.rule);
  fill(field("size"), sizes.map((it) => [it, `${it}×${it}`]), sizes.includes(chosen.size) ? chosen.size : DEFAULTS.size);
  fill(field("opening"), OPENINGS.map((it) => [it, t(`opening.${it}`)]), opening);
  fill(field("side"), [...sides.map((name, side) => /** @type {[string, string]} */ ([String(side), t(`side.${side}`, { name })])), ["random", t("side.random")]], chosen.side);
  fill(field("clock"), [["", t("clock.none")], ...CLOCKS.map(([m, s]) => /** @type {[string, string]} */ ([`${m}+${s}`, t(s ? "clock.added" : "clock.plain", { m, s })]))], chosen.clock);
  byId("level-words").textContent = `${chosen.level} · ${t(`level.${LEVEL_WORDS[Number(chosen.level)]}`)}`;
  sides.forEach((name, side) => (byId(`name${side}-words`).textContent = isAlone ? t("yourName") : t("nameOf", { name })));
  const applies = {
    rule: !playsOn && RULES[kind].length > 0,
    size: !playsOn && isGomoku,
    opening: !playsOn && isGomoku,
    level: isAlone,
    side: isAlone,
    name1: !isAlone,
    strict: kind === "chengsan",
  };
  for (const [name, isShown] of Object.entries(applies)) byId(`${name}-field`).hidden = !isShown;
  byId("kinds").hidden = playsOn;
}

/**
 * @param {Session} session
 * @param {boolean} playsOn whether the game starts at the position shown
 */
export async function askForGame(session, playsOn = false) {
  const { game: kind, ...settings } = session.game.settings;
  /** @type {Record<string, string>} */
  const chosen = { ...DEFAULTS, ...preferences.newGame, opening: "none", ...settings, kind };
  if (playsOn) chosen.side = String(session.turn);
  const card = async (/** @type {string} */ value) =>
    make("label", {}, make("input", { type: "radio", name: "kind", value }), await cover(value), t(`game.${value}`));
  byId("kinds").replaceChildren(...(await Promise.all(KINDS.map(card))));
  byId("new-heading").textContent = t(playsOn ? "playOn" : "newGame");
  for (const name of ["kind", "opponent", "level", "name0", "name1"]) field(name).value = chosen[name] ?? "";
  field("strict").checked = Boolean(chosen.strict);
  showFields(chosen, playsOn);
  form.onchange = field("level").oninput = () => showFields(values(), playsOn);
  form.onsubmit = () => {
    const chosen = values();
    prefer({ newGame: chosen });
    session.act(() => (playsOn ? playOn(session, chosen) : start(session, chosen)));
  };
  dialog("new-dialog").showModal();
}

/**
 * @param {Session} session
 * @param {Record<string, string>} chosen
 */
async function start(session, chosen) {
  const { kind, rule, size, opening } = chosen;
  const words = [kind, rule && `rule ${rule}`, kind === "gomoku" && `size ${size} opening ${opening}`];
  await session.visit(await newPlace(words.filter(Boolean).join(" "), chosen));
}

/**
 * The new game gets a copy of the moves so far, so the study stays as it is.
 * @param {Session} session
 * @param {Record<string, string>} chosen
 */
function playOn(session, chosen) {
  const { game: { record: study }, node } = session;
  const { record, current } = readRecord(writeRecord(study, { nodes: node.path() }));
  const terms = termsOf(chosen);
  Object.assign(record, { names: namesOf(terms, chosen), tags: [], result: "" });
  return session.visit({ game: new Game(record, current, terms), node: current, mode: "play" });
}

/** @param {Session} session */
export function startGames(session) {
  button("new").onclick = () => askForGame(session).catch(report);
  button("play-on").onclick = () => askForGame(session, true).catch(report);
  session.on("draw", () => (button("play-on").disabled = !session.position.legal.length));
}
