// How guests divide on a topic: the verdict, the counts and the bar.

import { forScreenReaders, glyph, h } from "../lib/dom.js";
import { number, percent, plural, topicName } from "../lib/format.js";

/** @import { Reason } from "../lib/types.js" */
/** @typedef {{positive?: number, negative?: number}} Counts */

const VERDICTS = {
  better: { symbol: "▲", word: "Better" },
  worse: { symbol: "▼", word: "Worse" },
  same: { symbol: "=", word: "Similar" },
};

/**
 * @param {string} kind
 * @param {{symbol: string, word: string}} content
 */
const badge = (kind, { symbol, word }) => h("span", { class: `verdict ${kind}` }, glyph(symbol), word);

/**
 * Nothing when there are too few reviews for one: the counts then speak for themselves.
 * @param {Reason} reason
 */
export function verdict({ verdict, grave, negative = 0 }) {
  if (grave) return badge("grave", { symbol: "!", word: plural(negative, "report") });
  return verdict && verdict !== "unknown" && badge(verdict, VERDICTS[verdict]);
}

/** @param {Reason} reason */
export const reasonHeading = (reason) =>
  h("div", { class: "reason-heading" }, h("h3", {}, topicName(reason.topic)), verdict(reason));

/** @param {Counts} counts */
export const opinions = ({ positive = 0, negative = 0 }) => positive + negative;

/**
 * The share of opinions that are praise, or NaN when there are none.
 * @param {Counts} counts
 */
export const liked = (counts) => (counts.positive ?? 0) / opinions(counts);

/** @param {Counts} counts */
export function tally({ positive = 0, negative = 0 }) {
  return h(
    "span",
    { class: "tally" },
    h("span", { class: positive > 0 && "positive" }, glyph("+"), number(positive), forScreenReaders(" for, ")),
    h("span", { class: negative > 0 && "negative" }, glyph("−"), number(negative), forScreenReaders(" against")),
  );
}

/**
 * Praise is solid and complaints are hatched. The words beside a bar say the same, so screen readers skip it.
 * @param {Counts} counts
 * @param {number | null} [baseline] A sentiment to mark on the bar, from -1 to 1.
 */
export function bar(counts, baseline) {
  const share = liked(counts);
  const element = h("div", { class: Number.isNaN(share) ? "bar empty" : "bar", "aria-hidden": "true" }, h("span"));
  element.style.setProperty("--liked", percent(share || 0));
  if (typeof baseline === "number") {
    element.style.setProperty("--baseline", percent(likedAt(baseline)));
    element.append(h("i"));
  }
  return element;
}

/** @param {number} sentiment */
export const likedAt = (sentiment) => (sentiment + 1) / 2;

/**
 * What a bar shows, in words.
 * @param {Counts} counts At least one opinion.
 * @param {import("../lib/dom.js").Child} extra
 */
export const caption = (counts, extra) =>
  h("p", { class: "caption" }, h("b", {}, `${percent(liked(counts))} like it`), tally(counts), extra);
