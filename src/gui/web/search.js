// Searches, and their `info` lines.

import { checked, items, pairs, thinker } from "./engine.js";
import { positionCommand, sideOf } from "./position.js";

/** @import { GameRecord, TreeNode } from "./record.js" */

export const FULL_STRENGTH = 10;

/**
 * The score is for the side to move.
 * @typedef {object} Line
 * @property {number} rank from 0
 * @property {number} depth
 * @property {number} score in plies if `isMate`
 * @property {boolean} isMate
 * @property {boolean} isExact
 * @property {string | undefined} proven `win`, `draw` or `loss`
 * @property {string[]} moves
 */

/**
 * @param {string} text
 * @returns {Line | undefined}
 */
function readInfo(text) {
  const [head, moves] = text.split(" pv ");
  const words = head.split(" ");
  /** @param {string} key */
  const after = (key) => (words.includes(key) ? words[words.indexOf(key) + 1] : undefined);
  if (!moves) return undefined;
  return {
    rank: Number(after("multipv")) - 1,
    depth: Number(after("depth")),
    score: Number(after("mate") ?? after("cp")),
    isMate: words.includes("mate"),
    isExact: words.includes("exact"),
    proven: after("proven"),
    moves: moves.split(" "),
  };
}

/**
 * Gives nothing if the signal has stopped it.
 * @param {GameRecord} record
 * @param {TreeNode} node
 * @param {string} limits as they follow `go`
 * @param {AbortSignal} signal
 * @param {{ level?: number, seed?: number, count?: number, onLines?: (lines: Line[]) => void }} options
 */
export async function search(record, node, limits, signal, options = {}) {
  const { level = FULL_STRENGTH, seed = 0, count = 1, onLines } = options;
  const settings = Object.entries({ Level: level, Seed: seed, MultiPV: count });
  const commands = [
    ...settings.map(([name, value]) => `setoption name ${name} value ${value}`),
    await positionCommand(record, node),
    "status",
    `go ${limits}`,
  ];
  /** @type {Line[]} */
  const lines = [];
  /** @param {string} text */
  const onLine = (text) => {
    const line = readInfo(text);
    if (!line) return;
    lines[line.rank] = line;
    onLines?.(lines);
  };
  const printed = await thinker.search(record.game, commands, { signal, onLine });
  if (signal.aborted) return undefined;
  const [move] = items(printed[printed.length - 1]);
  // A damaged table is an error too, but the search does without it.
  if (move === "none") checked(printed);
  return { move, mover: sideOf(pairs(printed[0]).turn), best: lines[0] };
}
