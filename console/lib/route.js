// The console's whole state lives after the URL's `#`, where a guest's id reaches no access log.

import { query } from "./api.js";

/** @typedef {Record<string, string | undefined>} State */

/** @returns {{view: string, state: State}} */
export function currentRoute() {
  const [view, ...rest] = location.hash.replace(/^#\/?/, "").split("?");
  return { view, state: Object.fromEntries(new URLSearchParams(rest.join("?"))) };
}

/**
 * @param {string} view
 * @param {State} state
 */
export const link = (view, state) => `#/${view}${query(state)}`;

/**
 * Opens a view, as a new entry in the history.
 * @param {string} view
 * @param {State} state
 */
export function go(view, state) {
  location.hash = link(view, state);
}

/**
 * Records what the open view already shows.
 * @param {string} view
 * @param {State} state
 */
export function remember(view, state) {
  history.replaceState(null, "", link(view, state));
  dispatchEvent(new Event("remembered"));
}
