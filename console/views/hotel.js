// The Hotel view: pros and cons against its city, and what its guests talk about.

import { get, path, query } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { percent, topicName } from "../lib/format.js";
import { loader } from "../lib/loader.js";
import { go, link } from "../lib/route.js";
import { curl } from "../parts/curl.js";
import { facts, tiles } from "../parts/facts.js";
import { hotelPicker } from "../parts/hotel-picker.js";
import { degradedWarning, skeleton } from "../parts/notices.js";
import { bar, caption, likedAt, opinions, reasonHeading, tally } from "../parts/opinion.js";
import { quote } from "../parts/quote.js";

/** @import { Feature, HotelPage, Reason, Site } from "../lib/types.js" */
/** @import { State } from "../lib/route.js" */

const FEATURES = 16;

/**
 * @param {Site} site
 * @param {State} state
 */
export function hotelView(site, { hotel, user }) {
  const picker = hotelPicker({
    label: "Hotel",
    id: hotel,
    onPick: (picked) => go("hotel", { hotel: picked?.id, user }),
  });
  const mostReviewed = tiles("The most reviewed hotels", site.popular, (id) => link("hotel", { hotel: id, user }));
  const page = h("div", { class: "sections" }, hotel ? skeleton() : mostReviewed);
  if (hotel) {
    const url = path("hotels", hotel) + query({ user, reasons: 4, features: 60 });
    loader(
      page,
      () => get(url),
      (profile) => fill(page, sections(profile, user), curl(url)),
    )();
  }
  return h("div", { class: "sections" }, h("div", { class: "pickers" }, picker), page);
}

/**
 * @param {HotelPage} hotel
 * @param {string | undefined} user
 */
function sections(hotel, user) {
  const state = { hotel: hotel.id, user };
  const tags = hotel.tags.map((tag) => h("li", { class: "tag" }, tag));
  const title = h("div", {}, h("h1", {}, h("bdi", {}, hotel.name)), facts(hotel), h("ul", { class: "tags" }, tags));
  const actions = h(
    "div",
    { class: "row" },
    h("a", { class: "button", href: link("write", state) }, "Review it"),
    h("a", { class: "button primary", href: link("recommend", state) }, "Find a better one"),
  );
  const peers = hotel.city ?? "all hotels";
  return [
    h("header", { class: "hotel-heading" }, title, actions),
    hotel.degraded && degradedWarning(),
    h(
      "div",
      { class: "pros-and-cons" },
      side("Guests like", hotel.pros, peers, "Its reviews single nothing out for praise."),
      side("Guests dislike", hotel.cons, peers, "Nothing draws regular complaints."),
    ),
    features(hotel.features),
  ];
}

/**
 * @param {string} title
 * @param {Reason[]} reasons
 * @param {string} peers What the verdicts are against.
 * @param {string} whenEmpty
 */
function side(title, reasons, peers, whenEmpty) {
  const rows = reasons.map((reason) => {
    const { baseline, grave } = reason;
    const average = typeof baseline === "number" && `${percent(likedAt(baseline))} across ${peers}`;
    const key = average && h("span", { class: "key" }, average);
    const measure = !grave && [bar(reason, baseline), caption(reason, key)];
    return h("li", {}, reasonHeading(reason), measure, reason.quotes.map(quote));
  });
  const body = rows.length ? h("ul", { class: "topics" }, rows) : h("p", { class: "hint" }, whenEmpty);
  return h("section", { class: "card", "aria-label": title }, h("h2", {}, title), body);
}

/** @param {Feature[]} list */
function features(list) {
  const judged = list.filter(opinions).toSorted((a, b) => opinions(b) - opinions(a));
  if (!judged.length) return undefined;
  const rows = judged
    .slice(0, FEATURES)
    .map((feature) => h("li", {}, h("span", {}, topicName(feature.feature)), tally(feature), bar(feature)));
  return h("section", { class: "card" }, h("h2", {}, "Most talked about"), h("ul", { class: "features" }, rows));
}
