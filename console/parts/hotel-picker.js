// A search box that finds a hotel by name: an ARIA combobox over `GET /hotels`.

import { get, path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { loader } from "../lib/loader.js";
import { field, newId } from "./fields.js";

/** @import { Hotel, Listing } from "../lib/types.js" */

const SUGGESTIONS = 8;

/**
 * @param {object} picker
 * @param {string} picker.label
 * @param {string | undefined} picker.id The hotel that is chosen at first.
 * @param {(hotel: Hotel | undefined) => void} picker.onPick Gets undefined when the box is emptied.
 */
export function hotelPicker({ label, id, onPick }) {
  const list = h("ul", { id: newId(), role: "listbox", class: "suggestions", "aria-label": "Hotels", hidden: true });
  const input = h("input", {
    type: "search",
    role: "combobox",
    placeholder: "Search by name",
    autocomplete: "off",
    spellcheck: "false",
    "aria-autocomplete": "list",
    "aria-controls": list.id,
    "aria-expanded": "false",
  });
  let chosenName = id ?? "";
  /** @type {Hotel[]} */
  let found = [];
  let active = -1;
  // Enter may be pressed before the suggestions have caught up with the typing.
  let enterWaits = false;

  /** @returns {Promise<Listing<Hotel> & {typed: string}>} */
  async function load(typed = input.value) {
    return { typed, ...(await get("hotels", { q: typed === chosenName ? "" : typed.trim(), limit: SUGGESTIONS })) };
  }

  const search = loader(list, load, ({ typed, items }) => {
    found = items;
    fill(list, found.length ? found.map(option) : h("li", { class: "hint" }, "No hotel has that name."));
    highlight(!list.hidden && typed && typed !== chosenName && found.length ? 0 : -1);
    if (enterWaits && typed === input.value) enter();
  });

  /** @param {Hotel} hotel */
  function option(hotel) {
    const facts = [hotel.city, plural(hotel.review_count, "review")].filter(Boolean).join(" · ");
    const row = h("li", { id: newId(), role: "option" }, h("bdi", {}, hotel.name), h("small", {}, facts));
    row.addEventListener("click", () => pick(hotel));
    return row;
  }

  /** @param {number} place */
  function highlight(place) {
    active = place;
    list.querySelectorAll("[role=option]").forEach((row, index) => (row.ariaSelected = String(index === place)));
    input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
  }

  function open() {
    list.hidden = false;
    input.ariaExpanded = "true";
    search();
  }

  function close() {
    enterWaits = false;
    list.hidden = true;
    input.ariaExpanded = "false";
    input.value = chosenName;
    highlight(-1);
  }

  /** @param {Hotel | undefined} hotel */
  function pick(hotel) {
    chosenName = hotel?.name ?? "";
    close();
    onPick(hotel);
  }

  const leave = () => (input.value === "" && chosenName !== "" ? pick(undefined) : close());

  const enter = () => (found[active] ? pick(found[active]) : leave());

  /** @param {number} by */
  const step = (by) => (list.hidden ? open() : highlight((Math.max(active, -by) + by + found.length) % found.length));

  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    Enter: () => (list.ariaBusy === "true" && !list.hidden ? (enterWaits = true) : enter()),
    Escape: close,
  };
  input.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.isComposing) return;
    event.preventDefault();
    keys[event.key]?.();
  });
  input.addEventListener("input", open);
  input.addEventListener("click", open);
  input.addEventListener("focus", () => input.select());
  input.addEventListener("blur", leave);
  // Keeps the focus in the box, whose blur would close the list before the click lands.
  list.addEventListener("mousedown", (event) => event.preventDefault());

  if (id) {
    /** @param {string} name */
    const showName = (name) => chosenName === id && (input.value = chosenName = name);
    get(path("hotels", id), { reasons: 0, features: 0 }).then(
      (hotel) => showName(hotel.name),
      () => showName(id),
    );
  }
  return field(label, input, list);
}
