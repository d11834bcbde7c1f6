// Calls to the public API. Paths are relative, so the console also works under a proxy's prefix.

/** @typedef {Record<string, string | number | undefined>} Params */

// Kept for this tab only, and never put in a URL.
const KEY_ITEM = "betterstay-key";

export const key = {
  get: () => sessionStorage.getItem(KEY_ITEM),
  /** @param {string} secret */
  set: (secret) => sessionStorage.setItem(KEY_ITEM, secret),
  forget: () => sessionStorage.removeItem(KEY_ITEM),
};

/** A refusal by the server, or with status 0 a failure to reach it. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** @param {unknown} error */
export const needsKey = (error) => error instanceof ApiError && [401, 403].includes(error.status);

/**
 * A query string with its question mark, or nothing. Empty parameters are left out.
 * @param {Params} params
 */
export function query(params) {
  const stated = Object.entries(params).filter(([, value]) => value !== undefined && value !== "");
  return stated.length ? `?${new URLSearchParams(stated.map(([name, value]) => [name, String(value)]))}` : "";
}

/**
 * Joins a path from pieces, any of which may be an id with slashes or other odd characters.
 * @param {...string} pieces
 */
export const path = (...pieces) => pieces.map(encodeURIComponent).join("/");

/**
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} url
 * @param {object} [body]
 * @returns {Promise<any>} The reply's JSON, whose shape the caller states.
 */
export async function call(method, url, body) {
  const headers = new Headers(body && { "content-type": "application/json" });
  if (key.get()) headers.set("authorization", `Bearer ${key.get()}`);
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new ApiError(0, "The server did not answer. Check that it is still running.");
  });
  if (response.ok) return response.status === 204 ? null : response.json();
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(response.status, problem.detail ?? `The server answered ${response.status}.`);
}

/**
 * @param {string} url
 * @param {Params} [params]
 */
export const get = (url, params = {}) => call("GET", url + query(params));
