// A game in progress: the engine's moves, forced passes, hints, takebacks and resigning.

import { button, confirmed } from "./dom.js";
import { pairs, referee } from "./engine.js";
import { choiceWords } from "./narration.js";
import { report } from "./notices.js";
import { positionCommand, readMove, sideOf } from "./position.js";
import { search } from "./search.js";
import { t } from "./words.js";

/** @import { Input } from "./input.js" */
/** @import { Session } from "./session.js" */

const MOVE_TIME_MS = 1500;
const HINT_TIME_MS = 700;
/** An answer waits this long, so that people see one move before the next. */
const PAUSE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 600;
/** A pause is never more than this part of what is left on the clock. */
const PAUSE_SHARE = 0.01;
const LARGEST_SEED = 2 ** 31 - 1;

/**
 * @param {Session} session
 * @param {Input} input
 */
export function playGames(session, input) {
  session.on("arrive", () => carryOn(session));
  session.on("draw", () => {
    const { isLive, takesMoves, game } = session;
    button("hint").disabled = !(isLive && takesMoves);
    button("takeback").disabled = !game.head.parent;
    button("resign").disabled = !isLive;
  });
  button("hint").onclick = () => hint(session, input).catch(report);
  button("takeback").onclick = () => session.act(() => (input.mustTake ? input.putBack() : takeBack(session)));
  button("resign").onclick = () => resign(session);
}

/**
 * Moves for the engine, or for a person who can only pass.
 * @param {Session} session
 */
async function carryOn(session) {
  const { game: { record, terms }, node, position, signal, turn } = session;
  const mustPass = position.legal[0]?.text === "pass";
  if (!session.isLive || !(mustPass || turn === terms.engine)) return;
  const wait = Math.min(PAUSE_MS * (mustPass ? 2 : 1), (terms.clock?.left[turn] ?? Infinity) * PAUSE_SHARE);
  const pause = new Promise((resolve) => setTimeout(resolve, wait));
  const clocks = terms.clock?.left.map((ms, side) => `p${side + 1}time ${Math.floor(ms)} p${side + 1}inc ${terms.clock?.increment}`);
  const limits = [`movetime ${MOVE_TIME_MS}`, ...(clocks ?? [])].join(" ");
  // Any seed but 0 varies the play.
  const options = { level: terms.level, seed: 1 + Math.floor(Math.random() * LARGEST_SEED) };
  const move = mustPass ? "pass" : (await search(record, node, limits, signal, options))?.move;
  await pause;
  session.act(() => move && !signal.aborted && session.play(move));
}

/**
 * @param {Session} session
 * @param {Input} input
 */
async function hint(session, input) {
  input.putBack();
  session.advise(() => t("hintComing"));
  const found = await search(session.game.record, session.node, `movetime ${HINT_TIME_MS}`, session.signal);
  if (!found) return;
  const { from, to, takes } = readMove(found.move);
  const { advice } = input.stage;
  advice.clear();
  if (to) advice.put("better", to);
  if (from && to) advice.arrow(from, to);
  if (takes) advice.put("better", takes);
  const step = () => (to ? [from, to].filter(Boolean).join(" → ") : choiceWords(found.move, session));
  session.advise(() => t(takes ? "hintTaking" : "hintMove", { move: step(), point: takes ?? "" }));
}

/**
 * Goes back to before the last move that a person chose. The line stays in the record.
 * @param {Session} session
 */
async function takeBack(session) {
  const { game, game: { record, terms, head } } = session;
  if (record.result) {
    // A resignation is taken back like a move, but time that has run out is gone.
    if (terms.clock?.left.includes(0)) terms.clock = null;
    return session.visit({ node: head }, () => (record.result = ""));
  }
  const position = await positionCommand(record, head);
  /** @type {(isStrict: boolean, undo: string) => Promise<string[]>} */
  const undo = (isStrict, command) =>
    referee.ask(record.game, [`setoption name StrictUndo value ${isStrict}`, position, "status", command]);
  const [, beforeLast] = await undo(false, `undo ${head.move === "pass" ? 2 : 1}`);
  const side = terms.engine === null ? sideOf(pairs(beforeLast).turn ?? "p1") : 1 - terms.engine;
  const [now, then] = await undo(terms.isStrict, `undo p${side + 1}`);
  if (then.startsWith("error")) return session.advise(() => t(then.includes("StrictUndo") ? "not.strict" : "not.moved"));
  const ply = head.ply - Number(pairs(now).ply) + Number(pairs(then).ply);
  const node = head.path().findLast((it) => it.ply === ply) ?? head;
  return session.visit({ node }, () => (game.head = node));
}

/** @param {Session} session */
async function resign(session) {
  const { game, turn } = session;
  const loser = game.terms.engine === null ? turn : 1 - game.terms.engine;
  const question = game.terms.engine === null ? t("resignNamed", { name: game.name(loser) }) : t("resignOwn");
  if (!(await confirmed(question, t("resign")))) return;
  session.act(() => {
    if (session.game !== game || !session.isLive) return undefined;
    game.record.promote(game.head);
    game.record.result = `p${2 - loser}win resign`;
    return session.visit();
  });
}
