// A game's tree of moves, read from and written in Tristone's own format. The engine turns every
// other format into that one and back. Lines that the page has no use for are kept as they are.

/** A result for one of these reasons is on the board, where the engine sees it. */
const SHOWN_RESULT = /^\w+ (five|discs|too-few|board-full|blocked|repetition|no-capture)$/;
const RESULT_TAG = /^tag (Result|Termination) (.*)/is;
const FIRST_VERSION_WITH_TREES = 2;

/** @typedef {{ mover: number, chances: number, best: string, mark: string }} Judgement */

export class TreeNode {
  /** @type {TreeNode[]} The first goes on with the line, and the others are variations. */
  children = [];
  comment = "";
  mark = "";
  /** @type {string[]} */
  otherLines = [];
  /** For a move that our rules do not reach, the side that made it. */
  unplayedBy = "";
  /** @type {Judgement | undefined} */
  judgement;

  /**
   * @param {TreeNode | null} parent
   * @param {string} move empty in the root, and in a node that only comments or sets up
   */
  constructor(parent, move) {
    this.parent = parent;
    this.move = move;
    /** @type {number} */
    this.ply = (parent?.ply ?? 0) + (move ? 1 : 0);
    parent?.children.push(this);
  }

  get setsUp() {
    return this.otherLines.some((line) => line.startsWith("setup"));
  }

  /** @returns {boolean} */
  get isPlayable() {
    return this.path().every((it) => !it.unplayedBy);
  }

  /** The nodes from the root to this one. */
  path() {
    /** @type {TreeNode[]} */
    const nodes = [];
    for (let it = /** @type {TreeNode | null} */ (this); it; it = it.parent) nodes.push(it);
    return nodes.reverse();
  }

  /** The path, and how it goes on. */
  line() {
    const nodes = this.path();
    for (let it = this.children[0]; it && !it.unplayedBy; it = it.children[0]) nodes.push(it);
    return nodes;
  }

  get isOnMainLine() {
    return this.path().every((it) => !it.parent || it.parent.children[0] === it);
  }

  /**
   * The child with this move, which is added if it is new.
   * @param {string} move
   */
  after(move) {
    return this.children.find((it) => it.move === move && !it.unplayedBy) ?? new TreeNode(this, move);
  }
}

export class GameRecord {
  version = FIRST_VERSION_WITH_TREES;
  names = ["", ""];
  /** @type {string[]} */
  tags = [];
  /** A set-up position. */
  fen = "";
  /** How it ended off the board, such as `p1win resign`. */
  result = "";
  root = new TreeNode(null, "");

  /** @param {string} game the words that follow `newgame` */
  constructor(game) {
    this.game = game;
  }

  /** Every node, each line before its variations. */
  nodes() {
    const [found, pending] = [/** @type {TreeNode[]} */ ([]), [this.root]];
    for (let node; (node = pending.pop()); ) {
      found.push(node);
      pending.push(...node.children.toReversed());
    }
    return found;
  }

  /** The recorded result is the main line's, so it becomes a comment when that line changes. */
  retireResult() {
    const tags = this.tags.map((tag) => tag.match(RESULT_TAG)).filter((it) => it !== null);
    const remarks = tags.map(([, name, value]) => `${name}: ${JSON.parse(value)}`);
    const end = this.root.line().at(-1) ?? this.root;
    end.comment = [end.comment, this.result && `Result: ${this.result}`, ...remarks].filter(Boolean).join("\n");
    this.tags = this.tags.filter((tag) => !RESULT_TAG.test(tag));
    this.result = "";
  }

  /**
   * Leads the main line through a node.
   * @param {TreeNode} node
   */
  promote(node) {
    if (node.isOnMainLine) return;
    this.retireResult();
    for (const it of node.path()) {
      if (it.parent) it.parent.children = [it, ...it.parent.children.filter((other) => other !== it)];
    }
  }

  /** @param {TreeNode} node */
  remove(node) {
    if (node.isOnMainLine) this.retireResult();
    if (node.parent) node.parent.children = node.parent.children.filter((it) => it !== node);
  }
}

/**
 * Also gives the node that the game stands at.
 * @param {string} text
 */
export function readRecord(text) {
  const record = new GameRecord("");
  let node = record.root;
  /** @type {TreeNode | undefined} */
  let current;
  for (const line of text.split("\n").filter(Boolean)) {
    const [key, ...words] = line.split(" ");
    const value = words.join(" ");
    if (["redo", "unplayed", "back"].includes(key)) current ??= node;
    if (key === "tristone-game") record.version = Math.max(record.version, Number(value));
    else if (key === "game" || key === "fen") record[key] = value;
    else if (key === "p1" || key === "p2") record.names[key === "p1" ? 0 : 1] = value;
    else if (key === "tag") record.tags.push(line);
    else if (key === "result") record.result = SHOWN_RESULT.test(value) ? "" : value;
    else if (key === "moves" || key === "redo") node = words.reduce((it, move) => new TreeNode(it, move), node);
    else if (key === "unplayed") node = Object.assign(new TreeNode(node, words[1]), { unplayedBy: words[0] });
    else if (key === "node") node = new TreeNode(node, "");
    else if (key === "back") for (let step = 0; step < Number(value); step++) node = node.parent ?? node;
    else if (key === "mark") node.mark = value;
    else if (key === "comment") node.comment = JSON.parse(value);
    else node.otherLines.push(line);
  }
  return { record, current: current ?? node };
}

/**
 * @param {GameRecord} record
 * @param {object} options
 * @param {TreeNode[]} [options.nodes] the part of the tree to write
 * @param {TreeNode} [options.current] the node of the main line whose followers are taken back
 * @param {boolean} [options.marksJudged] whether a review's marks are written too
 */
export function writeRecord(record, { nodes = record.nodes(), current, marksJudged = false } = {}) {
  const lines = [`tristone-game ${record.version}`, `game ${record.game}`];
  record.names.forEach((name, side) => name && lines.push(`p${side + 1} ${name}`));
  lines.push(...record.tags, ...(record.fen ? [`fen ${record.fen}`] : []));
  let [key, previous] = ["moves", record.root];
  for (const node of nodes) {
    let back = 0;
    for (let it = previous; it.parent && it !== node.parent; it = it.parent) back++;
    if (back) key = "moves";
    if (back) lines.push(`back ${back}`);
    if (node.unplayedBy) lines.push(`unplayed ${node.unplayedBy} ${node.move}`);
    else if (node.parent) lines.push(node.move ? `${key} ${node.move}` : "node");
    lines.push(...node.otherLines);
    const mark = node.mark || (marksJudged && node.judgement?.mark);
    if (mark) lines.push(`mark ${mark}`);
    if (node.comment) lines.push(`comment ${JSON.stringify(node.comment.toWellFormed())}`);
    if (node === current) key = "redo";
    previous = node;
  }
  if (record.result) lines.push(`result ${record.result}`);
  return `${lines.join("\n")}\n`;
}
