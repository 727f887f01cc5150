// Judges each move of a line as `tristone analyze` does, and draws the graph of the chances.

import { shape } from "./board.js";
import { button, byId } from "./dom.js";
import { MARK_CLASSES } from "./moves.js";
import { moveWords } from "./narration.js";
import { report } from "./notices.js";
import { chances, discs } from "./scores.js";
import { search } from "./search.js";
import { t } from "./words.js";

/** @import { Analysis } from "./analysis.js" */
/** @import { Game } from "./game.js" */
/** @import { Judgement, TreeNode } from "./record.js" */
/** @import { Line } from "./search.js" */
/** @import { Session } from "./session.js" */

const LIMITS = "movetime 200";
/** The chances of winning that a mistake and a blunder throw away, at least. */
const MISTAKE = 0.15;
const BLUNDER = 0.35;
const MISTAKE_DISCS = 8;

const graph = byId("graph", SVGSVGElement);

/**
 * @param {Line} best
 * @param {Line} played
 * @param {string} kind
 */
function markOf(best, played, kind) {
  const lost = chances(best, kind) - chances(played, kind);
  /** @param {Line} line */
  const forced = (line) => (line.isMate ? Math.sign(line.score) : 0);
  const dropsDiscs = kind === "reversi" && discs(best) - discs(played) >= MISTAKE_DISCS;
  return lost >= BLUNDER ? "??" : lost >= MISTAKE || forced(played) < forced(best) || dropsDiscs ? "?" : "";
}

/**
 * @param {Game} game
 * @param {TreeNode} node
 * @param {AbortSignal} signal
 * @returns {Promise<Judgement | undefined>}
 */
async function judge({ record, kind }, { parent, move }, signal) {
  const first = parent && (await search(record, parent, LIMITS, signal));
  if (!first) return undefined;
  const played = first.move === move ? first : await search(record, parent, `${LIMITS} searchmoves ${move}`, signal);
  if (!played) return undefined;
  const own = chances(played.best, kind);
  return { mover: first.mover, chances: first.mover ? 1 - own : own, best: first.move, mark: markOf(first.best, played.best, kind) };
}

/**
 * @param {Session} session
 * @param {Analysis} analysis
 */
export function reviewGames(session, analysis) {
  /** @type {{ game: Game, stop: AbortController, progress: string } | undefined} */
  let running;
  const moves = () => session.node.line().filter((it) => it.move);

  async function review() {
    const own = (running = { game: session.game, stop: new AbortController(), progress: "" });
    analysis.pause(true);
    // Going backwards lets the hash table carry what happened later to the positions that led there.
    const nodes = moves().reverse();
    try {
      for (const [done, node] of nodes.entries()) {
        own.progress = `${done}/${nodes.length}`;
        draw();
        node.judgement = (await judge(own.game, node, own.stop.signal)) ?? node.judgement;
        if (own.stop.signal.aborted) break;
      }
    } finally {
      running = undefined;
      analysis.pause(false);
      session.emit("draw");
      session.emit("edit");
    }
  }

  function draw() {
    if (session.mode !== "study") return;
    const nodes = moves();
    button("start-review").textContent = running ? t("stopReview", { progress: running.progress }) : t("review");
    button("start-review").disabled = !running && !nodes.length;
    const isJudged = nodes.some((it) => it.judgement);
    graph.toggleAttribute("hidden", !isJudged);
    byId("review-summary").textContent = isJudged && !running ? summary(session, nodes) : "";
    if (isJudged) drawGraph(nodes, session.node);
  }

  button("start-review").onclick = () => (running ? running.stop.abort() : review().catch(report));
  graph.onclick = ({ clientX }) => {
    const [box, nodes] = [graph.getBoundingClientRect(), moves()];
    const node = nodes[Math.floor(((clientX - box.left) / box.width) * nodes.length)];
    session.act(() => session.visit({ node }));
  };
  session.on("arrive", () => {
    const { game, mode, node: { judgement, move } } = session;
    if (running?.game !== game || mode !== "study") running?.stop.abort();
    if (mode !== "study" || !judgement?.mark) return;
    session.advice = () => t(MARK_CLASSES[judgement.mark], { move: moveWords(move), best: moveWords(judgement.best) });
  });
  session.on("draw", draw);
}

/**
 * @param {Session} session
 * @param {TreeNode[]} nodes
 */
function summary({ game }, nodes) {
  const sides = [0, 1].map((side) => {
    /** @param {string} mark */
    const count = (mark) => nodes.filter(({ judgement }) => judgement?.mover === side && judgement.mark === mark).length;
    return t("reviewSummary", { name: game.name(side), mistakes: count("?"), blunders: count("??") });
  });
  return [...sides, t("graphHelp", { name: game.name(0) })].join(" ");
}

/**
 * Each move has a column one unit wide.
 * @param {TreeNode[]} nodes
 * @param {TreeNode} current
 */
function drawGraph(nodes, current) {
  const width = nodes.length;
  const heights = nodes.map((it) => 100 * (1 - (it.judgement?.chances ?? 0.5)));
  const line = heights.map((y, x) => `${x + 0.5},${y}`).join(" ");
  graph.setAttribute("viewBox", `0 0 ${width} 100`);
  graph.replaceChildren();
  shape(graph, "polygon", { points: `0,100 0,${heights[0]} ${line} ${width},${heights.at(-1)} ${width},100` });
  shape(graph, "line", { x2: width, y1: 50, y2: 50 });
  nodes.forEach((node, index) => {
    const [x, y] = [index + 0.5, Math.min(Math.max(heights[index], 8), 92)];
    if (node === current) shape(graph, "line", { x1: x, x2: x, y2: 100, class: "here" });
    if (node.judgement?.mark) shape(graph, "line", { x1: x, x2: x, y1: y, y2: y, class: MARK_CLASSES[node.judgement.mark] });
  });
}
