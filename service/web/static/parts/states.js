// Empty, loading and failed states, each of which says what to do next.

import { fill, h } from "../core/dom.js";
import { askForKey } from "../core/key.js";

export const empty = (...text) => h("p.state", ...text);

export const loading = (text) => h("p.state.loading", { role: "status" }, text);

/** `tone` is good, warn, bad or info. */
export const notice = (tone, ...text) => h(`div.notice.${tone}`, ...text);

export function failed(error, retry) {
  const needsKey = error.code === "predict_only_key";
  const again = async () => {
    if (needsKey) await askForKey("The present key may only predict.");
    retry();
  };
  return notice(
    "bad",
    { role: "alert" },
    h("p", error.message),
    retry &&
      h("button", { type: "button", onclick: again }, needsKey ? "Enter another key" : "Try again"),
  );
}

/** Shows what `produce` gives, or its failure. What was there stays, dimmed, until then. */
export async function load(region, signal, waiting, produce) {
  if (!region.querySelector(":scope > :not(.state, .notice)")) fill(region, loading(waiting));
  region.ariaBusy = "true";
  const content = await produce().catch((error) =>
    failed(error, () => load(region, signal, waiting, produce)),
  );
  if (signal.aborted) return;
  region.ariaBusy = null;
  fill(region, content);
}
