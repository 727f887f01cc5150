// Each game's rules, with pictures.

import { button, byId, dialog, make } from "./dom.js";
import { KINDS } from "./game.js";
import { report } from "./notices.js";
import { Marks, emptyBoard, loadBoard } from "./surface.js";
import { t } from "./words.js";

/** @import { Session } from "./session.js" */

/**
 * A game, and the points or lines that get each piece or mark.
 * @typedef {{ game: string } & Record<string, string>} Picture
 */

const SMALL = "gomoku size 7";
const TWELVE = "chengsan rule twelve";

/** @type {Record<string, Record<string, Picture | null>>} The first picture is the game's cover. */
const LESSONS = {
  gomoku: {
    five: { game: SMALL, x: "b2 c3 d4 e5 f6 c5", o: "c4 e4 d3 d5 e3", five: "b2-f6" },
    block: { game: SMALL, x: "c4 d4 e4", o: "d5 c3", better: "b4 f4" },
    overline: { game: SMALL, x: "a4 b4 c4 d4 e4 f4", o: "b5 c3 d5 e3 f6" },
    renju: { game: SMALL, x: "c4 e4 d5 d3", o: "b6 f2 f6 b2", cross: "d4" },
    caro: { game: SMALL, x: "b4 c4 d4 e4 f4", o: "a4 g4 c5 e3" },
    swap2: { game: SMALL, x: "d4 f3", o: "c5" },
    soosyrv8: { game: SMALL, x: "d4 e6", o: "d5 c3", offer: "e4 f5 c6" },
    taraguchi10: null,
  },
  reversi: {
    enclose: { game: "reversi", x: "d5 e4", o: "d4 e5", legal: "d3 c4 f5 e6" },
    flip: { game: "reversi", x: "d5 e4 e5 f5", o: "d4", to: "f5", flipped: "e5" },
    end: { game: "reversi", x: "a1 b1 c1 a2 b2 c2 a3 c3 d4 d5 e5", o: "d2 b3 d3 e3 c4 e4 f4 c5", better: "h1 a8 h8" },
  },
  chengsan: {
    place: { game: TWELVE, x: "b6 d5 f2", o: "d6 c4 e3" },
    mill: { game: TWELVE, x: "b6 d6 f6", o: "a1 d1 g1 e4 c4", mill: "b6-d6-f6", target: "e4 c4" },
    marker: { game: TWELVE, x: "b6 d6 f6", o: "a1 d1 c4", "*": "e4" },
    slide: { game: TWELVE, x: "a7 d7 g4 b4", o: "f4 d2 c5 b6", arrow: "g4-g7" },
    win: null,
    nine: { game: "chengsan rule nine", x: "d7 d6 d5 b2", o: "a4 f4 e3", mill: "d7-d6-d5" },
    morris: { game: "chengsan rule morris", x: "a1 d1 e5", o: "b6 d6 f4 c3 a7", arrow: "e5-g1" },
  },
};

/** @param {Picture} picture */
async function draw({ game, ...parts }) {
  await loadBoard(game);
  const board = emptyBoard(game);
  board.ariaHidden = "true";
  const [under, marks] = [new Marks(board), new Marks(board)];
  /** @type {Record<string, (where: string) => unknown>} */
  const painters = {
    mill: (line) => under.line("mill fresh", line),
    five: (line) => marks.line("row-of-five", line),
    arrow: (line) => marks.arrow(line.split("-")[0], line.split("-")[1]),
    cross: (point) => marks.cross(point),
    legal: (point) => marks.circle("legal", point, 0.32),
    flipped: (point) => marks.circle("flipped", point, 0.2),
    target: (point) => marks.circle("target", point, 1.15),
  };
  for (const [part, places] of Object.entries(parts)) {
    for (const place of places.split(" ")) (painters[part] ?? ((point) => marks.put(part, point)))(place);
  }
  return board;
}

/** @param {string} kind */
export const cover = (kind) => draw(/** @type {Picture} */ (Object.values(LESSONS[kind])[0]));

/** @param {string} kind */
async function showLessons(kind) {
  const sections = Object.entries(LESSONS[kind]).map(async ([name, picture]) => {
    const [title, ...text] = t(`lesson.${kind}.${name}`).split("\n");
    const words = make("div", {}, make("h3", {}, title), make("p", {}, text.join("\n")));
    const section = make("section", {}, words);
    if (picture) section.prepend(await draw(picture));
    return section;
  });
  byId("lessons").replaceChildren(...(await Promise.all(sections)));
}

/** @param {Session} session */
export function teachRules(session) {
  /** @param {string} value */
  const tab = (value) => {
    const radio = make("input", { type: "radio", name: "lesson", value, checked: value === session.game.kind });
    radio.onchange = () => showLessons(value).catch(report);
    return make("label", {}, radio, t(`game.${value}`));
  };
  button("rules").onclick = () => {
    byId("rules-games").replaceChildren(...KINDS.map(tab));
    showLessons(session.game.kind).then(() => dialog("rules-dialog").showModal(), report);
  };
}
