// The API key: where it is kept, and the prompt for it.

import { h } from "./dom.js";

const NAME = "soilcast.key";
let asking = null;

export const storedKey = () => sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME);

export function forgetKey() {
  sessionStorage.removeItem(NAME);
  localStorage.removeItem(NAME);
}

/** Resolves once a key is stored. Calls that are refused together share one prompt. */
export function askForKey(reason) {
  asking ??= new Promise((resolve) => prompt(reason, resolve)).finally(() => (asking = null));
  return asking;
}

function prompt(reason, resolve) {
  const key = h("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    pattern: "\\s*[!-~]+\\s*",
    title: "A key has no spaces or accents.",
  });
  const remember = h("input", { type: "checkbox" });
  const submit = (event) => {
    event.preventDefault();
    forgetKey();
    (remember.checked ? localStorage : sessionStorage).setItem(NAME, key.value.trim());
    dialog.remove();
    resolve();
    dispatchEvent(new Event("keychange"));
  };
  const dialog = h(
    "dialog",
    // Nothing works without a key, so Escape does not dismiss the prompt.
    { "aria-label": "Key", closedby: "none", onclose: () => dialog.showModal() },
    h(
      "form.stack",
      { onsubmit: submit },
      h("h2", "This service needs a key"),
      h("p", "Ask whoever runs it, or run ", h("code", "soilcast keys create"), " where it runs."),
      reason && h("p.notice.bad", { role: "alert" }, reason),
      h("label.field", h("span", "Key"), key),
      h("label.check", remember, "Remember it on this computer"),
      h("button.primary", "Continue"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}
