// Every view, on the demo's data.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { test } from "node:test";
import axe from "axe-core";
import { api, listedHotels, open, settled, start } from "./support.js";

/** @import { Answer, Comparison, HotelPage } from "../../console/lib/types.js" */

const url = await start("demo");
const HOTEL = "synth-h1";

/** @param {Answer} answer */
const names = (answer) => answer.items.map((item) => item.hotel.name);
/** @param {string} request */
const ranked = async (request) => names(await api(url + request));

test("it opens on an example, with summaries, verdicts and marked quotes", async (t) => {
  const page = await open(t, url);
  const hotel = new URLSearchParams(page.url().split("?")[1]).get("hotel");
  /** @type {Answer} */
  const answer = await api(`${url}recommend?hotel=${hotel}&quotes=1`);
  assert.deepEqual(await listedHotels(page), names(answer));

  const [card, [{ summary, reasons }]] = [page.locator(".cards > li").first(), answer.items];
  const terms = reasons.flatMap(({ quotes }) => quotes.map(({ text, start, end }) => text.slice(start, end)));
  assert.equal(await card.locator(".summary").textContent(), summary);
  assert.deepEqual(await card.locator("mark").allTextContents(), terms);
  assert.ok(await card.getByText("Better").first().isVisible());
  assert.ok(await page.getByText("Synthetic data").isVisible());
});

test("moving w reorders the list, and the URL and the copied curl both give that list again", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await open(t, `${url}#/recommend?hotel=${HOTEL}&w=0`, { permissions, reducedMotion: "no-preference" });
  const alike = await listedHotels(page);
  for (let step = 0; step < 20; step++) await page.getByRole("slider").press("ArrowRight");
  const better = await listedHotels(page);
  assert.notDeepEqual(better, alike);
  assert.deepEqual(better, await ranked(`recommend?hotel=${HOTEL}&w=1`));

  await page.getByRole("button", { name: "Copy curl" }).click();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  assert.deepEqual(names(JSON.parse(execSync(`${command} --silent --noproxy '*'`, { encoding: "utf8" }))), better);
  await page.reload();
  assert.deepEqual(await listedHotels(page), better);
});

test("hotel, destination, guest, topics and method can all be set by keyboard", async (t) => {
  const page = await open(t, `${url}#/recommend`);
  await page.getByRole("combobox", { name: "Hotel" }).pressSequentially("bramb\n");
  await page.getByRole("heading", { name: "Instead of Bramble Lodge" }).waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.type("Vella");
  await page.keyboard.press("Tab");
  await page.keyboard.type("synth-g3\n");
  await page.getByLabel("Breakfast").press("Space");
  const asked = `hotel=${HOTEL}&city=Vellamare&user=synth-g3`;
  assert.deepEqual(await listedHotels(page), await ranked(`recommend?${asked}&topics=breakfast`));
  assert.match(await page.getByRole("status").innerText(), /ranked by synth-g3/);
  await page.getByText(/reviews, mostly about/).waitFor();

  await page.getByRole("radio", { name: /^Default/ }).press("ArrowDown");
  assert.deepEqual(await listedHotels(page), await ranked(`recommend/better-than-this?${asked}`));
  await page.keyboard.press("ArrowDown");
  assert.deepEqual(await listedHotels(page), await ranked(`recommend/rus?${asked}`));
  assert.ok(await page.getByRole("slider").isHidden());
});

test("more hotels can be shown, and Back returns from a hotel to the same list", async (t) => {
  const page = await open(t, `${url}#/recommend?hotel=${HOTEL}`);
  await page.getByRole("button", { name: "Try a regular" }).click();
  const firstTen = await listedHotels(page);
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal((await listedHotels(page)).length, 20);
  await page.getByRole("link", { name: firstTen[0], exact: true }).click();
  await page.getByRole("heading", { level: 1, name: firstTen[0] }).waitFor();
  await page.goBack();
  await page.getByRole("slider").waitFor();
  assert.deepEqual(await listedHotels(page), firstTen);
});

test("a hotel's pros and cons have their counts and quotes", async (t) => {
  const page = await open(t, `${url}#/hotel?hotel=synth-h4`);
  /** @type {HotelPage} */
  const { pros, cons } = await api(`${url}hotels/synth-h4?reasons=4`);
  for (const [name, [first]] of Object.entries({ "Guests like": pros, "Guests dislike": cons })) {
    const row = page.getByRole("region", { name }).getByRole("listitem").first();
    assert.equal(await row.locator(".tally").textContent(), `+${first.positive} for, −${first.negative} against`);
    assert.equal(await row.locator("q").first().textContent(), first.quotes[0].text);
    assert.match(await row.innerText(), /% across Port Averil/);
  }
});

test("a comparison puts each hotel's counts and wins in its own column", async (t) => {
  const page = await open(t, `${url}#/compare?hotel=${HOTEL}&other=synth-h4`);
  /** @type {Comparison} */
  const { reasons } = await api(`${url}hotels/${HOTEL}/compare/synth-h4`);
  const won = reasons.find(({ verdict }) => verdict === "better") ?? assert.fail("no topic is better");
  const row = page.getByRole("row").filter({ has: page.getByRole("rowheader", { name: won.topic }) });
  const [ours, theirs] = await row.getByRole("cell").allTextContents();
  assert.ok(theirs.includes(`+${won.positive} for, −${won.negative} against▲Better`), theirs);
  assert.ok(!ours.includes("▲"), ours);
});

test("a review is marked as it is typed, moves the profile, and can be undone", async (t) => {
  const page = await open(t, `${url}#/write?hotel=${HOTEL}`);
  await page.getByLabel("Your review").pressSequentially("😀 The staff were wonderful. The wifi was terrible.");
  await settled(page);
  assert.deepEqual(await page.locator(".editor mark.positive").allTextContents(), ["staff"]);
  assert.deepEqual(await page.locator(".editor mark.negative").allTextContents(), ["wifi"]);

  const staff = page.locator("[data-topic=staff] .tally");
  const before = await staff.textContent();
  await page.getByRole("button", { name: "Post review" }).click();
  await page.locator("[data-topic=staff]").getByText("+1 praise").waitFor();
  await page.locator("[data-topic=wifi]").getByText("+1 complaint").waitFor();
  await page.getByRole("button", { name: "Undo" }).click();
  await page.getByText("−1 complaint").waitFor();
  assert.equal(await staff.textContent(), before);
});

test("a failure is named, and can be tried again", async (t) => {
  const page = await open(t, `${url}#/recommend?hotel=nowhere`);
  assert.ok(await page.getByRole("heading", { name: "No such hotel" }).isVisible());
  await page.getByRole("link", { name: "Start again" }).click();
  await page.locator(".cards").waitFor();

  await page.route("**/recommend?*", (route) => route.abort(), { times: 1 });
  await page.getByRole("slider").press("End");
  assert.match(await page.getByRole("alert").innerText(), /did not answer/);
  await page.getByRole("button", { name: "Try again" }).click();
  assert.equal((await listedHotels(page)).length, 10);
});

for (const [colorScheme, width] of /** @type {const} */ ([
  ["light", 1280],
  ["dark", 340],
])) {
  test(`every view passes axe and fits the screen, ${colorScheme} and ${width} pixels wide`, async (t) => {
    for (const view of ["recommend", "hotel", "compare", "write"]) {
      const address = `${url}#/${view}?hotel=${HOTEL}&other=synth-h4`;
      const page = await open(t, address, { colorScheme, viewport: { width, height: 800 } });
      /** @type {axe.AxeResults} */
      const { violations } = await page.evaluate(`${axe.source}; axe.run({ preload: false })`);
      const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
      assert.deepEqual(faults, [], view);
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, view);
    }
  });
}
