// What the engine says about a node of a record: the page knows no rules of its own.

import { checked, items, pairs, referee } from "./engine.js";
import { writeRecord } from "./record.js";

/** @import { GameRecord, TreeNode } from "./record.js" */

/** Enough for a move, a pass, a reply and another pass. */
const RECENT_PLIES = 4;
/** A line of the protocol may have 1 MiB. */
const BYTES_IN_A_PART = 1 << 19;

/**
 * @typedef {{ text: string, from?: string, to?: string, takes?: string }} Move
 * @typedef {Record<string, string>} Pairs
 * @typedef {{ move: string, before: Pairs, after: Pairs, changes: Pairs }} Ply
 * @typedef {object} Position
 * @property {Pairs} status
 * @property {string[]} points in the order of a `fen`
 * @property {Map<string, string>} cells `x`, `o` or `*` for each point that is not empty
 * @property {string} colour of the next piece to be moved or placed
 * @property {Move[]} legal
 * @property {Map<string, string>} forbidden
 * @property {string[]} mills
 * @property {Ply[]} recent
 */

/**
 * A pass or a decision has no points.
 * @param {string} text
 * @returns {Move}
 */
export function readMove(text) {
  const [, from, to, takes] = text.match(/^(?:([a-w]\d+)-)?([a-w]\d+)(?:x([a-w]\d+))?$/) ?? [];
  return { text, from, to, takes };
}

/** @param {string} word `p1` or `p2`, perhaps with more after it */
export const sideOf = (word) => (word.startsWith("p1") ? 0 : 1);

/** @param {string | undefined} list */
export const commaList = (list) => list?.split(",") ?? [];

/**
 * @param {string} fen
 * @param {string[]} points
 */
function readCells(fen, points) {
  const rows = fen.split(" ")[0].replace(/\d+/g, (run) => ".".repeat(Number(run)));
  const cells = [...rows.replaceAll("/", "")];
  return new Map(cells.flatMap((cell, index) => (cell === "." ? [] : [[points[index], cell]])));
}

/**
 * The rows of a `fen`.
 * @param {Map<string, string>} cells
 * @param {string[]} points
 */
export function writeCells(cells, points) {
  const rows = [...Map.groupBy(points, (point) => point.slice(1)).values()];
  const text = rows.map((row) => row.map((point) => cells.get(point) ?? ".").join("")).join("/");
  return text.replace(/\.+/g, (run) => String(run.length));
}

/**
 * The commands that hand the engine a record.
 * @param {Uint8Array | string} content
 * @param {string} settings such as `game 2`
 */
export function importCommands(content, settings = "") {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const parts = [];
  for (let start = 0; start < bytes.length; start += BYTES_IN_A_PART) {
    const letters = Array.from(bytes.subarray(start, start + BYTES_IN_A_PART), (it) => String.fromCharCode(it));
    parts.push(btoa(letters.join("")));
  }
  const last = parts.pop() ?? "";
  return [...parts.map((part) => `import part ${part}`), `import ${settings} base64 ${last}`];
}

/**
 * The text in the reply to `export`.
 * @param {string} line
 * @returns {string}
 */
export const exportedText = (line) => JSON.parse(line.slice("record ".length));

/** @type {WeakMap<TreeNode, string>} */
const setUpFens = new WeakMap();

/**
 * The last set-up position before a node, in the words of `position`, and the moves since.
 * @param {GameRecord} record
 * @param {TreeNode} node
 */
export async function route(record, node) {
  const path = node.path();
  const index = path.findLastIndex((it) => it.setsUp);
  const base = path[index];
  if (base && !setUpFens.has(base)) {
    const text = writeRecord(record, { nodes: base.path() });
    const printed = checked(await referee.ask("", [...importCommands(text), "fen"]));
    setUpFens.set(base, items(printed.at(-1) ?? "").join(" "));
  }
  const fen = setUpFens.get(base) ?? record.fen;
  const moves = path.slice(index + 1).flatMap((it) => it.move || []);
  return { start: fen ? `fen ${fen}` : "startpos", moves };
}

/**
 * @param {GameRecord} record
 * @param {TreeNode} node
 */
export async function positionCommand(record, node) {
  const { start, moves } = await route(record, node);
  return `position ${start} moves ${moves.join(" ")}`;
}

/**
 * @param {GameRecord} record
 * @param {TreeNode} node
 * @returns {Promise<Position>}
 */
export async function look(record, node) {
  const { start, moves } = await route(record, node);
  const recent = moves.splice(-RECENT_PLIES);
  const printed = await referee.ask(record.game, [
    `position ${start} moves ${moves.join(" ")}`,
    ...["layout", "status"],
    ...recent.flatMap((move) => [`changes ${move}`, `move ${move}`]),
    ...["fen", "legal", "forbidden", "mills"],
  ]);
  const [layout, ...steps] = checked(printed);
  const [fen, legal, forbidden, mills] = steps.splice(-4).map(items);
  const said = steps.map(pairs);
  const points = commaList(pairs(layout).points);
  return {
    status: said[said.length - 1],
    points,
    cells: readCells(fen[0], points),
    colour: fen[1],
    legal: legal.map(readMove),
    forbidden: new Map(forbidden.map((it) => /** @type {[string, string]} */ (it.split(":")))),
    mills,
    recent: recent.map((move, at) => {
      const [before, changes, after] = said.slice(2 * at);
      return { move, before, changes, after };
    }),
  };
}
