// A running betterstay, and pages of a headless browser that fail on any script error or outside request.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { chromium } from "playwright-core";

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

const binary = process.env.BETTERSTAY ?? assert.fail("set BETTERSTAY to the binary's path, or use ./run");
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });

/** @type {(() => Promise<void>)[]} */
const cleanUps = [() => browser.close()];
after(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

/**
 * Runs the demo, or a server on an empty database, until the file's tests end. Gives its URL.
 * @param {"demo" | "serve"} command
 * @param {Record<string, string>} [settings]
 */
export async function start(command, settings = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "console-test-"));
  const env = { PATH: process.env.PATH, BETTERSTAY_LISTEN: "127.0.0.1:0", ...settings };
  const server = spawn(binary, [command], { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "exit");
  cleanUps.push(async () => {
    server.kill("SIGINT");
    await exited;
    rmSync(cwd, { recursive: true });
  });
  const log = [];
  for await (const line of createInterface(server.stderr)) {
    log.push(line);
    if (!line.includes('"message":"ready"')) continue;
    server.stderr.resume();
    return `${JSON.parse(line).url}/`;
  }
  throw new Error(`betterstay did not start:\n${log.join("\n")}`);
}

/**
 * Calls the API directly: a GET, or with a body a POST.
 * @param {string} url
 * @param {object} [body]
 * @param {string} [key]
 * @returns {Promise<any>}
 */
export async function api(url, body, key = "") {
  const headers = { "content-type": "application/json", authorization: `Bearer ${key}` };
  const response = await fetch(url, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
  assert.equal(response.status, 200, url);
  return response.json();
}

/**
 * @param {TestContext} test
 * @param {string} url
 * @param {BrowserContextOptions} [options]
 */
export async function open(test, url, options = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
  page.on("request", (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()));
  // Chromium also logs every refused request, which some tests mean to cause.
  page.on("console", (log) => log.type() === "error" && !/^Failed to load/.test(log.text()) && faults.push(log.text()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  await settled(page);
  return page;
}

/**
 * Waits until the page has shown the answer to everything that it has asked.
 * @param {Page} page
 */
export async function settled(page) {
  await page.locator("main > :not(noscript, .skeleton)").waitFor();
  await page.locator("[aria-busy=true], .skeleton").first().waitFor({ state: "detached" });
}

/** @param {Page} page */
export async function listedHotels(page) {
  await settled(page);
  return page.locator(".cards h2").allTextContents();
}
