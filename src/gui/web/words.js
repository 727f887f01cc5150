// The page's words in the chosen language.

import { chinese } from "./chinese.js";
import { english } from "./english.js";

/** @type {Record<string, Record<string, string>>} */
const LANGUAGES = { en: english, "zh-Hans": chinese };

export const language = () => document.documentElement.lang;

/** The first of the browser's languages that we speak. */
export function browserLanguage() {
  return navigator.languages.find((it) => /^(zh|en)\b/.test(it))?.startsWith("zh") ? "zh-Hans" : "en";
}

/** @param {string} key */
export const hasWords = (key) => Object.hasOwn(english, key);

/**
 * A key that we have no words for, such as a reason in someone's record, stands for itself.
 * @param {string} key
 * @param {Record<string, string | number>} values for each `{name}` in the words
 */
export function t(key, values = {}) {
  if (!hasWords(key)) return key.slice(key.indexOf(".") + 1);
  return LANGUAGES[language()][key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {string} code */
export function setLanguage(code) {
  document.documentElement.lang = code in LANGUAGES ? code : "en";
  for (const it of document.querySelectorAll("[data-t]")) it.textContent = t(it.getAttribute("data-t") ?? "");
  for (const it of document.querySelectorAll("[data-label]")) {
    const label = t(it.getAttribute("data-label") ?? "");
    it.setAttribute("aria-label", label);
    it.setAttribute(it instanceof HTMLTextAreaElement ? "placeholder" : "title", label);
  }
}
