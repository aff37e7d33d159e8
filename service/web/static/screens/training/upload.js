// Files → a dataset, with a chance to correct how they are read.

import { call } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count } from "../../core/format.js";
import { action, field } from "../../parts/controls.js";
import { dropzone } from "../../parts/dropzone.js";
import { Reading, importRefusal } from "../../parts/reading.js";

const NO_REPORT = { files: [] };

export function uploadForm(onAdded) {
  const element = h("div.stack");
  const reset = () => fill(element, dropzone({ multiple: true, onFiles: stage }));

  function stage(files) {
    const reading = new Reading();
    const name = h("input", { value: files[0].name, maxlength: 200 });
    const [corrections, faults] = [h("div.stack", reading.controls(NO_REPORT)), h("div")];
    const add = async () => {
      const body = reading.form("files", files);
      if (name.value.trim()) body.append("name", name.value.trim());
      try {
        const dataset = await call("datasets", { body });
        reset();
        await onAdded(dataset);
      } catch (error) {
        if (!error.report) throw error;
        fill(corrections, importRefusal(error), reading.controls(error.report));
      }
    };
    fill(
      element,
      field("Dataset name", name, count(files.length, "file")),
      corrections,
      faults,
      h(
        "div.row",
        action("Add the dataset", faults, add, "primary"),
        h("button", { type: "button", onclick: reset }, "Discard"),
      ),
    );
    name.focus();
  }

  reset();
  return element;
}
