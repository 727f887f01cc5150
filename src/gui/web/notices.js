// Messages over the page: what went wrong, and what was guessed in reading a file.

import { byId, make } from "./dom.js";
import { Refusal } from "./server.js";
import { hasWords, t } from "./words.js";

const SHOWN_MS = 12_000;
/** These last until the page can reach its engine again. */
const OUTAGES = ["offline", "token", "too-many-engines", "engine-died"];

const holder = byId("notices");
/** @type {Map<string, HTMLElement>} */
const shown = new Map();

/**
 * A notice replaces the last one with its key.
 * @param {string} key
 * @param {string} detail the engine's own words, which are English
 */
export function notify(key, detail, { className = "", lasts = false } = {}) {
  const words = make("div", {}, t(key), make("small", { lang: "en" }, detail));
  if (lasts && shown.get(key)?.isConnected && shown.get(key)?.firstChild?.isEqualNode(words)) return;
  const close = make("button", { className: "plain", ariaLabel: t("close") }, "✕");
  const notice = make("div", { className: `notice ${className}` }, words, close);
  close.onclick = () => notice.remove();
  if (!lasts) setTimeout(() => notice.remove(), SHOWN_MS);
  dismiss(key);
  shown.set(key, notice);
  holder.append(notice);
  placeNotices();
}

/** A dialog covers all that is outside it. */
export function placeNotices() {
  (document.querySelector("dialog[open]") ?? document.body).prepend(holder);
}

/** @param {string} key */
export function dismiss(key) {
  shown.get(key)?.remove();
  shown.delete(key);
}

/** @param {unknown} error */
export function report(error) {
  if (!(error instanceof Refusal)) reportError(error);
  const { code, message } = error instanceof Refusal ? error : new Refusal("unknown", String(error));
  const key = hasWords(`error.${code}`) ? `error.${code}` : "error.unknown";
  const isOutage = OUTAGES.includes(code);
  notify(key, isOutage ? "" : message, { className: "trouble", lasts: isOutage || code === "storage" });
}

export const hasOutage = () => OUTAGES.some((code) => shown.has(`error.${code}`));
export const endOutage = () => OUTAGES.forEach((code) => dismiss(`error.${code}`));
