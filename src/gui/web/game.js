// A record, and who plays it under which terms.

import { pairs } from "./engine.js";
import { t } from "./words.js";

/** @import { Pairs } from "./position.js" */
/** @import { GameRecord, TreeNode } from "./record.js" */

export const KINDS = ["gomoku", "reversi", "chengsan"];

/**
 * @typedef {object} Terms
 * @property {number | null} engine the side that it plays
 * @property {number} level
 * @property {boolean} isStrict whether the table rule forbids taking back a capture
 * @property {{ left: number[], increment: number } | null} clock in milliseconds
 */

export const randomId = () => crypto.randomUUID().replaceAll("-", "").slice(0, 16);

export class Game {
  /** Its name on the shelf. */
  id = randomId();
  /** @type {string[]} The shelf's revisions that this game may replace. */
  revisions = [];

  /**
   * @param {GameRecord} record
   * @param {TreeNode} head where play has got to
   * @param {Terms} terms
   */
  constructor(record, head, terms = { engine: null, level: 0, isStrict: false, clock: null }) {
    this.record = record;
    this.head = head;
    this.terms = terms;
    this.settings = readSettings(record.game);
    this.kind = this.settings.game;
  }

  /** @param {string} colour `x` or `o` */
  colourName(colour) {
    return colourName(this.kind, colour);
  }

  /**
   * @param {number} side
   * @returns {string}
   */
  name(side) {
    if (side === this.terms.engine) return "Tristone";
    const unnamed = this.settings.opening ? t(`player.${side}`) : this.colourName("xo"[side]);
    return this.record.names[side] || unnamed;
  }
}

/** @param {string} game the words that follow `newgame` */
export const readSettings = (game) => pairs(`status game ${game}`);

/**
 * @param {string} kind
 * @param {string} colour
 */
export const colourName = (kind, colour) => t(`${kind === "chengsan" ? "mill" : "colour"}.${colour}`);

/**
 * Under an opening rule the colours change hands.
 * @param {Pairs} status
 * @param {number} side
 */
export const colourOf = (status, side) => ((status.black ?? "p1") === `p${side + 1}` ? "x" : "o");

/**
 * Such as `Renju · 15×15 · Swap2`.
 * @param {Pairs} settings
 */
export function describeSettings({ rule, size, opening }) {
  return [rule && t(`rule.${rule}`), size && `${size}×${size}`, opening && t(`opening.${opening}`)].filter(Boolean).join(" · ");
}
