// What this tab shows. Every change goes through `act`, one at a time, and ends in a `visit`.

import { endOutage, report } from "./notices.js";
import { look, sideOf } from "./position.js";
import { Queue } from "./server.js";
import { loadBoard } from "./surface.js";

/** @import { Game } from "./game.js" */
/** @import { Position } from "./position.js" */
/** @import { TreeNode } from "./record.js" */

/** @typedef {"play" | "study" | "setup"} Mode */
/** @typedef {{ game: Game, node: TreeNode, mode: Mode }} Place */
/**
 * `arrive`: a position has been reached, and searches may start. `draw`: show everything again.
 * `edit`: there may be something new to keep.
 * @typedef {"arrive" | "draw" | "edit"} Signal
 */

export class Session {
  #actions = new Queue();
  #stay = new AbortController();
  /** @type {Record<Signal, (() => unknown)[]>} */
  #listeners = { arrive: [], draw: [], edit: [] };
  /** Whether the position was reached by one move forward, which is then animated. */
  hasAdvanced = false;
  /** A sentence for the player, until the next position. */
  advice = () => "";

  /**
   * @param {Place} place
   * @param {Position} position
   */
  constructor({ game, node, mode }, position) {
    this.game = game;
    this.node = node;
    this.mode = mode;
    this.position = position;
  }

  /** @param {Place} place */
  static async look({ game, node }) {
    const [position] = await Promise.all([look(game.record, node), loadBoard(game.record.game)]);
    return position;
  }

  /** Aborted on leaving the position. */
  get signal() {
    return this.#stay.signal;
  }

  get turn() {
    return sideOf(this.position.status.turn);
  }

  /** The result and its reason, once the game has ended here. */
  get ending() {
    const { result, reason } = this.position.status;
    if (result !== "none") return [result, reason];
    const { record, head } = this.game;
    const isEnd = this.mode === "play" ? this.node === head : !this.node.children.length && this.node.isOnMainLine;
    return isEnd && record.result ? record.result.split(/ (.*)/) : null;
  }

  /** Whether a game is going on at the position shown. */
  get isLive() {
    return this.mode === "play" && this.node === this.game.head && !this.ending;
  }

  /** Whether a person may move. */
  get takesMoves() {
    return this.mode === "study" || (this.isLive && this.turn !== this.game.terms.engine);
  }

  /**
   * @param {Signal} signal
   * @param {() => unknown} listener
   */
  on(signal, listener) {
    this.#listeners[signal].push(listener);
  }

  /** @param {Signal} signal */
  emit(signal) {
    for (const listener of this.#listeners[signal]) Promise.resolve(listener()).catch(report);
  }

  /** @param {() => unknown} action */
  act(action) {
    return this.#actions.add(action).catch(report);
  }

  /** @param {() => string} advice */
  advise(advice) {
    this.advice = advice;
    this.emit("draw");
  }

  /**
   * If the engine cannot be asked, nothing changes.
   * @param {Partial<Place>} changes
   * @param {() => void} onArrival what else changes with the position
   */
  async visit({ game = this.game, node = this.node, mode = this.mode } = {}, onArrival = () => {}) {
    const position = await Session.look({ game, node, mode });
    endOutage();
    this.#stay.abort();
    this.#stay = new AbortController();
    onArrival();
    Object.assign(this, { hasAdvanced: node.parent === this.node, game, node, mode, position, advice: () => "" });
    this.announce();
  }

  announce() {
    for (const signal of /** @type {const} */ (["arrive", "draw", "edit"])) this.emit(signal);
    this.hasAdvanced = false;
  }

  /**
   * Plays one of the position's legal moves: in the game, or as a variation.
   * @param {string} move
   */
  play(move) {
    const { game, mode } = this;
    const node = this.node.after(move);
    return this.visit({ node }, () => {
      if (mode !== "play") return;
      game.record.promote(node);
      game.head = node;
    });
  }
}
