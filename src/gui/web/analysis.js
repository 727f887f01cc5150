// The endless search of the position being studied, in the panel and on the board.

import { byId, make } from "./dom.js";
import { moveWords } from "./narration.js";
import { report } from "./notices.js";
import { readMove } from "./position.js";
import { prefer, preferences } from "./preferences.js";
import { brief, verdict } from "./scores.js";
import { search } from "./search.js";
import { t } from "./words.js";

/** @import { Input } from "./input.js" */
/** @import { Line } from "./search.js" */
/** @import { Session } from "./session.js" */

const SHOWN_MOVES = 12;

const toggle = byId("analyse", HTMLInputElement);
const lineCount = byId("line-count", HTMLSelectElement);

export class Analysis {
  /** @type {Line[]} */
  #lines = [];
  #running = new AbortController();
  #isPaused = false;
  #frame = 0;

  /**
   * @param {Session} session
   * @param {Input} input
   */
  constructor(session, input) {
    this.session = session;
    this.input = input;
    toggle.checked = preferences.analyses;
    lineCount.value = String(preferences.lineCount);
    toggle.onchange = lineCount.onchange = () => {
      prefer({ analyses: toggle.checked, lineCount: Number(lineCount.value) });
      this.#restart();
    };
    session.on("arrive", () => this.#restart());
    session.on("draw", () => this.#draw());
  }

  /** A review needs the engine for itself. @param {boolean} isPaused */
  pause(isPaused) {
    this.#isPaused = isPaused;
    this.#restart();
  }

  #restart() {
    const { game, node, mode, position } = this.session;
    this.#running.abort();
    this.#running = new AbortController();
    this.#lines = [];
    const runs = mode === "study" && preferences.analyses && !this.#isPaused;
    const count = runs ? Math.min(preferences.lineCount, position.legal.length) : 0;
    // The rows stay while their words change, so that a click is never lost.
    byId("lines").replaceChildren(...Array.from({ length: count }, (_, rank) => this.#row(rank)));
    this.#draw();
    /** @param {Line[]} lines */
    const onLines = (lines) => {
      this.#lines = lines;
      cancelAnimationFrame(this.#frame);
      this.#frame = requestAnimationFrame(() => this.#draw());
    };
    if (count) search(game.record, node, "infinite", this.#running.signal, { count, onLines }).catch(report);
  }

  /** @param {number} rank */
  #row(rank) {
    const { session } = this;
    const onclick = () => session.act(() => this.#lines[rank] && session.play(this.#lines[rank].moves[0]));
    return make("button", { onclick }, make("b", {}), make("span", {}));
  }

  #draw() {
    const { game, mode, turn } = this.session;
    if (mode !== "study") return;
    const [best] = this.#lines;
    const rows = [...byId("lines").children];
    byId("depth").textContent = best ? t("depth", { n: best.depth }) : "";
    byId("verdict").textContent = best ? verdict(best, game.kind, game.name(turn), game.name(1 - turn)) : rows.length ? "…" : "";
    rows.forEach(({ children: [score, moves] }, rank) => {
      const line = this.#lines[rank];
      score.textContent = line ? brief(line, game.kind) : "";
      moves.textContent = line?.moves.slice(0, SHOWN_MOVES).map(moveWords).join(" ") ?? "";
    });
    this.#drawOnBoard();
  }

  #drawOnBoard() {
    const { stage: { advice }, draft } = this.input;
    const { game, node: { judgement } } = this.session;
    advice.clear();
    const better = judgement?.mark && readMove(judgement.best).to;
    if (better) advice.put("better", better);
    const taken = new Set();
    this.#lines.forEach((line) => {
      const move = readMove(line.moves[0]);
      const point = draft.to ? move.to === draft.to && move.from === draft.from && move.takes : move.to;
      if (!point || taken.has(point)) return;
      taken.add(point);
      const words = brief(line, game.kind);
      if (move.from && !draft.to) advice.arrow(move.from, point);
      advice.circle(line.rank ? "score" : "score best", point, 0.92);
      advice.write(point, words, "#fff", Math.min(0.76, 1.95 / words.length));
    });
  }
}
