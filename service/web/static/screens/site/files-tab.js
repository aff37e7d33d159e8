// The files behind a site: how they were read, and the way to add results.

import { storedFiles, withDataset } from "../../core/datasets.js";
import { fill, h } from "../../core/dom.js";
import { handFiles } from "../../core/handover.js";
import { action, button } from "../../parts/controls.js";
import { fileButton } from "../../parts/dropzone.js";
import {
  importReport,
  reportSummary,
  unreadNotice,
  unusedColumns,
} from "../../parts/import-report.js";
import { stagedFiles } from "../../parts/staged-files.js";
import { loaded, notice } from "../../parts/states.js";

/** What was not read must be seen without being looked for. */
export function readingNotices({ dataset, openTab }) {
  const element = h("div.stack");
  const show = ({ report }) => {
    const unused = unusedColumns(report);
    const more = button("See how the files were read", () => openTab("files"), "link");
    fill(
      element,
      unreadNotice(report),
      unused.length > 0 && notice("info", `Columns not used: ${unused.join(", ")}. `, more),
    );
  };
  dataset()?.then(show, () => {}); // the tab itself reports a failure
  return element;
}

export function filesTab(view) {
  const report = view.site.dataset_id
    ? loaded("Loading the report…", async () => reportView(await view.dataset()))
    : h("p.quiet", "Its files are not kept. The site holds all that was read from them.");
  return { element: h("div.stack", report, !view.isPast && moreResults(view)) };
}

function reportView(dataset) {
  const faults = h("div");
  const readAgain = async () => handFiles("#/sites", { files: await storedFiles(dataset) });
  return [
    h("p", `${dataset.files.join(", ")}: ${reportSummary(dataset.report)}.`),
    importReport(dataset.report),
    h(
      "p.quiet.links",
      action("Read the files again", faults, readAgain, "link"),
      h(
        "span",
        "To correct a column or a unit, or to open another of their sites. It makes a new site.",
      ),
    ),
    faults,
  ];
}

function moreResults({ revise, refresh }) {
  const element = h("div.stack");
  const add = async (body) => {
    await withDataset(body, ({ id }) => revise({ dataset_id: id }));
    await refresh();
  };
  const stage = (files) =>
    fill(
      element,
      stagedFiles({ files }, { label: "Add to the site", onAccept: add, onDiscard: reset }),
    );
  const reset = () =>
    fill(element, h("div.row", fileButton("Choose files", stage, { multiple: true })));
  reset();
  return [
    h("h3", "Add results"),
    h("p.quiet", "Later tests join the site as a new revision, and its edits stay."),
    element,
  ];
}
