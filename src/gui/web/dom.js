// Finding and making elements. Text is only ever set as text.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 */
export function byId(id, kind) {
  /** @type {unknown} */
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page has no ${id}`);
  return /** @type {T} */ (element);
}

/** @param {string} id */
export const button = (id) => byId(id, HTMLButtonElement);
/** @param {string} id */
export const dialog = (id) => byId(id, HTMLDialogElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * Sets the options of a list, and keeps its value if that is still among them.
 * @param {HTMLSelectElement} select
 * @param {[value: string, words: string][]} options
 */
export function fill(select, options, wanted = select.value) {
  select.replaceChildren(...options.map(([value, words]) => new Option(words, value)));
  if (options.some(([value]) => value === wanted)) select.value = wanted;
}

/**
 * Asks before something that cannot be undone.
 * @param {string} question
 * @param {string} verb the words on the button that says yes
 * @returns {Promise<boolean>}
 */
export function confirmed(question, verb) {
  const box = dialog("confirm-dialog");
  byId("question").textContent = question;
  byId("confirm").textContent = verb;
  box.returnValue = "";
  box.showModal();
  return new Promise((resolve) => (box.onclose = () => resolve(box.returnValue === "yes")));
}

/** @param {Event} event */
export const isTyping = ({ target }) =>
  target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select");
