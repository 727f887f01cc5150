// Choices that outlast a game. They are kept on the shelf, beside the games.

import { report } from "./notices.js";
import { Queue, request } from "./server.js";

const PATH = "games/preferences";
const VERSION = 1;
const writes = new Queue();

export const preferences = {
  /** Empty for the browser's own, as is the theme. */
  language: "",
  theme: "",
  analyses: true,
  lineCount: 3,
  showsNumbers: false,
  /** @type {Record<string, string>} The fields of the last new game. */
  newGame: {},
};

/** @returns {Promise<Partial<typeof preferences>>} */
async function stored() {
  const text = await request("GET", PATH);
  try {
    return JSON.parse(text) ?? {};
  } catch {
    // A damaged file costs only the preferences.
    return {};
  }
}

export const loadPreferences = async () => Object.assign(preferences, await stored());

/** @param {Partial<typeof preferences>} changes */
export function prefer(changes) {
  Object.assign(preferences, changes);
  // Another tab may have changed the others.
  const write = async () => request("PUT", PATH, { body: JSON.stringify({ version: VERSION, ...(await stored()), ...changes }) });
  writes.add(write).catch(report);
}
