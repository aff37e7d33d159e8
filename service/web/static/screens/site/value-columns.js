// The columns that give a stratum's values. A row is { values, results }.

import { h } from "../../core/dom.js";
import { percent, unitText } from "../../core/format.js";
import { numberColumn } from "../../parts/table.js";
import { cautious, central, range } from "./wording.js";

export const wideOnly = (column) => ({ ...column, kind: `${column.kind} wide-only` });

/** `unit` is "" where the rows differ in it. */
export function valueColumns(unit, { strata }) {
  const coverage = strata.find(({ mean }) => mean)?.mean.coverage ?? 0.9;
  const interval = h("span.wide-only", `${unit ? ", " : ""}${percent(coverage)} interval`);
  return [
    wideOnly(numberColumn("Tests", null, testsCell)),
    { head: ["Mean", h("small", unitText(unit), interval)], cell: meanCell, kind: "number" },
    numberColumn("Characteristic", unit ? `mean, ${unit}` : "mean", characteristicCell),
    wideOnly(numberColumn("Local", unit, localCell)),
    wideOnly(numberColumn("Tests alone", "mean / local", testsAloneCell)),
  ];
}

const testsCell = ({ values: { mean, tests, indicative_tests: indicative } }) => [
  (mean || tests > 0) && tests,
  indicative > 0 &&
    h("small", { title: "Indicative tests, such as hand vanes" }, ` +${indicative}`),
];

function meanCell({ values: { mean, status } }) {
  if (!mean) return status === "preliminary" && h("span.quiet", "Too uncertain");
  return [central(mean.value), " ", h("small.aside", `(${range(mean)})`)];
}

function characteristicCell({ values: { status, characteristic }, results }) {
  if (status === "not_applicable") return h("span.quiet.no-value", "Does not apply");
  if (status === "characteristic") return h("strong", cautious(characteristic.mean, results));
  const title = "It has no test of its own, or only indicative ones.";
  return h("span.badge.warn", { title }, "Preliminary");
}

const localCell = ({ values: { characteristic }, results }) =>
  characteristic && cautious(characteristic.local, results);

function testsAloneCell({
  values: { tests_alone: bounds, tests_alone_too_wide: tooWide },
  results,
}) {
  if (!bounds) return null;
  const text = (part) => (tooWide.includes(part) ? "Too wide" : cautious(bounds[part], results));
  return h("span.quiet", `${text("mean")} / ${text("local")}`);
}
