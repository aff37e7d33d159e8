// The form that queues a job or a study.

import { post } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { action } from "../../parts/controls.js";

/** Queues the work at `path`, which is also its screen's, and goes to it. */
export async function queueWork(path, json) {
  const { id } = await post(path, { json });
  location.hash = `#/${path}/${id}`;
}

/** A control's name is its place in the request, such as options.population. */
export function startForm({ title, label, path, read }, ...fields) {
  const faults = h("div");
  // A fault inside a closed section could not be seen.
  const reveal = (control) => control?.closest("details")?.setAttribute("open", "");
  const mark = (fault) => {
    const control = form.elements.namedItem(fault.field.replace(/\.\d+$/, ""));
    if (!control?.labels) return;
    reveal(control);
    control.ariaInvalid = "true";
    fault.label = control.labels[0].textContent;
  };
  const submit = async () => {
    for (const control of form.elements) control.ariaInvalid = null;
    reveal(form.querySelector("input:invalid"));
    if (!form.reportValidity()) return;
    await queueWork(path, read()).catch((error) => {
      error.errors.forEach(mark);
      throw error;
    });
  };
  const button = action(label, faults, submit, "primary", { type: "submit" });
  const form = h("form.card.stack", h("h2", title), fields, faults, h("div.row", button));
  return form;
}
