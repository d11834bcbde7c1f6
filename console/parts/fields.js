// Labelled form controls.

import { h } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */

let lastId = 0;

export const newId = () => `field-${++lastId}`;

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {...Child} extras
 */
export function field(label, control, ...extras) {
  control.id ||= newId();
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, ...extras);
}

/**
 * A group of radio buttons or checkboxes.
 * @param {object} group
 * @param {string} group.legend
 * @param {"radio" | "checkbox"} group.type
 * @param {string} group.look
 * @param {{value: string, label: Child | Child[]}[]} group.options
 * @param {string[]} group.chosen
 * @param {(chosen: string[]) => void} group.onChange
 */
export function choices({ legend, type, look, options, chosen, onChange }) {
  const name = newId();
  const inputs = options.map(({ value }) => h("input", { type, name, value, checked: chosen.includes(value) }));
  const labels = options.map(({ label }, place) => h("label", {}, inputs[place], h("span", {}, label)));
  const group = h("fieldset", { class: "field" }, h("legend", {}, legend), h("div", { class: look }, labels));
  group.addEventListener("change", () => onChange(inputs.filter((box) => box.checked).map((box) => box.value)));
  return group;
}
