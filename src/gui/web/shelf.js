// Keeping games: in the tab for a reload, and on the server's shelf for a restart.

import { Game, randomId } from "./game.js";
import { dismiss, report } from "./notices.js";
import { readRecord, writeRecord } from "./record.js";
import { Queue, Refusal, isRefusal, request } from "./server.js";

/** @import { Terms } from "./game.js" */
/** @import { Judgement } from "./record.js" */
/** @import { Mode, Place, Session } from "./session.js" */

const VERSION = 1;
const TAB_KEY = "tristone";

/**
 * Nodes go by their place in the record's text.
 * @typedef {object} Kept
 * @property {number} version
 * @property {string} record
 * @property {Terms} terms
 * @property {number} head
 * @property {[node: number, judgement: Judgement][]} judgements
 * @property {{ node: number, mode: Mode }} view
 *
 * @typedef {{ game: string, names: string[], plies: number, isOver: boolean, time: number }} Summary
 */

/**
 * @param {Place} place
 * @returns {Kept}
 */
function pack({ game: { record, terms, head }, node, mode }) {
  const nodes = record.nodes();
  return {
    version: VERSION,
    record: writeRecord(record, { nodes }),
    terms,
    head: nodes.indexOf(head),
    judgements: nodes.flatMap((it, index) => (it.judgement ? [[index, it.judgement]] : [])),
    view: { node: nodes.indexOf(node), mode: mode === "play" ? mode : "study" },
  };
}

/**
 * @param {Kept} kept
 * @param {string} id
 * @param {string[]} revisions
 * @returns {Place}
 */
function unpack(kept, id, revisions) {
  if (kept?.version !== VERSION) throw new Refusal("kept");
  const { record } = readRecord(kept.record);
  const nodes = record.nodes();
  for (const [index, judgement] of kept.judgements) nodes[index].judgement = judgement;
  const game = Object.assign(new Game(record, nodes[kept.head], kept.terms), { id, revisions });
  return { game, node: nodes[kept.view.node], mode: kept.view.mode };
}

/** Looking around in a game, or letting its clock run, is no change. @param {Kept} kept */
const substance = ({ record, head, terms, judgements }) =>
  JSON.stringify([record, head, terms.engine, terms.level, terms.isStrict, judgements]);

/** @type {WeakMap<Game, string>} What the shelf has of each game. */
const shelved = new WeakMap();

/** @returns {Promise<{ id: string, summary: Summary }[]>} */
export const listShelf = async () => JSON.parse(await request("GET", "games"));

/** @param {string} id */
export async function takeFromShelf(id) {
  const kept = JSON.parse(await request("GET", `games/${id}`));
  const place = unpack(kept, id, [kept?.revision]);
  shelved.set(place.game, substance(kept));
  return place;
}

/** The game that this tab showed before it was reloaded. */
export async function takeFromTab() {
  const { kept, id, revisions, isShelved } = JSON.parse(sessionStorage.getItem(TAB_KEY) ?? "{}");
  if (!kept) return id ? takeFromShelf(id) : undefined;
  const place = unpack(kept, id, revisions);
  if (isShelved) shelved.set(place.game, substance(kept));
  return place;
}

/** @param {Place} place */
function keepInTab(place) {
  const [{ id, revisions }, kept] = [place.game, pack(place)];
  const isShelved = shelved.get(place.game) === substance(kept);
  try {
    sessionStorage.setItem(TAB_KEY, JSON.stringify({ kept, id, revisions, isShelved }));
  } catch {
    // It is larger than the browser allows, so a reload takes the shelf's copy.
    sessionStorage.setItem(TAB_KEY, JSON.stringify({ id }));
  }
}

/**
 * @param {Place} place
 * @param {boolean} isOver
 */
async function keepOnShelf(place, isOver) {
  const { game, game: { record } } = place;
  const kept = pack(place);
  const isBlank = !record.root.children.length && !record.fen && !record.root.comment && !record.root.setsUp;
  if (shelved.get(game) === substance(kept) || (isBlank && !game.revisions.length)) return;
  /** @type {Summary} */
  const summary = { game: record.game, names: record.names, plies: record.root.line().length - 1, isOver, time: Date.now() };
  const revision = randomId();
  const body = JSON.stringify({ revision, summary, ...kept });
  game.revisions.push(revision);
  const put = () => request("PUT", `games/${game.id}`, { body, headers: { "If-Match": game.revisions.map((it) => `"${it}"`).join() } });
  await put().catch((error) => {
    if (!isRefusal(error, "conflict")) throw error;
    // Another tab has gone its own way with this game, so from here on they are two.
    game.id = randomId();
    return put();
  });
  game.revisions = [revision];
  shelved.set(game, substance(kept));
  dismiss("error.storage");
}

/** @param {Session} session */
export function keepGames(session) {
  const writes = new Queue();
  /** @type {Map<Game, Place>} The latest state of each game that waits for its turn. */
  const waiting = new Map();
  /** @type {WeakSet<Game>} */
  const finished = new WeakSet();
  session.on("edit", () => {
    const { game, node, mode } = session;
    if (node === game.head) finished[session.ending ? "add" : "delete"](game);
    const isQueued = waiting.has(game);
    waiting.set(game, { game, node, mode });
    if (isQueued) return;
    const write = async () => {
      // The board is drawn first.
      await new Promise((resolve) => setTimeout(resolve));
      const place = /** @type {Place} */ (waiting.get(game));
      waiting.delete(game);
      keepInTab(session);
      await keepOnShelf(place, finished.has(game));
    };
    writes.add(write).catch(report);
  });
  addEventListener("pagehide", () => keepInTab(session));
}
