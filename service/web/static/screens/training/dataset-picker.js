// The dataset and the target that a job or a study works on.

import { call, latestOnly, listAll } from "../../core/api.js";
import { storedFiles } from "../../core/datasets.js";
import { fill, h } from "../../core/dom.js";
import { download } from "../../core/download.js";
import { count, moment } from "../../core/format.js";
import { reference } from "../../core/reference.js";
import { action, field, setChoices } from "../../parts/controls.js";
import { importReport, reportSummary, sitesOf, unreadNotice } from "../../parts/import-report.js";
import { deleteButton, renameButton } from "../../parts/manage.js";
import { failed, load, notice } from "../../parts/states.js";
import { disclosure, symbols } from "../../parts/text.js";
import { uploadForm } from "./upload.js";

const nameOf = ({ id, name }) => name ?? id;
// Two datasets may share a name.
const described = (each) =>
  `${nameOf(each)} · ${count(each.rows, "sample")} · ${moment(each.created_at)}`;

/** `fewest` is how many tests the work needs. `onTarget` runs when the target may have changed. */
export function datasetPicker(fewest, onTarget) {
  let datasets = [];
  const dataset = h("select", { onchange: showDataset });
  const target = h("select", { onchange: showTarget });
  const [about, report, faults] = [h("div"), h("div.stack"), h("div")];
  const chosen = () => datasets.find(({ id }) => id === dataset.value);
  const tests = (name) => chosen().samples[name] ?? 0;
  const nextSignal = latestOnly();

  const contents = disclosure("Its import report", report);
  contents.addEventListener("toggle", showReport);
  const form = uploadForm(({ id }) => refresh(id));
  const upload = disclosure("Add a dataset", form.element);
  const stage = (files) => {
    upload.open = true;
    form.stage(files);
  };
  const item = () => ({
    path: `datasets/${dataset.value}`,
    name: nameOf(chosen()),
    consequence: `${described(chosen())}. Its files go too. Models and sites made from it stay.`,
  });
  const forget = () => refresh(datasets.find((other) => other !== chosen())?.id);
  const actions = h(
    "p.links",
    action(
      "Download its samples",
      faults,
      () => download(`${item().path}/samples`, { query: { format: "csv" } }),
      "link",
    ),
    action("Read its files again", faults, async () => stage(await storedFiles(chosen())), "link"),
    renameButton("dataset", item, () => refresh(), "link"),
    deleteButton("dataset", item, forget, "link"),
  );
  const targetField = field("Target", target);
  const choice = h(
    "div.stack",
    { hidden: true },
    h("div.source", field("Dataset", dataset), targetField, about),
    actions,
    contents,
  );
  const none = h(
    "p",
    { hidden: true },
    "No dataset yet. Add files with measured strength or oedometer tests.",
  );

  /** The choice stays, unless `id` names another. If it has been deleted, none takes its place. */
  async function refresh(id) {
    try {
      datasets = await listAll("datasets");
    } catch (error) {
      return fill(faults, failed(error, refresh));
    }
    const wanted = id ?? (dataset.options.length ? dataset.value : datasets[0]?.id);
    const choices = datasets.map((each) => [each.id, described(each)]);
    const isGone = choices.length > 0 && !datasets.some((each) => each.id === wanted);
    setChoices(dataset, isGone ? [["", "Choose…"], ...choices] : choices, wanted);
    fill(faults);
    choice.hidden = !datasets.length;
    none.hidden = !choice.hidden;
    if (id || choice.hidden) upload.open = choice.hidden;
    showDataset();
  }

  function showDataset() {
    targetField.hidden = actions.hidden = contents.hidden = !chosen();
    if (!chosen()) {
      fill(about, notice("warn", "The dataset that was chosen has been deleted."));
      return onTarget();
    }
    const choices = reference.targets.map(({ name, quantity }) => [
      name,
      `${quantity.label} (${count(tests(name), "test")})`,
    ]);
    const usable = [target.value, ...choices.map(([name]) => name)].find(
      (name) => tests(name) >= fewest,
    );
    setChoices(target, choices, usable);
    showReport();
    showTarget();
  }

  function showTarget() {
    const few = `This needs at least ${fewest} tests. With fewer, open the files as a site under `;
    fill(
      about,
      tests(target.value) >= fewest
        ? h("p.quiet", symbols(`Measured: ${chosen().measurements[target.value]}.`))
        : notice("warn", few, h("a", { href: "#/sites" }, "Sites"), "."),
    );
    onTarget();
  }

  function showReport() {
    if (!contents.open || !chosen()) return;
    const signal = nextSignal();
    load(report, signal, "Loading the report…", async () =>
      reportView(await call(item().path, { signal })),
    );
  }

  return {
    element: h(
      "section.card.stack",
      { "aria-label": "Data" },
      h("h2", "Data"),
      faults,
      none,
      choice,
      upload,
    ),
    refresh,
    drop: stage,
    target: () => (chosen() ? target.value : reference.targets[0].name),
    /** Of a job's or a study's data. */
    nameOf({ dataset_id: id, dataset_deleted: isDeleted }) {
      if (!id) return isDeleted ? "Dataset since deleted" : "Samples sent with the request";
      return nameOf(datasets.find((each) => each.id === id) ?? { id });
    },
    /** The part of a request that names the data. */
    source() {
      if (!chosen())
        throw new Error(datasets.length ? "Choose a dataset first." : "Add a dataset first.");
      return { dataset_id: dataset.value, target: target.value };
    },
  };
}

function reportView({ report }) {
  const sites = sitesOf(report);
  return [
    unreadNotice(report),
    sites.length > 0 && h("p", `${count(sites.length, "site")}: ${sites.join("; ")}.`),
    h("p", `In reading: ${reportSummary(report)}.`),
    importReport(report),
  ];
}
