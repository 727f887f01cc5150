// The players' clocks. They run only while the game is open for play in this tab.

/** @import { Game } from "./game.js" */
/** @import { TreeNode } from "./record.js" */
/** @import { Session } from "./session.js" */

/** @typedef {{ game: Game, head: TreeNode, side: number, since: number }} Turn */

const TICK_MS = 100;
const SHORT_MS = 20_000;

/** @param {Session} session */
export function runClocks(session) {
  /** @type {Turn | undefined} */
  let running;

  function charge() {
    const clock = running?.game.terms.clock;
    if (!running || !clock) return;
    const now = performance.now();
    clock.left[running.side] = Math.max(clock.left[running.side] - (now - running.since), 0);
    running.since = now;
  }

  function draw() {
    session.game.terms.clock?.left.forEach((ms, side) => {
      const [face, seconds] = [document.getElementById(`clock-${side}`), Math.ceil(ms / 1000)];
      face?.replaceChildren(`${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
      face?.classList.toggle("short", ms < SHORT_MS);
    });
  }

  /** @param {Turn} loser */
  function flag({ game, head, side }) {
    running = undefined;
    session.act(() => {
      if (session.game !== game || game.head !== head || game.record.result) return undefined;
      game.record.promote(head);
      game.record.result = `p${2 - side}win timeout`;
      return session.visit({ node: head });
    });
  }

  session.on("arrive", () => {
    charge();
    const { game, mode, turn: side } = session;
    const { clock, engine } = game.terms;
    const before = running?.game === game ? running : undefined;
    if (clock && before?.head === game.head.parent) clock.left[before.side] += clock.increment;
    // Looking back at earlier moves does not stop a person's clock.
    const isLookingBack = mode === "play" && session.node !== game.head && before?.side !== engine;
    const runs = clock && session.isLive && game.head.ply > 0;
    running = runs ? { game, head: game.head, side, since: performance.now() } : isLookingBack ? before : undefined;
  });
  session.on("draw", draw);
  setInterval(() => {
    if (!running) return;
    charge();
    draw();
    if (running.game.terms.clock?.left[running.side] === 0) flag(running);
  }, TICK_MS);
}
