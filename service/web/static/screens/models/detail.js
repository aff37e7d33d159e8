// One model: how it did against the baselines, what it rests on, and its files.

import { bars } from "../../charts/bars.js";
import { remove } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { download } from "../../core/download.js";
import {
  count,
  errorName,
  modelName,
  percent,
  plain,
  significant,
  withUnit,
  words,
} from "../../core/format.js";
import { quantityNamed } from "../../core/reference.js";
import { measurement } from "../../parts/answers.js";
import { calibrationFacts } from "../../parts/calibration-facts.js";
import { action, disclosure, facts, reportLink } from "../../parts/controls.js";
import { criterionOf } from "./comparison.js";
import { promoteButton } from "./promotions.js";

export function modelDetail(model, onChange) {
  const faults = h("div");
  const title = h(
    "h2",
    { tabindex: -1 },
    modelName(model),
    model.default && [" ", h("span.badge.info", "Default")],
  );
  const promote =
    !model.default && promoteButton("Make it the default", model, faults, onChange, "primary");
  return h(
    "section.card.stack",
    { "aria-label": "This model" },
    h("header", h("div", title, h("p.quiet", measurement(model.measurement))), promote),
    actions(model, faults),
    faults,
    model.lineage.length > 0 && [h("h3", "At its site"), calibrationFacts(model.lineage.at(-1))],
    h("div.pair", againstBaselines(model), importance(model)),
    disclosure("Provenance and training ranges", provenance(model)),
    model.provenance.attribution && h("p.quiet", model.provenance.attribution),
  );
}

function actions(model, faults) {
  const path = `models/${model.id}`;
  const save = (label, part, options) =>
    action(label, faults, () => download(`${path}/${part}`, options));
  const erase = async () => {
    if (
      !confirm(`Delete ${modelName(model)}? Results that cite it can then no longer be reproduced.`)
    )
      return;
    await remove(path);
    location.hash = "#/models";
  };
  return h(
    "div.row",
    reportLink(path),
    save("Save the report", "report", { name: `${model.id}.html` }),
    save("Formula as Excel", "formula", { query: { format: "xlsx" } }),
    save("Formula as text", "formula", { name: `${model.id}.txt` }),
    save("Export the model", "export"),
    !model.default && !model.starter && action("Delete", faults, erase, "danger"),
  );
}

function againstBaselines(model) {
  const criterion = criterionOf(model);
  const row = (label, scores, muted) => ({
    label,
    value: scores[criterion] ?? 0,
    text: significant(scores[criterion]),
    muted,
  });
  const rows = [
    row("This model", model.metrics.held_out, false),
    ...model.baselines.models.map((baseline) => row(words(baseline.name), baseline.held_out, true)),
  ];
  return h(
    "div.stack",
    h(
      "h3",
      model.lineage.length ? "Against the baselines, before calibration" : "Against the baselines",
    ),
    h("p.quiet", `Held-out ${errorName(criterion, model.unit)}; lower is better.`),
    bars(
      "Held-out errors",
      rows.sort((a, b) => a.value - b.value),
    ),
    h("p", `${model.baselines.verdict} ${model.metrics.validation.meaning}`),
  );
}

function importance(model) {
  const rows = model.importance.map(({ input, share }) => ({
    label: quantityNamed(input).label,
    value: share,
    text: percent(share),
  }));
  return h(
    "div.stack",
    h("h3", "What it relies on"),
    h("p.quiet", "Each input's share of all contributions."),
    bars("Importance", rows),
  );
}

function provenance({ id, provenance: source, ranges, highest_coverage: coverage }) {
  const options = Object.entries(source.options).filter(([name]) => name !== "inputs");
  const range = ({ input, seen }) => {
    const { label, unit } = quantityNamed(input);
    return [label, withUnit(`${plain(seen[0], 3)} to ${plain(seen[1], 3)}`, unit)];
  };
  return h(
    "div.pair",
    facts([
      ["Id", h("code", id)],
      [
        "Trained on",
        `${count(source.rows, "test")}, ${count(source.boreholes, "borehole")}, ${count(source.sites, "site")}`,
      ],
      ["Widest interval", `${plain(coverage * 100)}%`],
      ...options.map(([name, value]) => [words(name), String(value)]),
      ["Seed", String(source.seed)],
      ["Soilcast version", source.product_version],
    ]),
    facts(ranges.map(range)),
  );
}
