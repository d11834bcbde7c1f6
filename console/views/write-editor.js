// A text box that marks a review's mentions as it is typed, through `POST /analyze`.

import { call } from "../lib/api.js";
import { button, fill, forScreenReaders, glyph, h } from "../lib/dom.js";
import { topicName } from "../lib/format.js";
import { loader } from "../lib/loader.js";
import { newId } from "../parts/fields.js";
import { POLARITIES, marked } from "../parts/quote.js";

/** @import { Analysis, Mention } from "../lib/types.js" */

const EXAMPLE =
  "The staff were wonderful and breakfast was excellent. Our room was spotless, but the walls are thin and the " +
  "wifi was painfully slow.";

export function reviewEditor() {
  const box = h("textarea", { id: newId(), required: true, placeholder: "What was good, and what was not?" });
  // A text box cannot style its own words, so the marks are drawn on a copy behind it.
  const backdrop = h("div", { "aria-hidden": "true" });
  const findings = h("div", { class: "findings", "aria-live": "polite" });
  /** @type {{text: string, mentions: Mention[]}} */
  let analysed = { text: "", mentions: [] };

  function drawMarks() {
    const [was, is] = [[...analysed.text], [...box.value]];
    const firstChange = was.findIndex((point, place) => point !== is[place]);
    const standing = analysed.mentions.filter(({ end }) => firstChange < 0 || end <= firstChange);
    fill(backdrop, marked(box.value, standing), "\n");
  }

  async function load(text = box.value) {
    /** @type {Analysis | undefined} */
    const analysis = text.trim() ? await call("POST", "analyze", { text }) : undefined;
    return { text, analysis };
  }

  const analyse = loader(findings, load, ({ text, analysis }) => {
    analysed = { text, mentions: analysis?.mentions ?? [] };
    drawMarks();
    fill(findings, analysis && mentionList(analysis));
  });

  /** @param {string} text */
  function setText(text) {
    if (box.value !== text) box.value = text;
    drawMarks();
    analyse();
  }

  box.addEventListener("input", () => setText(box.value));
  const element = h(
    "div",
    { class: "field" },
    h("label", { for: box.id }, "Your review"),
    h("div", { class: "editor" }, backdrop, box),
    button("Use an example", () => setText(EXAMPLE), "link corner"),
    findings,
  );
  return { element, text: () => box.value, clear: () => setText("") };
}

/** @param {Analysis} analysis */
function mentionList({ mined, mentions }) {
  if (!mined) return h("p", { class: "hint" }, "This does not read as English, so only its rating will count.");
  if (!mentions.length) return h("p", { class: "hint" }, "No opinions found yet.");
  const chips = mentions.map(({ term, topic, polarity }) => {
    const { symbol, word } = POLARITIES[polarity];
    const about = topic && topic !== term.toLowerCase() && h("small", {}, topicName(topic));
    return h("li", { class: `mention ${polarity}` }, glyph(symbol), forScreenReaders(`${word}: `), term, about);
  });
  return h("ul", { class: "tags", "aria-label": "Mentions" }, chips);
}
