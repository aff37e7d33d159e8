// Files before they are kept: what they hold, and the chance to correct how they are read.

import { call, latestOnly } from "../core/api.js";
import { fill, h, keepingFocus } from "../core/dom.js";
import { action, button, field, setChoices } from "./controls.js";
import { sitesOf, unreadNotice, unusedColumns } from "./import-report.js";
import { importRefusal, readingPanel } from "./reading-controls.js";
import { Reading } from "./reading.js";
import { siteControls } from "./sites-found.js";
import { failed, readingFiles } from "./states.js";

/**
 * `onAccept(form, site)` gets the upload as it was corrected. With `oneSite` the user says which
 * of several sites is meant. `fields` stand above the rest.
 */
export function stagedFiles(
  { files, reading = new Reading() },
  { label, oneSite, fields, onAccept, onDiscard },
) {
  const [status, sites, faults] = [h("div.stack"), h("div"), h("div")];
  const panel = readingPanel(preview);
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
    if (panel.element.hidden) fill(status, readingFiles(files));
    const { report, problem } = await call("datasets/preview", {
      body: reading.form("files", files),
      signal,
    }).catch((error) => ({ report: error.report, problem: error }));
    if (!signal.aborted) keepingFocus(element, () => show(report, problem));
  }

  function show(report, problem) {
    panel.show(reading, report, problem);
    accept.hidden = Boolean(problem);
    fill(
      status,
      !report ? failed(problem, preview) : problem ? importRefusal(problem) : unreadNotice(report),
    );
    if (!report) return;
    const found = sitesOf(report);
    panel.element.open ||= unusedColumns(report).length > 0;
    siteField.hidden = !oneSite || found.length < 2;
    setChoices(site, siteField.hidden ? [] : found.map((name) => [name, name]));
    fill(sites, siteControls(reading, report, preview));
  }

  accept.hidden = siteField.hidden = true;
  const element = h(
    "div.stack",
    h("p", h("strong", files.map(({ name }) => name).join(", "))),
    fields,
    status,
    sites,
    panel.element,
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
