// The Recommend view's inputs: hotel, destination, guest, topics, method and weight.

import { h } from "../lib/dom.js";
import { number, topicName } from "../lib/format.js";
import { choices, field } from "../parts/fields.js";
import { guestPicker } from "../parts/guest-picker.js";
import { hotelPicker } from "../parts/hotel-picker.js";

/** @import { Site } from "../lib/types.js" */
/** @import { State } from "../lib/route.js" */
/** @typedef {(changes: State) => void} Change */

const METHODS = [
  {
    value: "",
    route: "recommend",
    name: "Default",
    about: "Fitted to what guests go on to like",
    takesWeight: true,
    takesTopics: true,
  },
  {
    value: "better-than-this",
    route: "recommend/better-than-this",
    name: "Better-than-this",
    about: "Dong and Smyth, as published",
    takesWeight: true,
    needsHotel: true,
  },
  { value: "rus", route: "recommend/rus", name: "RUS", about: "Dragovic and Pera, as published", quotes: 3 },
];

/** @param {State} state */
export const methodOf = (state) => METHODS.find(({ value }) => value === state.method) ?? METHODS[0];

/**
 * @param {Site} site
 * @param {State} state
 * @param {Change} change
 */
export function controls(site, state, change) {
  const topics = choices({
    legend: "What matters to you",
    type: "checkbox",
    look: "chips",
    options: site.topics.filter(({ grave }) => !grave).map(({ topic }) => ({ value: topic, label: topicName(topic) })),
    chosen: state.topics?.split(",") ?? [],
    onChange: (chosen) => change({ topics: chosen.join(",") }),
  });
  topics.disabled = !methodOf(state).takesTopics;
  topics.hidden = !site.topics.length;
  const method = choices({
    legend: "Method",
    type: "radio",
    look: "options",
    options: METHODS.map(({ value, name, about }) => ({ value, label: [name, h("small", {}, about)] })),
    chosen: [methodOf(state).value],
    onChange: ([value]) => {
      change({ method: value });
      topics.disabled = !methodOf(state).takesTopics;
    },
  });
  const rest = h(
    "details",
    { open: matchMedia("(width > 56rem)").matches },
    h("summary", {}, "Destination, guest, topics and method"),
    h(
      "div",
      { class: "stack" },
      destination(site, state, change),
      guestPicker(state.user, (user) => change({ user })),
      topics,
      method,
    ),
  );
  matchMedia("(width > 56rem)").onchange = ({ matches }) => (rest.open ||= matches);
  const hotel = hotelPicker({ label: "Hotel", id: state.hotel, onPick: (picked) => change({ hotel: picked?.id }) });
  return h("aside", { class: "stack", "aria-label": "Search" }, hotel, rest);
}

/**
 * @param {Site} site
 * @param {State} state
 * @param {Change} change
 */
function destination({ cities }, state, change) {
  const sorted = cities.toSorted((a, b) => a.city.localeCompare(b.city));
  const options = sorted.map(({ city, hotels }) => {
    const selected = city.toLowerCase() === state.city?.toLowerCase();
    return h("option", { value: city, selected }, `${city} (${number(hotels)})`);
  });
  const select = h("select", {}, h("option", { value: "" }, "The hotel’s city, or anywhere"), options);
  select.addEventListener("change", () => change({ city: select.value }));
  return field("Destination", select);
}

/**
 * @param {State} state
 * @param {Change} change
 */
export function weightSlider(state, change) {
  const range = h("input", { type: "range", min: 0, max: 1, step: 0.05, value: state.w || 0.5 });
  range.ariaLabel = "w, from more like this to better than this";
  const value = h("span", { class: "weight-value", "aria-hidden": "true" });
  const element = h(
    "div",
    { class: "weight" },
    h("span", {}, "More like this"),
    value,
    h("span", {}, "Better than this"),
    range,
  );
  const showValue = () => {
    value.textContent = `w = ${range.valueAsNumber.toFixed(2)}`;
    element.style.setProperty("--w", range.value);
  };
  range.addEventListener("input", () => {
    showValue();
    change({ w: range.value });
  });
  showValue();
  return element;
}
