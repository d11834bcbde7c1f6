// The request behind a view, as a command to copy.

import { key } from "../lib/api.js";
import { button, h } from "../lib/dom.js";

/** @param {string} url Relative, and already percent-encoded. */
export function curl(url) {
  const quoted = `'${new URL(url, location.href).href.replaceAll("'", "%27")}'`;
  const authorisation = key.get() ? ' -H "Authorization: Bearer $BETTERSTAY_READ_KEY"' : "";
  const command = h("code", { tabindex: 0 }, `curl ${quoted}${authorisation}`);
  const copy = button("Copy curl", async () => {
    try {
      await navigator.clipboard.writeText(command.textContent);
      copy.textContent = "Copied";
    } catch {
      // Browsers keep the clipboard from pages that are not on HTTPS or localhost.
      getSelection()?.selectAllChildren(command);
      copy.textContent = "Press Ctrl+C";
    }
  });
  copy.ariaLive = "polite";
  return h("div", { class: "curl" }, command, copy);
}
