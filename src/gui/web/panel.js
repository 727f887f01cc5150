// The title, the two players, the words beside the board, and the switch between play and study.

import { button, byId, make } from "./dom.js";
import { colourOf, describeSettings } from "./game.js";
import { choiceWords, news, state, tally } from "./narration.js";
import { pieceIcon } from "./surface.js";
import { t } from "./words.js";

/** @import { Input } from "./input.js" */
/** @import { Session } from "./session.js" */

/**
 * @param {Session} session
 * @param {Input} input
 */
export function showPanel(session, input) {
  button("mode-play").onclick = () => session.act(() => session.visit({ mode: "play", node: session.game.head }));
  button("mode-study").onclick = () => session.act(() => session.visit({ mode: "study" }));
  session.on("draw", () => {
    const { game, mode } = session;
    byId("table").dataset.mode = mode;
    for (const it of document.querySelectorAll("[data-modes]")) {
      it.toggleAttribute("hidden", !it.getAttribute("data-modes")?.includes(mode));
    }
    for (const it of ["play", "study"]) button(`mode-${it}`).ariaPressed = String(it === mode);
    byId("title").textContent = t(`game.${game.kind}`);
    byId("subtitle").textContent = describeSettings(game.settings);
    document.title = `${t(`game.${game.kind}`)} · Tristone`;
    byId("players").replaceChildren(player(session, 0), player(session, 1));
    say(session, input);
  });
}

/**
 * @param {Session} session
 * @param {number} side
 */
function player({ game, position: { status }, turn, ending, mode }, side) {
  const { terms, record } = game;
  const colour = colourOf(status, side);
  const name = terms.engine === 1 - side && !record.names[side] ? t("you") : game.name(side);
  const facts = [name !== game.colourName(colour) && game.colourName(colour), side === terms.engine && t("level", { n: terms.level })];
  const card = make(
    "div",
    { className: `player ${side === turn && !ending ? "to-move" : ""}` },
    pieceIcon(record.game, colour),
    make("b", { title: name }, name),
    make("span", { className: "quiet" }, facts.filter(Boolean).join(" · ") || t(`moves.${side}`)),
    make("span", { className: "tally" }, tally(status, side)),
  );
  if (status.hand && mode === "play") {
    const pile = Array.from({ length: Number(status.hand.split("-")[side]) }, () => pieceIcon(record.game, colour));
    card.append(make("div", { className: "pile" }, ...pile));
  }
  if (terms.clock && mode === "play") card.append(make("time", { id: `clock-${side}` }));
  return card;
}

/**
 * @param {Session} session
 * @param {Input} input
 */
function say(session, input) {
  const [headline, task] = state(session, input);
  const sentences = [task, ...(input.mustTake ? [] : news(session))].filter(Boolean);
  byId("say").classList.toggle("over", Boolean(session.ending));
  byId("status").textContent = headline;
  byId("advice").textContent = session.advice();
  byId("news").replaceChildren(...sentences.map((it) => make("li", {}, it)));
  byId("choices").replaceChildren(...choices(session, input));
}

/**
 * The buttons that the moment calls for.
 * @param {Session} session
 * @param {Input} input
 */
function choices(session, input) {
  const { game, mode, node, position, signal } = session;
  /** @type {(id: string, words: string, action: () => unknown) => HTMLButtonElement} */
  const choice = (id, words, action) =>
    make("button", { id, onclick: () => session.act(() => signal.aborted || action()) }, words);
  if (input.mustTake) return [choice("put-back", t("putBack"), () => input.putBack())];
  if (mode === "play" && node !== game.head) return [choice("return", t("return"), () => session.visit({ node: game.head }))];
  if (mode === "play" && session.ending) {
    const review = () => session.visit({ mode: "study" }).then(() => button("start-review").click());
    return [choice("again", t("again"), () => button("new").click()), choice("see-review", t("review"), review)];
  }
  const decisions = position.legal.filter((it) => session.takesMoves && !it.to && (mode === "study" || it.text !== "pass"));
  return decisions.map(({ text }) => choice(`choose-${text}`, choiceWords(text, session), () => session.play(text)));
}
