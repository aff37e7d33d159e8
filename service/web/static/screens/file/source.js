// The loaded file: what it holds, how it was read, and the controls that correct the reading.

import { call } from "../../core/api.js";
import { fill, h, keepingFocus } from "../../core/dom.js";
import { count } from "../../core/format.js";
import { action, disclosure } from "../../parts/controls.js";
import { fileButton } from "../../parts/dropzone.js";
import { importReport, reportSummary, testCounts } from "../../parts/import-report.js";
import { importRefusal } from "../../parts/reading.js";
import { notice } from "../../parts/states.js";

export function sourceCard({ onFiles, onCorrection }) {
  let file, reading;
  const [title, about, messages] = [h("h2"), h("p.quiet"), h("div")];
  const [summary, body] = [h("span"), h("div.stack")];
  const details = disclosure(["Import report and columns: ", summary], body);
  const keep = action("Keep as a dataset", messages, async () => {
    await call("datasets", { body: reading.form("files", [file]) });
    fill(
      messages,
      notice(
        "good",
        { role: "status" },
        "Kept. You can now ",
        h("a", { href: "#/train" }, "train on it"),
        ".",
      ),
    );
  });
  const ondrop = ({ dataTransfer: { files } }) => files.length && onFiles([...files]);
  const header = h(
    "header",
    h("div", title, about),
    h("div.row", keep, fileButton("Choose another file", onFiles)),
  );
  return {
    element: h("section.card.stack", { "aria-label": "File", ondrop }, header, messages, details),
    open(...opened) {
      [file, reading] = opened;
      fill(title, file.name);
      details.open = false;
      this.show(null);
    },
    show(report, problem) {
      details.hidden = !report;
      keep.hidden = !report || Boolean(problem);
      fill(about, report && !problem && describe(report.files[0]));
      fill(messages, report && problem && importRefusal(problem));
      if (!report) return;
      // A column that was passed over may be an input under a name that the importer does not know.
      const unused = report.files[0].columns.filter((column) => !column.field).length;
      fill(summary, unused > 0 && `${count(unused, "column")} not used; `, reportSummary(report));
      details.open ||= Boolean(problem);
      keepingFocus(body, () =>
        fill(body, reading.controls(report, onCorrection), importReport(report)),
      );
    },
  };
}

const describe = ({ format, project, samples, tests }) =>
  [format, project, count(samples, "sample"), testCounts(tests)].filter(Boolean).join(" · ");
