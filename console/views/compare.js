// The Compare view: two hotels, topic by topic.

import { get, path, query } from "../lib/api.js";
import { fill, forScreenReaders, h } from "../lib/dom.js";
import { topicName } from "../lib/format.js";
import { loader } from "../lib/loader.js";
import { link, remember } from "../lib/route.js";
import { curl } from "../parts/curl.js";
import { facts, nameLink, tiles } from "../parts/facts.js";
import { hotelPicker } from "../parts/hotel-picker.js";
import { skeleton } from "../parts/notices.js";
import { bar, caption, opinions, verdict } from "../parts/opinion.js";
import { quote } from "../parts/quote.js";

/** @import { Answer, Comparison, Hotel, Reason, Site } from "../lib/types.js" */
/** @import { State } from "../lib/route.js" */

/**
 * @param {Site} site
 * @param {State} state
 */
export function compareView(site, state) {
  const page = h("div", { class: "sections" }, skeleton());

  /** @type {(hotel: string, other: string) => string} */
  const url = (hotel, other) => path("hotels", hotel, "compare", other) + query({ user: state.user, quotes: 1 });

  async function load() {
    const { hotel, other, user } = state;
    if (page.isConnected) remember("compare", state);
    if (!hotel) return tiles("Pick a hotel to compare", site.popular, (id) => link("compare", { ...state, hotel: id }));
    if (!other) {
      /** @type {Answer} */
      const { items } = await get("recommend", { hotel, user, reasons: 0, limit: 9 });
      const rivals = items.length ? items.map((item) => item.hotel) : site.popular;
      return tiles("Pick one to compare it with", rivals, (id) => link("compare", { ...state, other: id }));
    }
    /** @type {Comparison[]} Both ways round, since each reply quotes only one of the hotels. */
    const [forward, backward] = await Promise.all([get(url(hotel, other)), get(url(other, hotel))]);
    return [outcome(forward), table(forward, backward, user), curl(url(hotel, other))];
  }

  const refresh = loader(page, load, (sections) => fill(page, sections));

  /** @type {(label: string, name: string) => HTMLElement} */
  const picker = (label, name) =>
    hotelPicker({
      label,
      id: state[name],
      onPick: (hotel) => {
        state[name] = hotel?.id;
        refresh();
      },
    });

  refresh();
  const pickers = h("div", { class: "pickers" }, picker("Hotel", "hotel"), picker("Compare with", "other"));
  return h("div", { class: "sections" }, pickers, page);
}

/** @param {Comparison} comparison */
function outcome({ hotel, other, advantage, summary }) {
  const gap = Math.abs(advantage);
  const leader = h("bdi", {}, (advantage > 0 ? other : hotel).name);
  const title =
    gap < 0.05 ? ["There is little between them"] : ["Expect ", leader, ` to be ${gap.toFixed(1)} stars better`];
  const about = h("p", { class: "summary" }, h("b", {}, h("bdi", {}, other.name), ": "), summary);
  return h("header", { class: "page-heading" }, h("h1", {}, title), about);
}

/**
 * @param {Comparison} forward
 * @param {Comparison} backward
 * @param {string | undefined} user
 */
function table(forward, backward, user) {
  /** @param {Hotel} hotel */
  const column = (hotel) => h("th", { scope: "col" }, h("h2", {}, nameLink(hotel, user)), facts(hotel));
  const topics = [...new Set([...forward.reasons, ...backward.reasons].map(({ topic }) => topic))];
  const rows = topics.map((topic) => {
    const sides = [backward, forward].map(({ reasons }) => reasons.find((reason) => reason.topic === topic));
    const spokenOf = sides.some((reason) => reason && opinions(reason));
    return spokenOf && h("tr", {}, h("th", { scope: "row" }, topicName(topic)), sides.map(cell));
  });
  const corner = h("th", { scope: "col" }, forScreenReaders("Topic"));
  const head = h("thead", {}, h("tr", {}, corner, column(forward.hotel), column(forward.other)));
  return h("div", { class: "card" }, h("table", { class: "comparison" }, head, h("tbody", {}, rows)));
}

/** @param {Reason | undefined} reason */
function cell(reason) {
  if (!reason || !opinions(reason)) return h("td", {}, h("p", { class: "hint" }, "Nobody mentions it"));
  // The other column says "Better" where this one would say "Worse".
  const measure = reason.grave
    ? h("p", {}, verdict(reason))
    : [bar(reason), caption(reason, reason.verdict === "better" && verdict(reason))];
  return h("td", {}, measure, reason.quotes.map(quote));
}
