// A hotel's standing on every topic, with what the last post changed.

import { h } from "../lib/dom.js";
import { percent, signed, topicName } from "../lib/format.js";
import { facts, nameLink } from "../parts/facts.js";
import { bar, liked, opinions, tally } from "../parts/opinion.js";
import { POLARITIES } from "../parts/quote.js";

/** @import { Comparison } from "../lib/types.js" */
/** @import { Counts } from "../parts/opinion.js" */

/** Topics shown besides those that have moved. */
const STILL_TOPICS = 8;

/**
 * @param {Comparison} now
 * @param {Comparison | undefined} before
 */
export function profile({ other: hotel, reasons }, before) {
  const histories = reasons.map((now) => {
    const was = before ? (before.reasons.find(({ topic }) => topic === now.topic) ?? {}) : now;
    return { now, was, changes: changes(now, was) };
  });
  const moved = histories.filter(({ changes }) => changes.length);
  const still = histories.filter(({ now, changes }) => !changes.length && opinions(now)).slice(0, STILL_TOPICS);
  const rows = [...moved, ...still].map(({ now, was, changes }) => {
    const meter = bar(now);
    meter.style.setProperty("--was", percent(liked(was) || 0));
    const name = h("span", { class: "row" }, topicName(now.topic), changes);
    return h("li", { class: changes.length > 0 && "moved", "data-topic": now.topic }, name, tally(now), meter);
  });
  return [h("h2", {}, nameLink(hotel)), facts(hotel), h("ul", { class: "profile" }, rows)];
}

/**
 * @param {Counts} now
 * @param {Counts} was
 */
function changes(now, was) {
  return /** @type {const} */ (["positive", "negative"]).flatMap((side) => {
    const difference = (now[side] ?? 0) - (was[side] ?? 0);
    const words = `${signed(difference, 0)} ${POLARITIES[side].word}`;
    return difference ? [h("span", { class: `mention ${side}` }, words)] : [];
  });
}
