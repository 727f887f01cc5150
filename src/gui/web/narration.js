// The state of the game, and what has just happened, in words.

import { colourOf } from "./game.js";
import { commaList, readMove, sideOf } from "./position.js";
import { t } from "./words.js";

/** @import { Game } from "./game.js" */
/** @import { Input } from "./input.js" */
/** @import { Pairs, Ply } from "./position.js" */
/** @import { Session } from "./session.js" */

/** The fifth stones that Taraguchi's `ten` promises. */
const TEN = 10;

/**
 * A move as the list shows it.
 * @param {string} move
 */
export function moveWords(move) {
  const [word, n] = move.split("=");
  return readMove(move).to ? move : t(`move.${word}`, { n });
}

/**
 * The words on the button for a pass or a decision.
 * @param {string} move
 * @param {Session} session
 */
export function choiceWords(move, { game, position, turn }) {
  const [word, n] = move.split("=");
  const colour = game.colourName(colourOf(position.status, word === "swap" ? 1 - turn : turn));
  return t(`choice.${word}`, { n, colour });
}

/**
 * A headline, and a line on what to do or on why the game ended.
 * @param {Session} session
 * @param {Input} input
 */
export function state(session, input) {
  const { game, position, turn, ending, mode, node } = session;
  const name = game.name(turn);
  if (ending) return result(session, ending[0], ending[1]);
  if (mode === "play" && node !== game.head) return [t("lookingBack", { n: node.ply }), ""];
  if (mode === "play" && turn === game.terms.engine) return [t("thinking"), ""];
  if (input.mustTake) return [t("mill"), t("do.take")];
  const headline = mode === "play" && game.terms.engine !== null ? t("yourMove") : t("toMoveNow", { name });
  if (position.status.step) return [headline, openingTask(session)];
  if (position.legal[0]?.text === "pass") return [t("mustPass", { name }), ""];
  if (mode === "study" || !position.status.phase) return [headline, ""];
  return [headline, t(position.status.phase === "placing" ? "do.place" : input.draft.from ? "do.slideTo" : "do.slide")];
}

/** @param {Session} session */
function openingTask({ game, position: { status, colour }, node }) {
  const declared = node.path().findLast((it) => it.move.startsWith("declare="));
  const n = Number(declared?.move.split("=")[1] ?? TEN) - commaList(status.offers).length;
  return t(`step.${status.step}`, { colour: game.colourName(colour), n });
}

/**
 * @param {Session} session
 * @param {string} word such as `p1win`
 * @param {string} reason
 */
function result({ game, position, mode }, word, reason = "") {
  const winner = sideOf(word);
  const [most, fewest] = (position.status.discs ?? "").split("-").map(Number).sort((a, b) => b - a);
  const why = t(`reason.${reason}`, { loser: game.name(1 - winner), most, fewest });
  if (word === "draw") return [t("draw"), why];
  const hasBeatenEngine = mode === "play" && game.terms.engine === 1 - winner;
  return [hasBeatenEngine ? t("youWin") : t("wins", { name: game.name(winner) }), why];
}

/**
 * What has happened since a person last moved, that move included.
 * @param {Session} session
 */
export function news({ game, position: { recent }, mode }) {
  /** @param {Ply} ply */
  const isOwn = (ply) => ply.move !== "pass" && (mode !== "play" || sideOf(ply.before.turn) !== game.terms.engine);
  return recent.slice(Math.max(recent.findLastIndex(isOwn), 0)).flatMap((ply) => tell(ply, game));
}

/**
 * @param {Ply} ply
 * @param {Game} game
 */
function tell({ move, before, after, changes }, game) {
  const mover = sideOf(before.turn);
  const [word, n] = move.split("=");
  const hasEndedPlacing = before.phase !== after.phase && after.result === "none";
  const keys = [
    !readMove(move).to && word,
    changes.mills && (changes.taken ? "takes" : "takesNothing"),
    changes.marked && "marks",
    hasEndedPlacing && (changes.cleared ? "markersLeave" : "placingEnds"),
    hasEndedPlacing && before.turn === after.turn && "twice",
  ];
  const values = { name: game.name(mover), point: changes.taken, n, colour: game.colourName(colourOf(after, mover)) };
  return keys.flatMap((key) => (key ? t(`news.${key}`, values) : []));
}

/**
 * A side's discs or pieces.
 * @param {Pairs} status
 * @param {number} side
 */
export function tally({ discs, hand, pieces, phase }, side) {
  /** @param {string} both */
  const own = (both) => both.split("-")[side];
  if (discs) return t("tally.discs", { n: own(discs) });
  if (phase === "placing") return t("tally.hand", { n: own(hand) });
  return pieces ? t("tally.pieces", { n: own(pieces) }) : "";
}
