// Runs the examples of docs/integration.md, as they stand, against the demo.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { api, open, start } from "./support.js";

/** @import { Item } from "../../console/lib/types.js" */

const KEY = "the-read-key";
const url = await start("demo", { BETTERSTAY_READ_KEY: KEY, BETTERSTAY_ADMIN_KEY: "the-admin-key" });
Object.assign(process.env, { BETTERSTAY_URL: url, BETTERSTAY_READ_KEY: KEY });

const guide = readFileSync(new URL("../../docs/integration.md", import.meta.url), "utf8");
const source = [...guide.matchAll(/^```js\n(.*?)^```/gms)].map(([, example]) => example).join("\n");
const site = await import(`data:text/javascript,${encodeURIComponent(source)}`);

const [HOTEL, GUEST] = ["synth-h1", "synth-g3"];
const OTHERS = Array.from({ length: 12 }, (_, index) => `synth-h${index + 2}`);
/** @param {Item[]} items */
const ids = (items) => items.map((item) => item.hotel.id);

test("a hotel's page has pros, cons and alternatives that are no worse", async () => {
  const { pros, cons, alternatives } = await site.hotelPage(HOTEL, GUEST);
  assert.ok(pros[0].quotes[0].text && cons[0].quotes[0].text);
  assert.equal(alternatives.length, 3);
  for (const { advantage } of alternatives) assert.ok(advantage >= 0);
});

test("a sold-out page offers only hotels that have a room", async () => {
  const offered = ids(await site.soldOut(HOTEL, undefined, OTHERS));
  assert.equal(offered.filter((id) => OTHERS.includes(id)).length, 5);
  assert.deepEqual(await site.soldOut(HOTEL, GUEST, []), []);
});

test("re-ranking loses no result", async () => {
  const { items } = await api(
    `${url}recommend`,
    { candidates: OTHERS, user: GUEST, topics: ["noise"], limit: 12 },
    KEY,
  );
  assert.deepEqual(await site.rerank(["brand-new", ...OTHERS], GUEST, ["noise"]), [...ids(items), "brand-new"]);
});

test("when betterstay fails, pages still load and results keep their order", async (t) => {
  t.mock.method(globalThis, "fetch", () => Promise.reject(new Error("connection refused")));
  t.mock.method(console, "warn", () => {});
  assert.deepEqual(await site.hotelPage(HOTEL), { pros: [], cons: [], alternatives: [] });
  assert.deepEqual(await site.rerank(OTHERS, GUEST, []), OTHERS);
});

test("the browser needs no key, and cannot ask about another guest", async (t) => {
  const server = createServer(site.hotelPageRoute(() => GUEST)).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const page = await api(`http://127.0.0.1:${port}/?hotel=${HOTEL}&user=synth-g0`);
  assert.deepEqual(page, await site.hotelPage(HOTEL, GUEST));
  assert.notDeepEqual(page, await site.hotelPage(HOTEL, "synth-g0"));
});

test("a quote is shown as text, with its term marked", async (t) => {
  const page = await open(t, url);
  const quote = JSON.stringify({ text: "😀 <b>Great</b> beds!", start: 15, end: 19 });
  const shown = await page.evaluate(`(${site.showQuote})(document.body, ${quote}); document.body.innerHTML`);
  assert.equal(shown, "😀 &lt;b&gt;Great&lt;/b&gt; <mark>beds</mark>!");
});
