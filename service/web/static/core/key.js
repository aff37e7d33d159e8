// The API key: where it is kept, and the prompt for it.

import { formDialog } from "./dialog.js";
import { h } from "./dom.js";

const NAME = "soilcast.key";
let asking = null;

export const storedKey = () => sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME);

export function forgetKey() {
  sessionStorage.removeItem(NAME);
  localStorage.removeItem(NAME);
}

/** Gives whether a key was entered. Calls that are refused together share one prompt. */
export function askForKey(reason) {
  asking ??= prompt(reason).finally(() => (asking = null));
  return asking;
}

async function prompt(reason) {
  const key = h("input", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    title: "A key has no spaces or accents.",
  });
  const remember = h("input", { type: "checkbox" });
  const entered = await formDialog({
    title: "This service needs a key",
    label: "Continue",
    content: [
      h("p", "Ask whoever runs it, or run ", h("code", "soilcast keys create"), " where it runs."),
      reason && h("p.notice.bad", { role: "alert" }, reason),
      h("label.field", h("span", "Key"), key),
      h("label.check", remember, "Remember it on this computer"),
    ],
  });
  if (!entered) return false;
  forgetKey();
  (remember.checked ? localStorage : sessionStorage).setItem(NAME, key.value.trim());
  dispatchEvent(new Event("keychange"));
  return true;
}
