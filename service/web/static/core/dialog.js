// A form in front of the page.

import { fill, h } from "./dom.js";
import { reasonsOf } from "./messages.js";

/**
 * Gives what `submit` gave, or null if the user cancelled. If `submit` fails, the form stays and
 * says why. It has closed, and given the keyboard back, by the time that the caller goes on.
 */
export function formDialog({ title, label, content, submit = () => true, style = "primary" }) {
  let outcome = null;
  const faults = h("div");
  const button = h("button", { class: style }, label);
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const onsubmit = async (event) => {
    event.preventDefault();
    if (button.ariaDisabled) return;
    [button.ariaDisabled, cancel.disabled] = ["true", true];
    try {
      outcome = (await submit()) ?? true;
      dialog.close();
    } catch (error) {
      const reasons = reasonsOf(error).map((reason) => h("p", reason));
      fill(faults, h("div.notice.bad", { role: "alert" }, reasons));
    }
    [button.ariaDisabled, cancel.disabled] = [null, false];
  };
  const dialog = h(
    "dialog",
    // What has been sent cannot be called back.
    { "aria-label": title, oncancel: (event) => cancel.disabled && event.preventDefault() },
    h(
      "form.stack",
      { onsubmit, autocomplete: "off" },
      h("h2", title),
      content,
      faults,
      h("div.row", button, cancel),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(outcome);
    }),
  );
}
