// Files before they are kept: what they hold, and the chance to correct how they are read.

import { call, latestOnly, request } from "../core/api.js";
import { fill, h, keepingFocus } from "../core/dom.js";
import { count } from "../core/format.js";
import { action, button, disclosure, field, setChoices } from "./controls.js";
import {
  importReport,
  reportSummary,
  sitesOf,
  unknownUnits,
  unreadNotice,
  unusedColumns,
} from "./import-report.js";
import { importRefusal, readingControls } from "./reading-controls.js";
import { Reading } from "./reading.js";
import { siteControls } from "./sites-found.js";
import { failed, loading } from "./states.js";

let handed = null;

/** Goes to another screen, which takes `upload`: { files, reading? }. */
export function handFiles(address, upload) {
  handed = upload;
  location.hash = address;
}

export function takeHandedFiles() {
  const upload = handed;
  handed = null;
  return upload;
}

export const storedFiles = ({ id, files }) =>
  Promise.all(
    files.map(async (name, index) => {
      const response = await request(`datasets/${id}/files/${index}`);
      return new File([await response.blob()], name);
    }),
  );

/**
 * `onAccept(form, site)` gets the upload as it was corrected. With `oneSite` the user says which
 * of several sites is meant. `fields` stand above the rest.
 */
export function stagedFiles(
  { files, reading = new Reading() },
  { label, oneSite, fields, onAccept, onDiscard },
) {
  const [status, sites, body, faults] = [h("div.stack"), h("div"), h("div.stack"), h("div")];
  const summary = h("span");
  const details = disclosure(["Import report and columns: ", summary], body);
  const site = h("select");
  const siteField = field("Site to open", site);
  const accept = action(
    label,
    faults,
    () => onAccept(reading.form("files", files), site.value || undefined),
    "primary",
  );
  const nextSignal = latestOnly();

  async function preview() {
    const signal = nextSignal();
    if (details.hidden) fill(status, loading(`Reading ${count(files.length, "file")}…`));
    const { report, problem } = await call("datasets/preview", {
      body: reading.form("files", files),
      signal,
    }).catch((error) => ({ report: error.report, problem: error }));
    if (!signal.aborted) keepingFocus(element, () => show(report, problem));
  }

  function show(report, problem) {
    [details.hidden, accept.hidden] = [!report, Boolean(problem)];
    fill(
      status,
      !report ? failed(problem, preview) : problem ? importRefusal(problem) : unreadNotice(report),
    );
    if (!report) return;
    const found = sitesOf(report);
    details.open ||=
      Boolean(problem) || [...unusedColumns(report), ...unknownUnits(report)].length > 0;
    siteField.hidden = !oneSite || found.length < 2;
    setChoices(site, siteField.hidden ? [] : found.map((name) => [name, name]));
    fill(sites, siteControls(reading, report, preview));
    fill(summary, reportSummary(report));
    fill(body, readingControls(reading, report, preview), importReport(report));
  }

  details.hidden = accept.hidden = siteField.hidden = true;
  const element = h(
    "div.stack",
    h("p", h("strong", files.map(({ name }) => name).join(", "))),
    fields,
    status,
    sites,
    details,
    faults,
    h(
      "div.row",
      siteField,
      accept,
      button("Discard", () => onDiscard()),
    ),
  );
  preview();
  return element;
}
