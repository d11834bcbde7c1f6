// Builds elements. Strings only ever become text nodes, so nothing from a review can turn into markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} [attributes] False and undefined are left out.
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's content.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.flat().filter(Boolean)));
}

/**
 * @param {string} label
 * @param {() => void} onClick
 */
export function button(label, onClick, look = "button") {
  const element = h("button", { type: "button", class: look }, label);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * A symbol that repeats what the words beside it say.
 * @param {string} symbol
 */
export const glyph = (symbol) => h("span", { class: "glyph", "aria-hidden": "true" }, symbol);

/** @param {string} words */
export const forScreenReaders = (words) => h("span", { class: "unseen" }, words);

/**
 * An element of the page's fixed frame.
 * @param {string} selector
 */
export const framePart = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
