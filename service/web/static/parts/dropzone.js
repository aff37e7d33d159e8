// Files, dropped or chosen.

import { request } from "../core/api.js";
import { h } from "../core/dom.js";
import { action } from "./controls.js";

const EXAMPLE = "synthetic-example.csv";

/** A button that opens the browser's file chooser. */
export function fileButton(label, onFiles, attributes = {}) {
  const onchange = () => {
    const files = [...input.files];
    input.value = ""; // so that the same file, mended, can be chosen again
    if (files.length) onFiles(files);
  };
  const input = h("input.unseen", { type: "file", onchange, ...attributes });
  return h("label.button", input, label);
}

export function dropzone({ multiple, onFiles }) {
  const faults = h("div");
  const example = async () => {
    const response = await request(`reference/${EXAMPLE}`);
    onFiles([new File([await response.blob()], EXAMPLE)]);
  };
  const ondrop = ({ dataTransfer: { files } }) => {
    zone.classList.remove("over");
    if (files.length) onFiles([...files]);
  };
  const zone = h(
    "div.dropzone",
    {
      ondrop,
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
    },
    h("p", h("strong", multiple ? "Drop laboratory files here" : "Drop a laboratory file here")),
    h("p.quiet", "AGS3, AGS4, Excel or CSV"),
    h(
      "div.row",
      fileButton(multiple ? "Choose files" : "Choose a file", onFiles, { multiple }),
      action("Try the synthetic example", faults, example, "link"),
    ),
    faults,
  );
  return zone;
}
