// How a file is read: each column's meaning and unit, the decimal mark, the strength test.

import { h } from "../core/dom.js";
import { unitText, words } from "../core/format.js";
import { quantityNamed, reference } from "../core/reference.js";
import { field, select } from "./controls.js";
import { notice } from "./states.js";
import { table } from "./table.js";

const OTHER_FIELDS = ["id", "site", "borehole", "soil_type", "non_plastic", "strength_test"];
const STRENGTH_TESTS = [
  ["", "As the file says; triaxial in AGS"],
  ["triaxial", "Triaxial"],
  ["vane", "Vane"],
];
const DECIMALS = [
  ["", "As the file shows"],
  [".", "Point: 1.95"],
  [",", "Comma: 1,95"],
];

/** The user's corrections to the importer. It sends nothing that the user did not choose. */
export class Reading {
  #mapping = new Map();
  #units = new Map();
  #settings = { strength_test: "", decimal: "" };

  form(name, files) {
    const form = new FormData();
    for (const file of files) form.append(name, file);
    for (const [option, choices] of [
      ["mapping", this.#mapping],
      ["units", this.#units],
    ]) {
      if (choices.size) form.append(option, JSON.stringify(Object.fromEntries(choices)));
    }
    for (const [option, value] of Object.entries(this.#settings))
      if (value) form.append(option, value);
    return form;
  }

  /** Controls for what `report` lists. `onchange` runs after each correction. */
  controls(report, onchange = () => {}) {
    // A correction goes by heading, so it holds for every sheet and file that has the heading.
    const all = report.files.flatMap((file) => file.columns);
    const columns = [...Map.groupBy(all, (column) => column.heading).values()].map(
      (alike) => alike.find((column) => column.needs_unit) ?? alike[0],
    );
    const setting = (label, option, choices) => {
      const set = ({ target }) => (this.#settings[option] = target.value);
      return field(label, select(choices, { name: option, onchange: set }, this.#settings[option]));
    };
    return h(
      "div.stack",
      { onchange },
      columns.length > 0 && this.#table(columns),
      h(
        "div.row",
        setting("Take strength from", "strength_test", STRENGTH_TESTS),
        columns.length > 0 && setting("Decimal mark", "decimal", DECIMALS),
      ),
    );
  }

  #table(columns) {
    const layout = [
      { head: "Column", cell: (column) => column.heading },
      { head: "Read as", cell: (column) => this.#meaning(column) },
      { head: "Unit in the file", cell: (column) => this.#unit(column) },
      { head: "First values", cell: (column) => column.examples.join(" · ") },
      { head: "Note", cell: (column) => column.note, kind: "prose" },
    ];
    return table("columns", layout, columns, (column) => column.needs_unit);
  }

  #meaning({ heading, field: name }) {
    const choices = [
      ["", "Not used"],
      ...reference.quantities.map((quantity) => [quantity.name, quantity.label]),
      ...OTHER_FIELDS.map((other) => [other, words(other)]),
    ];
    const onchange = ({ target }) => {
      this.#mapping.set(heading, target.value || null);
      this.#units.delete(heading);
    };
    const label = `Read ${heading} as`;
    return select(choices, { "aria-label": label, name: label, onchange }, name ?? "");
  }

  #unit({ heading, field: name, unit, needs_unit: needed, unit_choices: offered }) {
    const known = offered.length ? offered : Object.keys(quantityNamed(name)?.units ?? {});
    const units = [...new Set([unit, ...known].filter(Boolean))];
    if (units.length < 2 && !needed) return unitText(units[0] ?? "");
    const choices = units.map((each) => [each, unitText(each)]);
    const label = `Unit of ${heading}`;
    const onchange = ({ target }) =>
      target.value ? this.#units.set(heading, target.value) : this.#units.delete(heading);
    const attributes = {
      "aria-label": label,
      name: label,
      "aria-invalid": needed && "true",
      onchange,
    };
    return needed || !unit
      ? select([["", "Choose…"], ...choices], attributes)
      : select(choices, attributes, unit);
  }
}

/** Why the files were refused, for a problem that carries the import report. */
export function importRefusal(problem) {
  const reasons = problem.errors.length
    ? problem.errors.slice(0, 5).map((each) => each.message)
    : [problem.message];
  const hasColumns = problem.report.files.some((file) => file.columns.length);
  const advice =
    problem.code === "unit_required"
      ? "A column's unit is not stated. Choose it below."
      : hasColumns
        ? "The file could not be read as it is. Say below what its columns hold."
        : "No sample could be read. Choose another file, or another strength test below.";
  return notice(
    "warn",
    { role: "alert" },
    h("p", h("strong", advice)),
    reasons.map((reason) => h("p", reason)),
  );
}
