// What stands in for content that is loading, absent, refused or failed.

import { ApiError, key, needsKey } from "../lib/api.js";
import { button, forScreenReaders, h } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */

export const skeleton = () =>
  h("div", { class: "skeleton" }, forScreenReaders("Loading"), h("div"), h("div"), h("div"));

/**
 * @param {string} title
 * @param {...Child} body
 */
export const notice = (title, ...body) => h("div", { class: "notice" }, h("h2", {}, title), ...body);

export const degradedWarning = () =>
  h("p", { class: "warning" }, "The database cannot be read just now, so the guest or some quotes are missing.");

/**
 * @param {unknown} error
 * @param {() => void} retry
 */
export function errorNotice(error, retry) {
  if (needsKey(error)) return keyForm(retry);
  const status = error instanceof ApiError ? error.status : 0;
  if (status === 404) {
    const advice = h("p", { role: "alert" }, "It may have been deleted, or the link may be for another server.");
    return notice("No such hotel", advice, h("a", { class: "button", href: "#/" }, "Start again"));
  }
  // The API puts the names of fields between backticks.
  const pieces = (error instanceof Error ? error.message : String(error)).split("`");
  const detail = h(
    "p",
    { role: "alert" },
    pieces.map((piece, place) => (place % 2 ? h("code", {}, piece) : piece)),
  );
  return notice("That did not work", detail, button("Try again", retry));
}

/** @param {() => void} retry */
function keyForm(retry) {
  const secret = h("input", {
    type: "password",
    "aria-label": "Key",
    placeholder: "Key",
    autocomplete: "off",
    required: true,
    pattern: "[ -~]+",
    title: "Letters, digits and punctuation",
  });
  const form = h("form", { class: "row" }, secret, h("button", { class: "button primary" }, "Unlock"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    key.set(secret.value.trim());
    dispatchEvent(new Event("remembered"));
    retry();
  });
  queueMicrotask(() => secret.focus());
  const refused = key.get() && h("p", { class: "warning", role: "alert" }, "The key you gave does not open this.");
  const advice = h(
    "p",
    {},
    h("code", {}, "BETTERSTAY_READ_KEY"),
    " lets you look, and ",
    h("code", {}, "BETTERSTAY_ADMIN_KEY"),
    " also lets you post. The key stays in this tab until you close it.",
  );
  return notice("This server needs a key", advice, refused, form);
}

/** @param {() => void} retry */
export function emptyDatabase(retry) {
  /** @type {(purpose: string, command: string) => HTMLElement} */
  const way = (purpose, command) => h("li", {}, h("p", {}, purpose), h("pre", { tabindex: 0 }, command));
  const review = `{"hotel": "harbour-inn", "rating": 5, "text": "Spotless rooms."}`;
  const post = `curl ${new URL("reviews", location.href)} \\\n  --json '${review}'`;
  const ways = [
    way("Import your own reviews from CSV, Excel or JSON:", "betterstay import reviews.csv"),
    way("Or load some invented ones:", "betterstay synth -o synthetic.jsonl\nbetterstay import synthetic.jsonl"),
    way("Or post one:", post),
  ];
  return notice("No reviews yet", h("ul", { class: "ways" }, ways), button("Check again", retry, "button primary"));
}
