// One engine process, spoken to in the native protocol. Each request sets up all that it needs,
// so when the process has gone, the request is simply made again to a new one.

import { report } from "./notices.js";
import { Queue, Refusal, isRefusal, request } from "./server.js";

const MOST_ATTEMPTS = 3;
/** A searching engine prints every second, so one that is silent for this long has hung. */
const LONGEST_SILENCE_MS = 30_000;

/** @typedef {{ signal?: AbortSignal, onLine?: (line: string) => void }} Watcher */

export class Engine {
  #id = "";
  #queue = new Queue();
  /** The settings of the process's last `newgame`. */
  #game = "";

  /**
   * Sends commands that are answered at once.
   * @param {string} game
   * @param {string[]} commands
   */
  async ask(game, commands) {
    const printed = await this.#run(game, [...commands, "isready"], "readyok", {});
    return printed.slice(0, -1);
  }

  /**
   * Sends commands that end in a `go`. The signal stops the search.
   * @param {string} game
   * @param {string[]} commands
   * @param {Watcher} watcher
   */
  search(game, commands, watcher) {
    return this.#run(game, commands, "bestmove", watcher);
  }

  /** Keeps the process from counting as abandoned, and finds out if it has died. */
  async greet() {
    if (this.#id && !this.#queue.length) await this.ask("", []);
  }

  end() {
    // The server ends it anyway once it hears no more.
    if (this.#id) request("DELETE", `engines/${this.#id}`, { keepalive: true }).catch(() => {});
    this.#id = "";
  }

  /**
   * @param {string} game empty for whichever is set
   * @param {string[]} commands
   * @param {string} lastWord starts the last line of the reply
   * @param {Watcher} watcher
   */
  #run(game, commands, lastWord, watcher) {
    return this.#queue.add(async () => {
      for (let attempt = 1; !watcher.signal?.aborted; attempt++) {
        try {
          if (!this.#id) [this.#id, this.#game] = [await request("POST", "engines"), ""];
          // A new game clears the hash table, so it is started only when it must be.
          const start = game && game !== this.#game ? [`newgame ${game}`] : [];
          const printed = await this.#converse([...start, ...commands], lastWord, watcher);
          this.#game = commands.some((it) => it.startsWith("import")) ? "" : game || this.#game;
          return printed.slice(start.length);
        } catch (error) {
          this.end();
          if (!isRefusal(error, "engine-died", "engine-ended") || attempt === MOST_ATTEMPTS) throw error;
          if (isRefusal(error, "engine-died")) report(new Refusal("engine-restarted"));
        }
      }
      return [];
    });
  }

  /**
   * @param {string[]} commands
   * @param {string} lastWord
   * @param {Watcher} watcher
   */
  async #converse(commands, lastWord, { signal, onLine }) {
    /** @type {string[]} */
    const printed = [];
    let [body, lastHeard] = [commands.join("\n"), performance.now()];
    while (!printed.at(-1)?.startsWith(lastWord)) {
      const lines = (await request("POST", `engines/${this.#id}`, { body })).split("\n").slice(0, -1);
      if (lines.length) lastHeard = performance.now();
      if (performance.now() - lastHeard > LONGEST_SILENCE_MS) throw new Refusal("engine-died");
      for (const line of lines) {
        if (!line.startsWith("info ") || line.startsWith("info string")) printed.push(line);
        else if (!signal?.aborted) onLine?.(line);
      }
      body = signal?.aborted ? "stop" : "";
    }
    return printed;
  }
}

/** Answers questions about the rules, so it is never busy. */
export const referee = new Engine();
/** Searches. */
export const thinker = new Engine();

/**
 * Throws the first error among an engine's lines.
 * @param {string[]} printed
 */
export function checked(printed) {
  const error = printed.find((line) => line.startsWith("error "));
  if (error) throw Refusal.read(error);
  return printed;
}

/**
 * The words after the first.
 * @param {string} line
 */
export const items = (line) => line.split(" ").slice(1);

/**
 * The keys and values after the first word, as in the status line.
 * @param {string} line
 * @returns {Record<string, string>}
 */
export function pairs(line) {
  return Object.fromEntries(items(line).flatMap((key, at, words) => (at % 2 ? [] : [[key, words[at + 1]]])));
}
