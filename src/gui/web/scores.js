// Scores as chances and in words. The scales are those of `tristone analyze`.

import { t } from "./words.js";

/** @import { Line } from "./search.js" */

const UNITS_PER_DISC = 100;
/** The lead that wins about three games in four. */
const CLEAR_LEAD = 200;
const CLEAR_LEAD_IN_DISCS = 6;

/** @param {Line} line */
export const discs = (line) => line.score / UNITS_PER_DISC;

/**
 * The mover's prospects, from 0 for a sure loss to 1 for a sure win.
 * @param {Line} line
 * @param {string} kind of game
 */
export function chances(line, kind) {
  if (line.proven) return ["loss", "draw", "win"].indexOf(line.proven) / 2;
  return 1 / (1 + Math.exp(kind === "reversi" ? -discs(line) / CLEAR_LEAD_IN_DISCS : -line.score / CLEAR_LEAD));
}

/**
 * A few letters, which fit on a point of the board.
 * @param {Line} line
 * @param {string} kind
 */
export function brief(line, kind) {
  if (kind === "reversi") {
    const margin = Math.abs(discs(line)).toFixed(line.isExact ? 0 : 1);
    return Number(margin) ? (line.score > 0 ? "+" : "−") + margin : "0";
  }
  if (line.proven) return t(`brief.${line.proven}`) + (line.isMate ? Math.abs(line.score) : "");
  return `${Math.min(Math.max(Math.round(100 * chances(line, kind)), 1), 99)}%`;
}

/**
 * @param {Line} line
 * @param {string} kind
 * @param {string} mover
 * @param {string} other
 */
export function verdict(line, kind, mover, other) {
  const odds = chances(line, kind);
  const name = odds >= 0.5 ? mover : other;
  if (line.proven === "draw") return t("verdict.draw");
  if (line.isMate) return t(Math.abs(line.score) === 1 ? "verdict.now" : "verdict.mate", { name, n: Math.abs(line.score) });
  if (line.isExact) return t("verdict.margin", { name, n: Math.abs(discs(line)) });
  if (line.proven) return t("verdict.win", { name });
  const lead = Math.abs(odds - 0.5);
  return t(lead < 0.08 ? "verdict.even" : lead < 0.3 ? "verdict.ahead" : "verdict.farAhead", { name });
}
