// Setting up a position by hand. The engine says whether it can exist.

import { button, byId, fill, make } from "./dom.js";
import { Game } from "./game.js";
import { dismiss } from "./notices.js";
import { writeCells } from "./position.js";
import { GameRecord } from "./record.js";
import { t } from "./words.js";

/** @import { Input } from "./input.js" */
/** @import { Session } from "./session.js" */

const COLOURS = ["x", "o"];
const turn = byId("setup-turn", HTMLSelectElement);
const hands = COLOURS.map((colour) => byId(`hand-${colour}`, HTMLInputElement));

/**
 * Begins a new study at a position. The game before it stays on the shelf.
 * @param {Session} session
 * @param {string} fen
 */
export async function studyPosition(session, fen) {
  const record = Object.assign(new GameRecord(session.game.record.game), { fen });
  await session.visit({ game: new Game(record, record.root), node: record.root, mode: "study" });
  dismiss("error.bad-position");
}

/**
 * @param {Session} session
 * @param {Input} input
 */
export function setUpPositions(session, input) {
  /** @type {Map<string, string>} */
  let cells = new Map();
  /** Empty for the eraser. */
  let brush = "x";

  function draw() {
    const { game, position, mode } = session;
    if (mode !== "setup") return;
    const hasHands = Boolean(position.status.hand);
    input.stage.lay(game, cells, new Set(position.points), brush);
    const named = COLOURS.map((it) => /** @type {[string, string]} */ ([it, game.colourName(it)]));
    const brushes = [...named, ...(hasHands ? [["*", t("marker")]] : []), ["", t("erase")]].map(([value, words]) => {
      const radio = make("input", { type: "radio", name: "brush", value, checked: value === brush });
      radio.onchange = () => {
        brush = value;
        input.stage.lay(game, cells, new Set(position.points), brush);
      };
      return make("label", {}, radio, words);
    });
    byId("brushes").replaceChildren(...brushes);
    fill(turn, named);
    for (const [colour, name] of named) byId(`hand-${colour}-words`).textContent = t("inHand", { name });
    for (const hand of hands) hand.closest("label")?.toggleAttribute("hidden", !hasHands);
  }

  input.onPaint = (point) => {
    if (brush && cells.get(point) !== brush) cells.set(point, brush);
    else cells.delete(point);
    draw();
  };
  button("set-up").onclick = () =>
    session.act(async () => {
      const { cells: shown, colour, status } = session.position;
      [cells, brush] = [new Map(shown), "x"];
      hands.forEach((hand, side) => (hand.value = status.hand?.split("-")[side] ?? "0"));
      await session.visit({ mode: "setup" });
      turn.value = colour;
    });
  button("setup-clear").onclick = () => {
    cells.clear();
    draw();
  };
  button("setup-cancel").onclick = () => session.act(() => session.visit({ mode: "study" }));
  byId("setup").onsubmit = (event) => {
    event.preventDefault();
    const { points, status } = session.position;
    const counts = status.hand ? [...hands.map((it) => Number(it.value)), 0] : [];
    session.act(() => studyPosition(session, [writeCells(cells, points), turn.value, ...counts].join(" ")));
  };
  session.on("draw", draw);
}
