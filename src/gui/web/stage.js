// The large board: a position with its marks, and a target on each point for mouse, touch and keys.

import { shape } from "./board.js";
import { byId } from "./dom.js";
import { commaList, readMove } from "./position.js";
import { Marks, emptyBoard } from "./surface.js";
import { t } from "./words.js";

/** @import { Game } from "./game.js" */
/** @import { Position } from "./position.js" */

/** @type {Record<string, number[]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * A move that a person has begun: the piece picked up, and where it was put.
 * @typedef {{ from?: string, to?: string }} Draft
 *
 * @typedef {object} Hands what the board tells of
 * @property {(point: string) => void} click
 * @property {(from: string, to: string) => void} drag
 */

export class Stage {
  /** @type {Map<string, SVGElement>} */
  #targets = new Map();
  /** The colour of the piece that a click on an open point would put there. */
  #ghost = "";

  /**
   * @param {string} game
   * @param {string[]} points
   * @param {Hands} hands
   */
  constructor(game, points, hands) {
    this.game = game;
    this.board = emptyBoard(game);
    this.lines = new Marks(this.board);
    this.pieces = new Marks(this.board);
    this.marks = new Marks(this.board);
    this.advice = new Marks(this.board);
    this.hover = new Marks(this.board);
    this.pieces.group.id = "pieces";
    this.advice.group.id = "suggestions";
    const sheet = new Marks(this.board);
    for (const point of points) {
      const square = { x: -0.5, y: -0.5, width: 1, height: 1, rx: 0.12 };
      const attributes = { ...square, class: "point", role: "button", tabindex: -1, "data-point": point };
      this.#targets.set(point, shape(sheet.at(point), "rect", attributes));
    }
    this.#targets.get(points[points.length >> 1])?.setAttribute("tabindex", "0");
    this.board.role = "group";
    this.#listen(hands);
    byId("stage").replaceChildren(this.board);
  }

  /** @param {Hands} hands */
  #listen(hands) {
    /** @param {Element | EventTarget | null} it */
    const pointOf = (it) => (it instanceof SVGElement && it.dataset.point) || "";
    let pressed = "";
    // A click leaves the arrow keys to the list of moves.
    this.board.onmousedown = (event) => event.preventDefault();
    this.board.onclick = ({ target }) => pointOf(target) && hands.click(pointOf(target));
    this.board.onpointerdown = ({ target, button }) => (pressed = button ? "" : pointOf(target));
    this.board.onpointerup = ({ clientX, clientY }) => {
      const released = pointOf(document.elementFromPoint(clientX, clientY));
      if (pressed && released && released !== pressed) hands.drag(pressed, released);
      pressed = "";
    };
    this.board.onpointerleave = () => this.hover.clear();
    this.board.onpointerover = ({ target, pointerType }) => {
      const isOpen = pointerType === "mouse" && this.#targets.get(pointOf(target))?.classList.contains("open");
      this.hover.clear();
      if (isOpen && this.#ghost) this.hover.put(this.#ghost, pointOf(target), "ghost");
    };
    this.board.onkeydown = (event) => {
      const point = pointOf(event.target);
      if (event.key in DIRECTIONS) this.#focusNext(point, DIRECTIONS[event.key]);
      else if (event.key === "Enter" || event.key === " ") hands.click(point);
      else return;
      event.preventDefault();
    };
  }

  /**
   * @param {string} point
   * @param {number[]} direction
   */
  #focusNext(point, [right, down]) {
    const here = this.marks.centre(point);
    const others = [...this.#targets].map(([name, target]) => {
      const { x, y } = this.marks.centre(name);
      const [ahead, aside] = [(x - here.x) * right + (y - here.y) * down, (x - here.x) * down - (y - here.y) * right];
      return { target, ahead, aside };
    });
    const [next] = others.filter((it) => it.ahead > 0 && !it.aside).sort((a, b) => a.ahead - b.ahead);
    if (!next) return;
    for (const { target } of others) target.setAttribute("tabindex", target === next.target ? "0" : "-1");
    next.target.focus();
  }

  /**
   * Clears the board and puts pieces on it.
   * @param {Game} game
   * @param {Map<string, string>} cells
   * @param {Set<string | undefined>} open the points that a click does something on
   * @param {string} ghost
   */
  lay(game, cells, open, ghost) {
    for (const layer of [this.lines, this.pieces, this.marks, this.hover]) layer.clear();
    this.#ghost = ghost;
    this.board.ariaLabel = t("board");
    for (const [point, target] of this.#targets) {
      const cell = cells.get(point);
      const label = cell ? `${point} ${cell === "*" ? t("marker") : game.colourName(cell)}` : point;
      if (target.ariaLabel !== label) target.ariaLabel = label;
      target.classList.toggle("open", open.has(point));
    }
    return new Map([...cells].map(([point, cell]) => [point, this.pieces.put(cell, point)]));
  }

  /**
   * @param {Game} game
   * @param {Position} position
   * @param {Draft} draft
   * @param {{ takesMoves: boolean, animates: boolean, isOwnMove: boolean }} state
   */
  show(game, position, draft, { takesMoves, animates, isOwnMove }) {
    const { status, colour, points, forbidden } = position;
    const cells = new Map(position.cells);
    const legal = takesMoves ? position.legal : [];
    const slides = legal.some((it) => it.from);
    const onward = legal.filter((it) => it.from === draft.from && (!draft.to || it.to === draft.to));
    const next = new Set(onward.flatMap((it) => (draft.to ? it.takes : it.to) ?? []));
    const movable = new Set(draft.to ? [] : legal.flatMap((it) => it.from ?? []));
    if (draft.to && status.step !== "offer") cells.set(draft.to, colour).delete(draft.from ?? "");
    const pieces = this.lay(game, cells, new Set([...next, ...movable]), slides || draft.to ? "" : colour);
    this.board.classList.toggle("slides", slides);

    for (const mill of position.mills) if (!draft.to || !mill.includes(draft.from ?? " ")) this.lines.line("mill", mill);
    for (const point of commaList(status.offers)) if (!cells.has(point)) this.pieces.put("offer", point, "offer");
    if (status.line) this.marks.line("row-of-five", status.line);
    if (position.legal.length) for (const point of forbidden.keys()) this.marks.cross(point);
    if (draft.to) {
      for (const point of next) this.marks.circle("target", point, 1.15);
      return;
    }
    // Where any empty point will do, marking them all would say nothing.
    const isNarrow = game.kind === "reversi" || slides || next.size + cells.size + forbidden.size < points.length;
    if (isNarrow && status.step !== "offer") for (const point of next) this.marks.circle("legal", point, 0.32);
    for (const point of movable) this.marks.circle(point === draft.from ? "selected" : "movable", point, 1.2);
    this.#showLastMove(position, pieces, animates, isOwnMove);
  }

  /**
   * @param {Position} position
   * @param {Map<string, SVGElement>} pieces
   * @param {boolean} animates
   * @param {boolean} isOwnMove then the piece is in its place already
   */
  #showLastMove({ recent, cells }, pieces, animates, isOwnMove) {
    const last = recent.findLast((it) => it.changes.placed);
    if (!last) return;
    const { from, to = "", takes } = readMove(last.move);
    for (const [part, point] of Object.entries({ to, from, takes })) if (point) this.marks.put(part, point);
    for (const mill of commaList(last.changes.mills)) this.lines.line("mill fresh", mill);
    const flipped = commaList(last.changes.flipped);
    for (const point of flipped) this.marks.circle("flipped", point, 0.13);
    if (!animates || last !== recent.at(-1)) return;

    for (const point of flipped) pieces.get(point)?.classList.add("flipping");
    for (const point of commaList(last.changes.cleared)) this.pieces.put("*", point, "leaving");
    if (takes && !cells.has(takes)) this.pieces.put(cells.get(to) === "x" ? "o" : "x", takes, "leaving");
    if (isOwnMove) return;
    const [tail, tip] = [this.marks.centre(from ?? to), this.marks.centre(to)];
    pieces.get(to)?.style.setProperty("--from", `${tail.x - tip.x}px ${tail.y - tip.y}px`);
    pieces.get(to)?.classList.add(from ? "sliding" : "dropping");
  }
}
