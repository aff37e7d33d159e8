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

const meanCell = ({ values: { mean } }) =>
  mean && [central(mean.value), " ", h("small.aside", `(${range(mean)})`)];

function characteristicCell({ values: { status, characteristic }, results }) {
  if (status === "not_applicable") return h("span.quiet.no-value", "Does not apply");
  if (status === "characteristic") return h("strong", cautious(characteristic.mean, results));
  const title = "Its own tests are too few, or only indicative.";
  return h("span.badge.warn", { title }, "Preliminary");
}

const localCell = ({ values: { characteristic }, results }) =>
  characteristic && cautious(characteristic.local, results);

const testsAloneCell = ({ values: { tests_alone: bounds }, results }) =>
  bounds &&
  h("span.quiet", `${cautious(bounds.mean, results)} / ${cautious(bounds.local, results)}`);
