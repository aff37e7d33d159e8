// Files → a dataset.

import { call } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { field } from "../../parts/controls.js";
import { dropzone } from "../../parts/dropzone.js";
import { stagedFiles } from "../../parts/staged-files.js";

export function uploadForm(onAdded) {
  const element = h("div.stack");
  const reset = () => fill(element, dropzone(stage));

  function stage(files) {
    const name = h("input", { value: files[0].name, maxlength: 200 });
    const onAccept = async (body) => {
      if (name.value.trim()) body.append("name", name.value.trim());
      const dataset = await call("datasets", { body });
      reset();
      await onAdded(dataset);
    };
    const fields = h("div.row", field("Dataset name", name));
    fill(
      element,
      stagedFiles({ files }, { label: "Add the dataset", fields, onAccept, onDiscard: reset }),
    );
    name.focus();
  }

  reset();
  return { element, stage };
}
