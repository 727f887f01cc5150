// Requests to `tristone gui`. Every path is relative, and so carries the address's token.

/** An `error CODE: detail` from the server or from an engine. */
export class Refusal extends Error {
  /** @param {string} code */
  constructor(code, detail = "") {
    super(detail);
    this.code = code;
  }

  /** @param {string} line */
  static read(line) {
    const [, code, detail] = line.match(/^error ([\w-]+): (.*)/) ?? ["", "unknown", line];
    return new Refusal(code, detail);
  }
}

/**
 * @param {unknown} error
 * @param {string[]} codes
 */
export const isRefusal = (error, ...codes) => error instanceof Refusal && codes.includes(error.code);

/**
 * @param {string} method
 * @param {string} path
 * @param {RequestInit} options
 */
export async function request(method, path, options = {}) {
  let response, text;
  try {
    response = await fetch(path, { method, ...options });
    text = await response.text();
  } catch {
    throw new Refusal("offline");
  }
  if (!response.ok) throw Refusal.read(text);
  return text;
}

/** Runs tasks one after another. */
export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  length = 0;

  /**
   * @template T
   * @param {() => T | Promise<T>} task
   * @returns {Promise<T>}
   */
  add(task) {
    this.length++;
    const result = this.#last.then(task).finally(() => this.length--);
    // A failure is for whoever added the task.
    this.#last = result.catch(() => {});
    return result;
  }
}
