// A hotel in brief: its linked name, and its rating, city and price in one line.

import { forScreenReaders, glyph, h } from "../lib/dom.js";
import { number, plural } from "../lib/format.js";
import { link } from "../lib/route.js";

/** @import { Hotel } from "../lib/types.js" */

/**
 * @param {Hotel} hotel
 * @param {string} [user]
 */
export const nameLink = (hotel, user) =>
  h("a", { href: link("hotel", { hotel: hotel.id, user }) }, h("bdi", {}, hotel.name));

/** @param {Hotel} hotel */
export function facts({ city, rating, review_count, price }) {
  return h(
    "ul",
    { class: "facts" },
    rating !== null && h("li", { class: "rating" }, glyph("★"), rating.toFixed(1), forScreenReaders(" out of 5")),
    h("li", {}, plural(review_count, "review")),
    city && h("li", {}, h("bdi", {}, city)),
    typeof price === "number" && h("li", {}, `${number(price)} a night`),
  );
}

/**
 * Hotels to choose from.
 * @param {string} title
 * @param {Hotel[]} hotels
 * @param {(id: string) => string} linkTo
 */
export function tiles(title, hotels, linkTo) {
  const list = hotels.map((hotel) => {
    const name = h("a", { href: linkTo(hotel.id) }, h("bdi", {}, hotel.name));
    return h("li", { class: "card" }, h("h2", {}, name), facts(hotel));
  });
  return [h("h1", {}, title), h("ul", { class: "tiles" }, list)];
}
