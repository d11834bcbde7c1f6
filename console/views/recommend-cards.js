// The ranked list of cards, which glide to their new places when the ranking changes.

import { fill, forScreenReaders, glyph, h } from "../lib/dom.js";
import { signed } from "../lib/format.js";
import { link } from "../lib/route.js";
import { facts, nameLink } from "../parts/facts.js";
import { reasonHeading, tally } from "../parts/opinion.js";
import { quote } from "../parts/quote.js";

/** @import { Item, Reason } from "../lib/types.js" */
/** @import { State } from "../lib/route.js" */

const GLIDE = { duration: 380, easing: "cubic-bezier(0.2, 0.8, 0.2, 1)" };

export function cardList() {
  const element = h("ol", { class: "cards" });
  const tops = () =>
    new Map([...element.children].map((li) => [li.getAttribute("data-hotel"), li.getBoundingClientRect().top]));

  /**
   * @param {Item[]} items
   * @param {State} state
   * @param {() => void} place Puts the list on the page.
   */
  function reorder(items, state, place) {
    const before = tops();
    fill(
      element,
      items.map((item) => card(item, state)),
    );
    place();
    if (!before.size || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    [...tops()].forEach(([id, top], rank) => {
      const from = before.get(id);
      const start = from === undefined ? { opacity: 0 } : { translate: `0 ${from - top}px` };
      if (from !== top) element.children[rank].animate([{ ...start, offset: 0 }], GLIDE);
    });
  }

  return { element, reorder };
}

/**
 * @param {Item} item
 * @param {State} state
 */
function card({ hotel, advantage, summary, reasons }, state) {
  const { user } = state;
  const compare = h(
    "a",
    { class: "button", href: link("compare", { hotel: state.hotel, other: hotel.id, user }) },
    "Compare",
    forScreenReaders(` with ${hotel.name}`),
  );
  return h(
    "li",
    { class: "card", "data-hotel": hotel.id },
    h(
      "header",
      {},
      h("div", { class: "card-title" }, h("h2", {}, nameLink(hotel, user)), facts(hotel)),
      typeof advantage === "number" && h("div", { class: "row" }, expectation(advantage), compare),
    ),
    h("p", { class: "summary" }, summary),
    reasons.length > 0 && h("ul", { class: "reasons" }, reasons.map(reasonColumn)),
  );
}

/** @param {number} advantage */
function expectation(advantage) {
  const title = "How many more stars this guest is expected to give it than the hotel they started from";
  if (Math.abs(advantage) < 0.05) return h("span", { class: "advantage", title }, "About as good");
  const figure = h("strong", {}, signed(advantage, 1), glyph("★"), forScreenReaders(" stars"));
  return h("span", { class: `advantage ${advantage > 0 ? "positive" : "negative"}`, title }, figure, " expected");
}

/** @param {Reason} reason */
function reasonColumn(reason) {
  const heading = reasonHeading(reason);
  if (reason.verdict && !reason.grave) heading.append(tally(reason));
  return h("li", {}, heading, reason.quotes.map(quote));
}
