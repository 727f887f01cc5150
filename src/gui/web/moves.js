// The list of moves with its variations and comments, and stepping through it.

import { button, byId, confirmed, isTyping, make } from "./dom.js";
import { moveWords } from "./narration.js";
import { prefer, preferences } from "./preferences.js";
import { t } from "./words.js";

/** @import { TreeNode } from "./record.js" */
/** @import { Session } from "./session.js" */

/** In a larger tree, a variation that is not being looked at shows only its first move. */
const MOST_NODES_SHOWN = 600;
const LONGEST_REMARK = 80;
/** @type {Record<string, string>} */
const KEYS = { Home: "first", ArrowLeft: "back", PageUp: "back", ArrowRight: "forward", PageDown: "forward", End: "last" };
/** @type {Record<string, string>} */
export const MARK_CLASSES = { "?": "mistake", "??": "blunder" };

const comment = byId("comment", HTMLTextAreaElement);
const mark = byId("mark", HTMLSelectElement);

/** @param {Session} session */
export function listMoves(session) {
  /** The line that the steps walk along. */
  const line = () => (session.mode === "play" ? session.game.head.path() : session.node.line());
  const steps = { first: -Infinity, back: -1, forward: 1, last: Infinity };
  /** @param {number} step */
  const stepped = (step) => {
    const nodes = line();
    return nodes[Math.min(Math.max(nodes.indexOf(session.node) + step, 0), nodes.length - 1)];
  };
  for (const [id, step] of Object.entries(steps)) {
    button(id).onclick = () => session.act(() => session.visit({ node: stepped(step) }));
  }
  addEventListener("keydown", (event) => {
    const isElsewhere = event.defaultPrevented || isTyping(event) || document.querySelector("dialog[open]");
    if (isElsewhere || event.altKey || event.ctrlKey || event.metaKey || !(event.key in KEYS) || session.mode === "setup") return;
    event.preventDefault();
    button(KEYS[event.key]).click();
  });
  button("numbers").onclick = () => {
    prefer({ showsNumbers: !preferences.showsNumbers });
    session.emit("draw");
  };
  annotate(session);
  session.on("draw", () => {
    const { node, game } = session;
    for (const [id, step] of Object.entries(steps)) button(id).disabled = stepped(step) === node;
    Object.assign(button("numbers"), { hidden: game.kind !== "gomoku", ariaPressed: String(preferences.showsNumbers) });
    if (comment.value !== node.comment) comment.value = node.comment;
    mark.value = node.mark;
    mark.disabled = !node.move;
    button("promote").disabled = node.isOnMainLine;
    button("prune").disabled = !node.parent;
    drawList(session);
  });
}

/** @param {Session} session */
function annotate(session) {
  const edited = () => {
    drawList(session);
    session.emit("edit");
  };
  comment.oninput = () => {
    session.node.comment = comment.value;
    edited();
  };
  mark.onchange = () => {
    session.node.mark = mark.value;
    edited();
  };
  button("promote").onclick = () => session.act(() => session.visit({}, () => session.game.record.promote(session.node)));
  button("prune").onclick = async () => {
    const { game, node } = session;
    const { parent } = node;
    if (!parent || !(await confirmed(t("pruneQuestion", { move: moveWords(node.move) }), t("delete")))) return;
    const remove = () => {
      if (game.head.path().includes(node)) game.head = parent;
      game.record.remove(node);
    };
    session.act(() => session.visit({ node: parent }, remove));
  };
}

/** @param {Session} session */
function drawList(session) {
  const { game, mode } = session;
  const list = byId("moves");
  const hadFocus = list.contains(document.activeElement);
  if (mode === "play") list.replaceChildren(...game.head.path().flatMap((it) => (it.move ? entry(session, it) : [])));
  else list.replaceChildren(...tree(session));
  const current = list.querySelector("[aria-current=true]");
  if (!(current instanceof HTMLElement)) return;
  list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
  if (hadFocus) current.focus({ preventScroll: true });
}

/**
 * @param {Session} session
 * @param {TreeNode} node
 */
function entry(session, node) {
  const sign = session.mode === "play" ? "" : node.mark || (node.judgement?.mark ?? "");
  const isCurrent = node === session.node;
  const it = make("button", { className: MARK_CLASSES[sign] ?? "", ariaCurrent: String(isCurrent), tabIndex: isCurrent ? 0 : -1 });
  it.append(node.move ? moveWords(node.move) + sign : t(node.parent ? "note" : "beginning"));
  if (node.move) it.dataset.number = String(node.ply);
  it.disabled = Boolean(node.unplayedBy);
  it.onclick = () => session.act(() => node.isPlayable && session.visit({ node }));
  return it;
}

/** @param {Session} session */
function tree(session) {
  const { record } = session.game;
  const path = new Set(session.node.path());
  const isSmall = record.nodes().length <= MOST_NODES_SHOWN;
  /**
   * @param {TreeNode} first
   * @returns {(HTMLElement | string)[]}
   */
  function line(first) {
    if (!isSmall && !path.has(first)) return [entry(session, first), first.children.length ? "…" : ""];
    const parts = [];
    for (let node = first; node; node = node.children[0]) {
      parts.push(entry(session, node));
      const remark = node.comment.length > LONGEST_REMARK ? `${node.comment.slice(0, LONGEST_REMARK)}…` : node.comment;
      if (remark) parts.push(make("span", { className: "remark" }, remark));
      const others = node === first ? [] : (node.parent?.children.slice(1) ?? []);
      parts.push(...others.map((it) => make("div", { className: "variation" }, ...line(it))));
    }
    return parts;
  }
  return line(record.root);
}
