// The strata from the top down, each with its values of the chosen parameter.

import { swatch } from "../../charts/frame.js";
import { h } from "../../core/dom.js";
import { percent, unitText } from "../../core/format.js";
import { quantityNamed } from "../../core/reference.js";
import { symbols } from "../../parts/answers.js";
import { button, field, select, unitSelect } from "../../parts/controls.js";
import { table } from "../../parts/table.js";
import { cautious, central, range, span, swatchMark } from "./wording.js";

// As many as site.css gives room for
const ROWS_IN_VIEW = 7;

/** The columns for a stratum's values. A row is { values, results }. */
export function valueColumns(unit, coverage) {
  const head = (name, note) => [
    name,
    h("small", [note, unitText(unit)].filter(Boolean).join(", ")),
  ];
  const mean = ({ values }) =>
    values.mean && [central(values.mean.value), " ", h("small.aside", `(${range(values.mean)})`)];
  const bound =
    (part) =>
    ({ values, results }) =>
      values.characteristic &&
      h(part === "mean" ? "strong" : "span", cautious(values.characteristic[part], results));
  const alone = ({ values: { tests_alone: bounds }, results }) =>
    bounds &&
    h("span.quiet", `${cautious(bounds.mean, results)} / ${cautious(bounds.local, results)}`);
  const tests = ({ values: { mean: hasValue, tests: own, indicative_tests: rough } }) => [
    (hasValue || own > 0) && own,
    rough > 0 && h("small", { title: "Indicative tests, such as hand vanes" }, ` +${rough}`),
  ];
  const standing = (row) =>
    ({
      preliminary: h(
        "span.badge.warn",
        { title: "Its own tests are too few, or only indicative." },
        "Preliminary",
      ),
      not_applicable: h("span.quiet.no-value", "Does not apply"),
    })[row.values.status] ?? bound("mean")(row);
  return [
    { head: "Tests", cell: tests, kind: "number wide-only" },
    {
      head: [
        "Mean",
        h(
          "small",
          unitText(unit),
          h("span.wide-only", `${unit ? ", " : ""}${percent(coverage)} interval`),
        ),
      ],
      cell: mean,
      kind: "number",
    },
    { head: head("Characteristic", "mean"), cell: standing, kind: "number" },
    { head: head("Local", ""), cell: bound("local"), kind: "number wide-only" },
    { head: ["Tests alone", h("small", "mean / local")], cell: alone, kind: "number wide-only" },
  ];
}

export const coverageOf = ({ strata }) => strata.find(({ mean }) => mean)?.mean.coverage ?? 0.9;

export function strataCard(view) {
  const { site, results, choices, length } = view;
  const byName = new Map(results.strata.map((values) => [values.name, values]));
  const rows = site.strata.map((stratum) => ({
    stratum,
    values: byName.get(stratum.name),
    results,
  }));
  const open = ({ stratum }) => {
    view.choose({ stratum: stratum.name, tab: null });
    view.revealTabs();
  };
  const name = (row) => {
    const link = Object.assign(
      button(row.stratum.name, () => open(row), "link"),
      { name: `stratum ${row.stratum.name}` },
    );
    return h("span.named", swatch(swatchMark(view.colourOf(row.stratum.name))), link);
  };
  const columns = [
    { head: "Stratum", cell: name, kind: "prose" },
    {
      head: ["Depth", h("small", length.unit)],
      cell: ({ stratum }) => span(stratum.top_m, stratum.base_m, length),
      kind: "number wide-only",
    },
    ...valueColumns(view.unit, coverageOf(results)),
  ];
  const list = table("strata", columns, rows);
  list.classList.add("strata");
  const lines = [...list.querySelectorAll("tbody tr")];

  function update() {
    const current = lines[rows.findIndex(({ stratum }) => stratum.name === choices.stratum)];
    for (const line of lines) {
      line.classList.toggle("current", line === current);
      line.querySelector("button").ariaCurrent = line === current ? "true" : null;
    }
    // Only the list moves, not the page. It has no size until it is shown.
    requestAnimationFrame(() => current && reveal(current, list));
  }

  update();
  const side = `Characteristic values are 95% ${results.cautious_side} bounds: of the stratum's mean, and of a local result.`;
  const indicative = results.strata.some((each) => each.indicative_tests)
    ? " Tests after + are only indicative."
    : "";
  const element = h(
    "section.card.stack",
    { "aria-label": "Strata" },
    h("header", h("h2", "Strata"), parameterControls(view)),
    list,
    rows.length > ROWS_IN_VIEW && h("p", lengthSwitch(list, rows.length, choices)),
    h(
      "small",
      symbols(
        `${results.measurement}. ${side} They are for the engineer to adopt, or not.${indicative}`,
      ),
    ),
  );
  return { element, update };
}

function lengthSwitch(list, strata, choices) {
  const show = (isWhole) => {
    choices.showsAllStrata = isWhole;
    list.classList.toggle("short", !isWhole);
    control.textContent = isWhole ? "Show fewer" : `Show all ${strata} strata`;
  };
  const control = button("Show all", () => show(!choices.showsAllStrata), "link");
  show(Boolean(choices.showsAllStrata));
  return control;
}

function reveal(line, list) {
  const [row, frame] = [line.getBoundingClientRect(), list.getBoundingClientRect()];
  const top = frame.top + list.querySelector("thead").offsetHeight;
  if (row.top < top || row.bottom > frame.bottom)
    list.scrollTop += row.top - (top + frame.bottom - row.height) / 2;
}

function parameterControls({ parameters, parameter, refresh }) {
  const target = select(
    parameters.map(({ name, label }) => [name, label]),
    { name: "parameter", onchange: () => refresh({ target: target.value }) },
    parameter.name,
  );
  const unitOf = (label, quantity) =>
    Object.keys(quantity.units).length > 1 &&
    field(
      label,
      Object.assign(
        unitSelect(quantity, () => refresh()),
        { name: label },
      ),
    );
  return h(
    "div.row.inline",
    field("Parameter", target),
    unitOf("in", parameter.quantity),
    unitOf("Depth in", quantityNamed("depth_m")),
  );
}
