// The console on a site's own server: empty at first, behind keys, and with markup in its data.

import assert from "node:assert/strict";
import { test } from "node:test";
import { api, listedHotels, open, settled, start } from "./support.js";

/** @import { Page } from "playwright-core" */

const [READ, ADMIN] = ["the-read-key", "the-admin-key"];
const url = await start("serve", { BETTERSTAY_READ_KEY: READ, BETTERSTAY_ADMIN_KEY: ADMIN });

const ID = `a/b?c=d&e#f '"<i>%2F`;
const NAME = `<img src=x onerror="alert(1)"> & Sons`;
const CITY = "<style>*{display:none}</style>";
const MARKUP = "<script>alert(2)</script> &amp; <u>more</u>";
const REVIEW = `🙂 The breakfast was delicious every morning. The <b>staff</b> were wonderful ${MARKUP}.`;

/**
 * @param {Page} page
 * @param {string} key
 */
async function unlock(page, key) {
  await page.getByLabel("Key").fill(key);
  await page.keyboard.press("Enter");
  await settled(page);
}

test("the page is served under a strict policy, without a key", async () => {
  const policy = (await fetch(url)).headers.get("content-security-policy") ?? "";
  assert.match(policy, /^default-src 'none'; script-src 'self';.*require-trusted-types-for 'script'/);
  assert.doesNotMatch(policy, /unsafe|\*/);
});

test("it asks for a key, says when one is wrong, and then says how to load data", async (t) => {
  const page = await open(t, url);
  await unlock(page, "a guess");
  assert.match(await page.getByRole("alert").innerText(), /does not open/);
  await unlock(page, READ);
  assert.ok(await page.getByText("betterstay import reviews.csv").isVisible());

  const hotels = [
    { id: ID, name: NAME, city: CITY, tags: ["<u>pets"] },
    { id: "plain", city: CITY },
  ];
  const reviews = [
    { hotel: ID, user: "<i>guest", rating: 5, lang: "en", text: REVIEW },
    { hotel: "plain", rating: 1, text: "The staff were rude." },
  ];
  await api(`${url}hotels`, hotels, ADMIN);
  await api(`${url}reviews`, reviews, ADMIN);
  await page.getByRole("button", { name: "Check again" }).click();
  assert.equal((await listedHotels(page)).length, 1);
  assert.match(await page.locator(".curl code").innerText(), /Bearer \$BETTERSTAY_READ_KEY/);
  assert.ok(!(await page.content()).includes(READ) && !page.url().includes(READ));

  await page.getByRole("button", { name: "Forget key" }).click();
  await page.getByLabel("Key").waitFor();
});

test("markup in a review, a name or an id stays text in every view", async (t) => {
  const page = await open(t, `${url}#/recommend?hotel=plain`);
  // The server leaves sentences with markup out of its quotes. The console must not depend on that.
  await page.route(/\/(recommend|hotels)\b/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replaceAll("every morning", MARKUP) });
  });
  await unlock(page, ADMIN);

  /** @param {string} landmark Appears once the view has loaded. */
  async function assertPlainText(landmark) {
    await page.locator(landmark).first().waitFor();
    await settled(page);
    const shown = await page.locator("main").innerText();
    for (const text of [NAME, CITY, MARKUP]) assert.ok(shown.includes(text), text);
    assert.equal(await page.locator("main :is(img, script, style, u)").count(), 0);
    assert.ok((await page.locator("mark").allTextContents()).includes("breakfast"));
  }

  await assertPlainText(".cards");
  await page.getByRole("link", { name: "Compare with" }).click();
  await assertPlainText(".comparison");
  await page.getByRole("link", { name: NAME }).click();
  await assertPlainText(".pros-and-cons");
  await page.getByRole("link", { name: "Review it" }).click();
  await page.getByLabel("Your review").fill(REVIEW);
  await assertPlainText(".editor mark");
});

test("posting with the read key asks for the admin key, and keeps the review", async (t) => {
  const page = await open(t, `${url}#/write?hotel=plain`);
  await unlock(page, READ);
  await page.getByLabel("Your review").fill("The bed was very comfortable.");
  await page.getByRole("button", { name: "Post review" }).click();
  await unlock(page, ADMIN);
  await page.locator("[data-topic=bed]").getByText("+1 praise").waitFor();
});
