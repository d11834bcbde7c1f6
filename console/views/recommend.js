// The Recommend view: a ranked list that follows its controls.

import { get, path, query } from "../lib/api.js";
import { button, fill, h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { loader } from "../lib/loader.js";
import { remember } from "../lib/route.js";
import { curl } from "../parts/curl.js";
import { facts, nameLink } from "../parts/facts.js";
import { degradedWarning, notice, skeleton } from "../parts/notices.js";
import { cardList } from "./recommend-cards.js";
import { controls, methodOf, weightSlider } from "./recommend-controls.js";

/** @import { Answer, Hotel, Site } from "../lib/types.js" */
/** @import { State } from "../lib/route.js" */

const PAGE = 10;
const LONGEST_LIST = 100;

/**
 * @param {Site} site
 * @param {State} state
 */
export function recommendView(site, state) {
  const heading = h("header", { class: "page-heading" }, h("h1", {}, "Recommendations"));
  const results = h("div", { class: "results" }, skeleton());
  const status = h("p", { class: "hint", role: "status" });
  const request = h("div");
  const cards = cardList();
  const slider = weightSlider(state, change);
  let limit = PAGE;
  /** @type {Hotel | undefined} */
  let queryHotel;

  async function load() {
    const asked = { ...state };
    if (heading.isConnected) remember("recommend", asked);
    if (asked.hotel !== queryHotel?.id) {
      queryHotel = asked.hotel ? await get(path("hotels", asked.hotel), { reasons: 0, features: 0 }) : undefined;
    }
    const url = methodOf(asked).needsHotel && !asked.hotel ? undefined : requestUrl(asked, limit);
    /** @type {Answer | undefined} */
    const answer = url && (await get(url));
    return { asked, url, answer };
  }

  const refresh = loader(results, load, ({ asked, url, answer }) => {
    fill(heading, headline(asked, queryHotel));
    status.textContent = answer ? basisInWords(asked, answer) : "";
    fill(request, url && curl(url));
    if (!url || !answer) {
      return fill(results, notice("Pick a hotel", h("p", {}, "This method needs a hotel to resemble and improve on.")));
    }
    const more = answer.total > limit && limit < LONGEST_LIST && button("Show more", showMore);
    const nothing = !answer.items.length && notice("No hotel to recommend", h("p", {}, answer.note));
    const firstNew = answer.items.length > cards.element.childElementCount && limit > PAGE ? limit - PAGE : -1;
    cards.reorder(answer.items, asked, () => {
      fill(results, answer.basis.degraded && degradedWarning(), nothing || cards.element, more);
    });
    cards.element.children[firstNew]?.querySelector("a")?.focus();
  });

  function showMore() {
    limit += PAGE;
    refresh();
  }

  /** @param {State} changes */
  function change(changes) {
    Object.assign(state, changes);
    limit = PAGE;
    slider.hidden = !methodOf(state).takesWeight;
    refresh();
  }

  change({});
  const list = h(
    "section",
    { "aria-label": "Recommendations" },
    slider,
    h("div", { class: "basis" }, status, request),
    results,
  );
  list.tabIndex = -1;
  const sidebar = controls(site, state, change);
  sidebar.prepend(button("Skip to the results", () => list.focus(), "button skip"));
  return h("div", { class: "recommend" }, heading, sidebar, list);
}

/**
 * @param {State} state
 * @param {number} limit
 */
function requestUrl(state, limit) {
  const { route, takesWeight, takesTopics, quotes = 1 } = methodOf(state);
  const { hotel, user, city } = state;
  const [w, topics] = [takesWeight ? state.w : "", takesTopics ? state.topics : ""];
  return route + query({ hotel, user, city, w, topics, quotes, limit: limit === PAGE ? "" : limit });
}

/**
 * @param {State} state
 * @param {Hotel | undefined} hotel
 */
function headline({ city, user }, hotel) {
  const place = city && [" in ", h("bdi", {}, city)];
  if (!hotel) return [h("h1", {}, "Where to stay", place)];
  return [h("h1", {}, "Instead of ", nameLink(hotel, user), city !== hotel.city && place), facts(hotel)];
}

/**
 * @param {State} state
 * @param {Answer} answer
 */
function basisInWords({ user }, { total, basis }) {
  const ranked = `${plural(total, "hotel")} ranked`;
  if (basis.personalised) return `${ranked} by ${user}’s own reviews`;
  return user ? `${ranked} as for any visitor: ${user} has no reviews` : ranked;
}
