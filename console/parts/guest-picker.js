// A box for a guest's id, which also offers the most active guests and says what the chosen one writes about.

import { get, path } from "../lib/api.js";
import { button, fill, h } from "../lib/dom.js";
import { plural, topicName } from "../lib/format.js";
import { field, newId } from "./fields.js";

/** @import { Guest, GuestPage, Listing } from "../lib/types.js" */

const inWords = new Intl.ListFormat("en-GB");

// Only the admin key may read guests. Without it, or for an unknown id, the box works but has nothing to add.
const nothing = () => undefined;

/**
 * @param {string | undefined} id
 * @param {(id: string) => void} onPick
 */
export function guestPicker(id, onPick) {
  const regulars = h("datalist", { id: newId() });
  const input = h("input", {
    type: "search",
    list: regulars.id,
    placeholder: "Anonymous visitor",
    autocomplete: "off",
  });
  const about = h("p", { class: "hint" });
  const element = field("Guest", input, regulars, about);

  async function describe(id = input.value) {
    /** @type {GuestPage | undefined} */
    const guest = id ? await get(path("users", id)).catch(nothing) : undefined;
    if (id !== input.value) return;
    const topics = guest?.profile.topics.slice(0, 3).map(({ topic }) => topicName(topic).toLowerCase()) ?? [];
    fill(
      about,
      guest && plural(guest.review_count, "review"),
      topics.length > 0 && `, mostly about ${inWords.format(topics)}`,
    );
  }

  function pick() {
    onPick(input.value);
    describe();
  }

  /** @param {Listing<Guest>} guests */
  function offer({ items }) {
    fill(
      regulars,
      items.map(({ id, review_count }) => h("option", { value: id }, plural(review_count, "review"))),
    );
    const next = () => {
      input.value = items[(items.findIndex(({ id }) => id === input.value) + 1) % items.length].id;
      pick();
    };
    if (items.length) element.append(button("Try a regular", next, "link corner"));
  }

  input.value = id ?? "";
  input.addEventListener("change", pick);
  input.addEventListener("input", () => input.value === "" && pick());
  get("users", { limit: 20 }).then(offer, nothing);
  describe();
  return element;
}
