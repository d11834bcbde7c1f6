// The Write view: post a review, and see the hotel's profile move.

import { call, get, path } from "../lib/api.js";
import { button, fill, forScreenReaders, glyph, h } from "../lib/dom.js";
import { loader } from "../lib/loader.js";
import { remember } from "../lib/route.js";
import { choices } from "../parts/fields.js";
import { hotelPicker } from "../parts/hotel-picker.js";
import { errorNotice, notice, skeleton } from "../parts/notices.js";
import { reviewEditor } from "./write-editor.js";
import { profile } from "./write-profile.js";

/** @import { Comparison, Site } from "../lib/types.js" */
/** @import { State } from "../lib/route.js" */

/**
 * @param {Site} _site
 * @param {State} state
 */
export function writeView(_site, state) {
  const panel = h("section", { class: "card", "aria-label": "The hotel’s profile" }, skeleton());
  const outcome = h("div", { class: "outcome", role: "status" });
  const editor = reviewEditor();
  const submit = h("button", { class: "button primary" }, "Post review");
  /** @type {number | undefined} */
  let rating;
  /** @type {Comparison | undefined} */
  let shown;
  // Kept until a post succeeds, so that trying again cannot store the review twice.
  let reviewId = newReviewId();

  /** @returns {Promise<Comparison | undefined>} A hotel beside itself: the one reply with counts for every topic. */
  const load = async ({ hotel } = state) => hotel && get(path("hotels", hotel, "compare", hotel), { quotes: 0 });
  const refresh = loader(panel, load, (now) => {
    const before = shown?.other.id === now?.other.id ? shown : undefined;
    fill(panel, now ? profile(now, before) : notice("Pick a hotel", h("p", {}, "Its profile will appear here.")));
    shown = now;
  });

  /** @param {() => Promise<void>} write */
  async function attempt(write) {
    submit.disabled = true;
    try {
      await write();
      refresh();
    } catch (error) {
      fill(
        outcome,
        errorNotice(error, () => attempt(write)),
      );
    }
    submit.disabled = false;
  }

  async function post() {
    const [id, date] = [reviewId, new Date().toISOString().slice(0, 10)];
    await call("POST", "reviews", { id, hotel: state.hotel, rating, scale: 5, date, text: editor.text() });
    reviewId = newReviewId();
    const undo = button("Undo", () => attempt(() => withdraw(id)), "link");
    fill(outcome, h("p", {}, "Posted, and already in the profile. ", undo));
    editor.clear();
    undo.focus({ preventScroll: true });
  }

  /** @param {string} id */
  async function withdraw(id) {
    await call("DELETE", path("reviews", id));
    fill(outcome, h("p", {}, "Deleted. The profile is as it was."));
  }

  const picker = hotelPicker({
    label: "Hotel",
    id: state.hotel,
    onPick: (hotel) => {
      state.hotel = hotel?.id;
      remember("write", state);
      refresh();
    },
  });
  const stars = choices({
    legend: "Rating",
    type: "radio",
    look: "chips",
    options: ["1", "2", "3", "4", "5"].map((value) => ({
      value,
      label: [value, glyph("★"), forScreenReaders(" of 5")],
    })),
    chosen: [],
    onChange: ([value]) => (rating = Number(value)),
  });
  const form = h("form", { class: "stack" }, picker, editor.element, stars, h("div", { class: "row" }, submit));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (state.hotel) attempt(post);
    else fill(outcome, h("p", { class: "warning" }, "Pick a hotel first."));
  });

  refresh();
  const about = h("p", { class: "summary" }, "Opinions are found as you type. Nothing is stored until you post.");
  const heading = h("header", { class: "page-heading" }, h("h1", {}, "Write a review"), about);
  return h("div", { class: "write" }, heading, h("div", { class: "stack" }, form, outcome), panel);
}

const newReviewId = () => `console-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
