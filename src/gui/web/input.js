// Builds a person's clicks into one of the engine's legal moves, and says why a click is none.

import { checked, pairs, referee } from "./engine.js";
import { commaList, positionCommand, readMove } from "./position.js";
import { preferences } from "./preferences.js";
import { Stage } from "./stage.js";
import { t } from "./words.js";

/** @import { Session } from "./session.js" */
/** @import { Draft } from "./stage.js" */

export class Input {
  /** @type {Draft} */
  draft = {};
  /** @type {string[]} The mills that the draft closes. */
  #mills = [];
  #isOwnMove = false;
  /** @type {Stage | undefined} */
  #stage;
  /** What a click does while a position is being set up. @type {(point: string) => void} */
  onPaint = () => {};

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    session.on("arrive", () => {
      this.#isOwnMove = Boolean(this.draft.to);
      [this.draft, this.#mills] = [{}, []];
      this.stage.advice.clear();
    });
    session.on("draw", () => this.#draw());
  }

  get stage() {
    const { session } = this;
    if (this.#stage?.game !== session.game.record.game) {
      this.#stage = new Stage(session.game.record.game, session.position.points, {
        click: (point) => session.act(() => this.#click(point)),
        drag: (from, to) => session.act(() => this.#drag(from, to)),
      });
    }
    return this.#stage;
  }

  /** Whether a mill is closed, and waits for the piece that it takes. */
  get mustTake() {
    return this.#following(this.draft).some((it) => this.draft.to && it.takes);
  }

  putBack() {
    [this.draft, this.#mills] = [{}, []];
    this.session.advise(() => "");
  }

  #draw() {
    const { game, position, node, mode, takesMoves, hasAdvanced } = this.session;
    if (mode === "setup") return;
    this.stage.show(game, position, this.draft, { takesMoves, animates: hasAdvanced, isOwnMove: this.#isOwnMove });
    for (const mill of this.#mills) this.stage.lines.line("mill fresh", mill);
    if (preferences.showsNumbers && game.kind === "gomoku") {
      this.stage.marks.number(position.cells, node.path().flatMap((it) => (it.move ? [readMove(it.move).to] : [])));
    }
  }

  /** @param {Draft} draft */
  #following({ from, to }) {
    return this.session.position.legal.filter((it) => it.from === from && it.to === to);
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  #drag(from, to) {
    const { takesMoves, position } = this.session;
    if (!takesMoves || this.draft.to || !position.legal.some((it) => it.from === from)) return undefined;
    this.draft = { from };
    return this.#click(to);
  }

  /** @param {string} point */
  async #click(point) {
    const { session, draft } = this;
    if (session.mode === "setup") return this.onPaint(point);
    if (!session.takesMoves) return undefined;
    if (draft.to === point || (draft.from === point && !draft.to)) return this.putBack();
    if (draft.to) {
      const move = this.#following(draft).find((it) => it.takes === point);
      return move ? session.play(move.text) : this.#explain(point);
    }
    if (session.position.legal.some((it) => it.from === point)) {
      this.draft = { from: point };
      return session.advise(() => "");
    }
    const [move] = this.#following({ ...draft, to: point });
    if (!move) return this.#explain(point);
    // The piece shows at once; the engine then says what else has changed.
    this.draft = { ...draft, to: point };
    if (move.takes) return this.#closeMill(move.text);
    this.#draw();
    return session.play(move.text).catch((error) => {
      this.putBack();
      throw error;
    });
  }

  /** @param {string} move one of those that the draft may become */
  async #closeMill(move) {
    const { game, node } = this.session;
    this.session.advise(() => "");
    const commands = [await positionCommand(game.record, node), `changes ${move}`];
    const [changes] = checked(await referee.ask(game.record.game, commands));
    this.#mills = commaList(pairs(changes).mills);
    this.#draw();
  }

  /** @param {string} point */
  #explain(point) {
    const key = this.#whyNot(point);
    this.session.advise(() => (key ? t(key) : ""));
  }

  /** @param {string} point */
  #whyNot(point) {
    const { cells, colour, legal, forbidden, mills, status } = this.session.position;
    const cell = cells.get(point);
    if (!legal.some((it) => it.to)) return legal.length ? "not.choose" : "";
    if (this.draft.to) return cell !== colour && mills.some((it) => it.includes(point)) ? "not.protected" : "not.enemy";
    if (legal.some((it) => it.from)) return cell === colour ? "not.blocked" : this.draft.from ? "not.reach" : "not.own";
    if (cell) return cell === "*" ? "not.marker" : "not.empty";
    if (status.step) return `not.${status.step}`;
    return forbidden.has(point) ? `not.${forbidden.get(point)}` : "not.flip";
  }
}
