// Keeps a region of the page in step with requests, and shows their loading and error states.

import { errorNotice } from "../parts/notices.js";
import { fill } from "./dom.js";

/** The least time between requests. Safari refuses more than 100 changes to the URL in 10 seconds. */
const PACE_MS = 110;

/**
 * Returns a function to call whenever the inputs change. One request runs at a time, and changes made meanwhile
 * become one more, so answers cannot arrive out of order and a dragged slider still updates on a slow link.
 * @template T
 * @param {HTMLElement} region
 * @param {() => Promise<T>} load
 * @param {(answer: T) => void} show
 */
export function loader(region, load, show) {
  let running = false;
  let wanted = false;

  async function refresh() {
    wanted = true;
    region.setAttribute("aria-busy", "true");
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      const pace = new Promise((resolve) => setTimeout(resolve, PACE_MS));
      try {
        show(await load());
      } catch (error) {
        fill(region, errorNotice(error, refresh));
      }
      region.setAttribute("aria-busy", String(wanted));
      await pace;
    }
    running = false;
  }

  return refresh;
}
