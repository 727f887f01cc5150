// Empty boards, and the marks that only this page draws on them.

import { Layer, shape } from "./board.js";
import { byId } from "./dom.js";
import { request } from "./server.js";

/** @type {Map<string, SVGSVGElement>} */
const boards = new Map();

/** @param {string} game the words that follow `newgame` */
export async function loadBoard(game) {
  if (boards.has(game)) return;
  const text = await request("GET", `board/${game.replaceAll(" ", "+")}`);
  const board = /** @type {SVGSVGElement} */ (new DOMParser().parseFromString(text, "text/html").querySelector("svg"));
  // Parts that lay in a hidden board would not be drawn in the others.
  byId("parts", SVGSVGElement).append(...board.querySelectorAll("defs"));
  boards.set(game, board);
}

/** @param {string} game one that has been loaded */
export function emptyBoard(game) {
  return document.importNode(/** @type {SVGSVGElement} */ (boards.get(game)), true);
}

/**
 * A piece on its own, to stand beside words.
 * @param {string} game
 * @param {string} colour
 */
export function pieceIcon(game, colour) {
  const { prefix, radius } = emptyBoard(game).dataset;
  const icon = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const reach = Number(radius) * 1.15;
  icon.setAttribute("viewBox", `${-reach} ${-reach} ${2 * reach} ${2 * reach}`);
  icon.ariaHidden = "true";
  shape(icon, "use", { href: `#${prefix}${colour}` });
  return icon;
}

export class Marks extends Layer {
  /**
   * @param {string} className
   * @param {string} point
   * @param {number} size as a part of a piece's
   */
  circle(className, point, size) {
    shape(this.at(point), "circle", { r: Number(this.facts.radius) * size, class: className });
  }

  /** @param {string} point */
  cross(point) {
    shape(this.at(point), "path", { d: "M-.2-.2l.4.4m0-.4l-.4.4", class: "forbidden" });
  }

  /**
   * @param {string} className
   * @param {string} line such as `a1-e1`
   */
  line(className, line) {
    const points = line.split("-").map((it) => Object.values(this.centre(it)));
    shape(this.group, "polyline", { points: points.join(" "), class: className });
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  arrow(from, to) {
    const [tail, tip] = [this.centre(from), this.centre(to)];
    const length = Math.hypot(tip.x - tail.x, tip.y - tail.y) - Number(this.facts.radius);
    const degrees = (Math.atan2(tip.y - tail.y, tip.x - tail.x) * 180) / Math.PI;
    const d = `M.2 0H${length}m-.13-.11l.13.11l-.13.11`;
    shape(this.at(from), "path", { d, transform: `rotate(${degrees})`, class: "arrow" });
  }
}
