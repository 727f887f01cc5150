// Places pieces and marks on an empty board, whose parts board.rs defines.
// One unit is the distance between two points.

const PARTS = { x: "x", o: "o", "*": "marker" };
/** Renderers mangle type that is a fraction of a unit high, so it is set large and scaled down. */
const TYPE_SCALE = 100;

/**
 * Adds an SVG element.
 * @param {Element} parent
 * @param {string} kind
 * @param {Record<string, string | number>} attributes
 * @param {string | number} [text]
 */
export function shape(parent, kind, attributes, text) {
  const element = /** @type {SVGElement} */ (document.createElementNS(parent.namespaceURI, kind));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  if (text !== undefined) element.textContent = String(text);
  parent.append(element);
  return element;
}

/** A sheet over a board, which can be cleared and drawn again. */
export class Layer {
  /** @param {SVGSVGElement} board */
  constructor(board) {
    this.facts = board.dataset;
    this.group = shape(board, "g", {});
  }

  clear() {
    this.group.replaceChildren();
  }

  /** @param {string} point */
  centre(point) {
    const row = Number(point.slice(1));
    const y = this.facts.firstRow === "top" ? row - 1 : Number(this.facts.size) - row;
    return { x: point.charCodeAt(0) - "a".charCodeAt(0), y };
  }

  /**
   * A group whose origin is a point.
   * @param {string} point
   */
  at(point) {
    const { x, y } = this.centre(point);
    return shape(this.group, "g", { transform: `translate(${x} ${y})`, "data-at": point });
  }

  /**
   * @param {string} part one of the board's parts, or a cell of a `fen`
   * @param {string} point
   */
  put(part, point, className = "") {
    const name = PARTS[/** @type {keyof PARTS} */ (part)] ?? part;
    return shape(this.at(point), "use", { href: `#${this.facts.prefix}${name}`, class: className });
  }

  /**
   * @param {string} point
   * @param {string | number} text
   * @param {string} fill
   * @param {number} height as a part of a piece's radius
   */
  write(point, text, fill, height) {
    const size = Number(this.facts.radius) * height * TYPE_SCALE;
    const place = { transform: `scale(${1 / TYPE_SCALE})`, y: size * 0.35, "text-anchor": "middle" };
    return shape(this.at(point), "text", { ...place, "font-size": size, fill }, text);
  }

  /**
   * Writes on each piece the number of the last move to its point.
   * @param {Map<string, string>} cells
   * @param {(string | undefined)[]} arrivals
   */
  number(cells, arrivals) {
    for (const [point, cell] of cells) {
      const number = arrivals.lastIndexOf(point) + 1;
      if (number) this.write(point, number, cell === "x" ? "#fff" : "#111", number < 100 ? 1 : 0.85);
    }
  }
}
