// Guests' own words, with the terms that they are about marked.

import { forScreenReaders, h } from "../lib/dom.js";
import { monthOf } from "../lib/format.js";

/** @import { Polarity, Quote } from "../lib/types.js" */

/** What stands for each polarity besides its colour. */
export const POLARITIES = {
  positive: { symbol: "+", word: "praise" },
  negative: { symbol: "−", word: "complaint" },
  neutral: { symbol: "○", word: "neutral" },
};

/**
 * The API counts code points, where JavaScript's strings count UTF-16 units.
 * @param {string} text
 * @param {{start: number, end: number, polarity?: Polarity}[]} spans
 */
export function marked(text, spans) {
  const points = [...text];
  const pieces = [];
  let done = 0;
  for (const { start, end, polarity } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start < done || start === end) continue;
    pieces.push(points.slice(done, start).join(""), h("mark", { class: polarity }, points.slice(start, end).join("")));
    done = end;
  }
  return [...pieces, points.slice(done).join("")];
}

/** @param {Quote} said */
export function quote(said) {
  return h(
    "blockquote",
    { class: "quote" },
    said.polarity && forScreenReaders(`${POLARITIES[said.polarity].word}: `),
    h("q", { dir: "auto" }, marked(said.text, [said])),
    said.date && [" ", h("time", { datetime: said.date }, monthOf(said.date))],
  );
}
