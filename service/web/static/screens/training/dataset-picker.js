// The dataset and the target that a job or a study works on.

import { call, latestOnly, listAll, remove } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { download } from "../../core/download.js";
import { count, moment } from "../../core/format.js";
import { reference } from "../../core/reference.js";
import { measurement } from "../../parts/answers.js";
import { action, disclosure, field, setChoices } from "../../parts/controls.js";
import { importReport, reportSummary } from "../../parts/import-report.js";
import { failed, load, notice } from "../../parts/states.js";
import { uploadForm } from "./upload.js";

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
  const upload = disclosure(
    "Add a dataset",
    uploadForm(({ id }) => refresh(id)),
  );
  const choice = h(
    "div.stack",
    { hidden: true },
    h("div.source", field("Dataset", dataset), field("Target", target), about),
    contents,
  );
  const none = h(
    "p",
    { hidden: true },
    "No dataset yet. Add files with measured strength or oedometer tests.",
  );

  async function refresh(id) {
    try {
      const all = await listAll("datasets");
      const added =
        datasets.length && all.find((each) => !datasets.some((old) => old.id === each.id));
      datasets = all;
      setChoices(
        dataset,
        datasets.map((each) => [each.id, each.name ?? each.id]),
        id ?? added?.id,
      );
      fill(faults);
    } catch (error) {
      fill(faults, failed(error, refresh));
      return;
    }
    choice.hidden = !datasets.length;
    none.hidden = !choice.hidden;
    if (id || choice.hidden) upload.open = choice.hidden;
    showDataset();
  }

  function showDataset() {
    if (!chosen()) return onTarget();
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
    const few = `This needs at least ${fewest} tests. With fewer, calibrate a model on the screen `;
    fill(
      about,
      tests(target.value) >= fewest
        ? h("p.quiet", measurement(`Measured: ${chosen().measurements[target.value]}.`))
        : notice("warn", few, h("a", { href: "#/file" }, "A file"), "."),
    );
    onTarget();
  }

  function showReport() {
    if (!contents.open) return;
    const signal = nextSignal();
    load(report, signal, "Loading the report…", async () =>
      datasetView(await call(`datasets/${dataset.value}`, { signal }), refresh),
    );
  }

  return {
    element: h("section.card.stack", h("h2", "Data"), faults, none, choice, upload),
    refresh,
    target: () => (chosen() ? target.value : reference.targets[0].name),
    nameOf: (id) => datasets.find((each) => each.id === id)?.name ?? "–",
    /** The part of a request that names the data. */
    source() {
      if (!chosen()) throw new Error("Add a dataset first.");
      return { dataset_id: dataset.value, target: target.value };
    },
  };
}

function datasetView({ id, name, rows, report, created_at: created }, onDeleted) {
  const faults = h("div");
  const unused = [
    ...new Set(
      report.files
        .flatMap((file) => file.columns)
        .filter((column) => !column.field)
        .map((column) => column.heading),
    ),
  ];
  const erase = async () => {
    if (!confirm(`Delete the dataset ${name} and its files? Models trained on it stay.`)) return;
    await remove(`datasets/${id}`);
    await onDeleted();
  };
  return [
    h("p", `${count(rows, "sample")}, added ${moment(created)}: ${reportSummary(report)}.`),
    unused.length > 0 &&
      notice(
        "info",
        `Columns not used: ${unused.join(", ")}. To use one, open the file under `,
        h("a", { href: "#/file" }, "A file"),
        ", say what it holds, and keep it as a dataset.",
      ),
    importReport(report),
    h(
      "div.row",
      action("Download its samples", faults, () =>
        download(`datasets/${id}/samples`, { query: { format: "csv" } }),
      ),
      action("Delete the dataset", faults, erase, "danger"),
    ),
    faults,
  ];
}
