// Loads what every view needs, and shows the view that the URL names.

import { get, key } from "./lib/api.js";
import { fill, framePart } from "./lib/dom.js";
import { currentRoute, link, remember } from "./lib/route.js";
import { emptyDatabase, errorNotice, skeleton } from "./parts/notices.js";
import { compareView } from "./views/compare.js";
import { hotelView } from "./views/hotel.js";
import { recommendView } from "./views/recommend.js";
import { writeView } from "./views/write.js";

/** @import { Site } from "./lib/types.js" */
/** @import { State } from "./lib/route.js" */

/** @type {Map<string, (site: Site, state: State) => HTMLElement>} */
const VIEWS = new Map([
  ["recommend", recommendView],
  ["hotel", hotelView],
  ["compare", compareView],
  ["write", writeView],
]);

const main = framePart("main");

/** @returns {Promise<Site>} */
async function loadSite() {
  const [cities, topics, popular] = await Promise.all([
    get("cities", { limit: 5000 }),
    get("topics"),
    get("hotels", { limit: 24 }),
  ]);
  return { cities: cities.items, topics: topics.items, popular: popular.items };
}

/**
 * A well-known hotel that others can beat: the lowest rated of the most reviewed, if possible in the largest city.
 * @param {Site} site
 */
function example({ popular, cities }) {
  const withRivals = popular.filter((hotel) => hotel.city === cities[0]?.city);
  return (withRivals.length ? withRivals : popular).toSorted((a, b) => (a.rating ?? 5) - (b.rating ?? 5))[0];
}

/** @param {Site} site */
function showRoute(site) {
  const { view, state } = currentRoute();
  const render = VIEWS.get(view);
  if (!render) {
    remember("recommend", { hotel: example(site).id });
    return showRoute(site);
  }
  updateMasthead();
  fill(main, render(site, state));
}

/** The hotel and the guest travel from view to view. */
function updateMasthead() {
  const { view, state } = currentRoute();
  for (const tab of document.querySelectorAll("nav a")) {
    const target = tab.getAttribute("data-view") ?? "";
    tab.setAttribute("href", link(target, target === view ? state : { hotel: state.hotel, user: state.user }));
    tab.ariaCurrent = target === view ? "page" : null;
    if (target === view) document.title = `${tab.textContent} · betterstay`;
  }
  framePart("#forget-key").hidden = !key.get();
}

async function start() {
  fill(main, skeleton());
  try {
    const site = await loadSite();
    if (!site.popular.length) return fill(main, emptyDatabase(start));
    framePart("#synthetic").hidden = !site.popular.some((hotel) => hotel.tags.includes("synthetic"));
    showRoute(site);
    addEventListener("hashchange", () => {
      showRoute(site);
      main.focus({ preventScroll: true });
      scrollTo(0, 0);
    });
  } catch (error) {
    fill(main, errorNotice(error, start));
  }
}

addEventListener("remembered", updateMasthead);
framePart("#forget-key").addEventListener("click", () => {
  key.forget();
  location.reload();
});
await start();
