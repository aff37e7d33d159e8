// A file: its import report, each borehole's profile, the table, calibration and the download.

import { call, latestOnly, listAll } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { download } from "../../core/download.js";
import { preferredUnit, reference, targetChoices } from "../../core/reference.js";
import { answerOptions, modelPicker } from "../../parts/answers.js";
import { action, field, select, unitSelect } from "../../parts/controls.js";
import { dropzone } from "../../parts/dropzone.js";
import { Reading } from "../../parts/reading.js";
import { failed, loading, notice } from "../../parts/states.js";
import { calibrationView } from "./calibration.js";
import { resultsView } from "./results.js";
import { sourceCard } from "./source.js";

export function fileScreen() {
  let file, reading;
  const source = sourceCard({ onFiles: open, onCorrection: readAgain });
  const targetSelect = select(targetChoices(), { onchange: predict });
  const options = answerOptions(predict);
  // What belongs to one target. `calibrated` is { model, parent, site }, once made from this file.
  const settings = reference.targets.map((target) => ({
    target,
    picker: modelPicker(target, predict),
    unit: unitSelect(target.quantity, predict),
    calibrated: null,
  }));
  const current = () => settings[targetSelect.selectedIndex];
  const results = resultsView();
  const [status, faults, ownSettings, calibration] = [
    h("div"),
    h("div"),
    h("div.contents"),
    h("div"),
  ];
  const save = (format) => () => download(...predictionRequest(format));
  const downloads = h(
    "div.row.last",
    action("Download Excel", faults, save("xlsx"), "primary"),
    action("CSV", faults, save("csv")),
  );
  const toolbar = h(
    "section.card.stack",
    h("div.row", field("Predict", targetSelect), ownSettings, options.elements, downloads),
    faults,
  );
  const outcome = h("div.stack", calibration, results.element);
  const element = h("div.stack", welcome(open));
  const nextSignal = latestOnly();

  function predictionRequest(format, signal) {
    const { target, picker, unit } = current();
    const query = { ...options.query(), model: picker.chosen().id, unit: unit.value, format };
    return [`predict/${target.name}/file`, { query, body: reading.form("file", [file]), signal }];
  }

  function open(files) {
    if (files.length > 1) {
      fill(
        status,
        notice("warn", "Drop one file at a time. To join several as a dataset, go to Train."),
      );
      if (!file) fill(element, status, welcome(open));
      return;
    }
    [file, reading] = [files[0], new Reading()];
    source.open(file, reading);
    results.reset();
    toolbar.hidden = outcome.hidden = true;
    fill(element, source.element, toolbar, status, outcome);
    readAgain();
  }

  /** A calibration rests on the tests as they were read, so it does not outlive that reading. */
  function readAgain() {
    fill(calibration);
    for (const each of settings) if (each.calibrated) useCalibrated(each, null);
    predict();
  }

  function useCalibrated(own, calibrated) {
    const { parent } = calibrated ?? own.calibrated;
    own.picker.pick(calibrated?.model ?? (parent.default ? null : parent));
    own.calibrated = calibrated;
  }

  async function predict() {
    const signal = nextSignal();
    const own = current();
    if (!own.unit.isConnected) fill(ownSettings, field("Unit", own.unit), own.picker.element);
    outcome.ariaBusy = "true";
    outcome.inert = true;
    fill(faults);
    fill(status, outcome.hidden && loading(`Reading ${file.name}…`));
    try {
      if (!own.picker.chosen()) await offerModels();
      const [answers, model] = await Promise.all([
        call(...predictionRequest("json", signal)),
        call(`models/${own.picker.chosen().id}`, { signal }),
      ]);
      if (signal.aborted) return;
      show(own, answers, model);
    } catch (error) {
      if (signal.aborted) return;
      outcome.hidden = true;
      // After any other refusal the toolbar stays: one of its choices may be the cause.
      toolbar.hidden = Boolean(error.report);
      source.show(error.report, error);
      fill(status, !error.report && failed(error, predict));
    }
    outcome.ariaBusy = null;
    outcome.inert = false;
  }

  function show(own, { results: rows, report }, model) {
    const site = own.calibrated?.model.id === model.id ? own.calibrated.site : undefined;
    const test = report.files[0].measurements[own.target.name];
    const onChange = async (calibrated) => {
      useCalibrated(own, calibrated);
      await predict();
      calibration.querySelector("button")?.focus({ preventScroll: true });
    };
    source.show(report);
    fill(status);
    fill(
      calibration,
      calibrationView({ file, target: own.target, model, rows, test, site, onChange }),
    );
    results.show({
      target: own.target,
      unit: own.unit.value,
      coverage: options.query().coverage,
      model,
      rows,
      test,
      site,
    });
    toolbar.hidden = outcome.hidden = false;
  }

  async function offerModels() {
    const models = await listAll("models");
    for (const { picker } of settings) picker.offer(models);
  }

  /** Another screen may have changed the default model, or the unit. */
  async function enter() {
    const choice = () => `${current().picker.chosen()?.id} ${current().unit.value}`;
    const before = choice();
    await offerModels().catch(() => {}); // the next prediction reports an outage
    for (const { target, unit } of settings) unit.value = preferredUnit(target.quantity);
    if (file && choice() !== before) predict();
  }

  return { element, enter };
}

function welcome(onFiles) {
  return h(
    "section.card.stack.welcome",
    h("h2", "From a laboratory file to depth profiles"),
    h(
      "p",
      "Every sample with a moisture content gets a prediction, tested or not. The file is read, and not kept.",
    ),
    dropzone({ multiple: false, onFiles }),
  );
}
