// The sample's fields, in the user's units, each with its own faults beside it.

import { fill, h, uniqueId } from "../../core/dom.js";
import { plain, withUnit, words } from "../../core/format.js";
import { reference } from "../../core/reference.js";
import { readNumber } from "../../core/typed-number.js";
import { checkbox, select, unitSelect } from "../../parts/controls.js";

// An input that no later group names goes in the first.
const GROUPS = {
  Sample: [],
  Plasticity: [
    "liquid_limit_pct",
    "plastic_limit_pct",
    "plasticity_index_pct",
    "liquidity_index",
    "non_plastic",
  ],
  Density: ["wet_density_g_cm3", "dry_density_g_cm3", "void_ratio"],
  Grading: ["sand_pct", "silt_pct", "clay_pct"],
};
const NON_PLASTIC = /^\s*n\W?p\W?\s*$/i;

/** A row of the form. `read(sample)` adds its value, or returns why it cannot. */
function row(name, control, content, read) {
  const messages = h("div.messages", { id: uniqueId() });
  control.setAttribute("aria-describedby", messages.id);
  return { name, control, messages, read, element: h("div.entry", content, messages) };
}

function numberRow(quantity, onchange) {
  const { name, label, required, source } = quantity;
  const input = h("input", {
    id: uniqueId(),
    name,
    inputmode: "decimal",
    "aria-required": required && "true",
  });
  const units = Object.keys(quantity.units).length > 1 ? unitSelect(quantity, onchange) : null;
  const factor = () => quantity.units[units?.value ?? quantity.unit];
  const read = (sample) => {
    if (GROUPS.Plasticity.includes(name) && NON_PLASTIC.test(input.value)) {
      sample.non_plastic = true;
      return null;
    }
    const { value, fault } = readNumber(input.value);
    if (value === undefined) return fault;
    sample[name] = value * factor();
    // The service would name the converted number, which the user never typed.
    const isImpossible = sample[name] < quantity.lowest || sample[name] > quantity.highest;
    if (factor() === 1 || !isImpossible) return null;
    const range = `${plain(quantity.lowest / factor(), 3)} to ${plain(quantity.highest / factor(), 3)}`;
    return `The range is ${withUnit(range, units.value)}. Check the number and its unit.`;
  };
  const content = [
    h("label", { for: input.id, title: source }, label, required && h("small", " required")),
    input,
    units ?? h("span.unit", quantity.unit),
  ];
  const showDerived = (value) =>
    (input.placeholder = value === undefined ? "" : `= ${plain(value / factor(), 3)}`);
  return { ...row(name, input, content, read), showDerived };
}

function soilTypeRow() {
  const choices = [["", "Not stated"], ...reference.soil_types.map((type) => [type, words(type)])];
  const control = select(choices, { id: uniqueId(), class: "wide" });
  return row(
    "soil_type",
    control,
    [h("label", { for: control.id }, "Soil type"), control],
    (sample) => {
      if (control.value) sample.soil_type = control.value;
    },
  );
}

function nonPlasticRow() {
  const { input, element } = checkbox("Non-plastic");
  return row("non_plastic", input, element, (sample) => {
    if (input.checked) sample.non_plastic = true;
  });
}

export function sampleForm(onchange) {
  const inputs = reference.inputs.toSorted((a, b) => b.required - a.required);
  const numbers = inputs.map((quantity) => numberRow(quantity, onchange));
  const rows = [...numbers, soilTypeRow(), nonPlasticRow()];
  const groupOf = ({ name }) =>
    Object.keys(GROUPS).find((title) => GROUPS[title].includes(name)) ?? "Sample";
  const fieldset = (title) =>
    h(
      "fieldset",
      h("legend", title),
      rows.filter((each) => groupOf(each) === title).map((each) => each.element),
    );
  const clear = () => {
    for (const { control } of rows) Object.assign(control, { value: "", checked: false });
    rows[0].control.focus();
    onchange();
  };
  const element = h(
    "form.card.sample-form",
    {
      "aria-label": "Sample",
      autocomplete: "off",
      oninput: onchange,
      onsubmit: (event) => event.preventDefault(),
    },
    Object.keys(GROUPS).map(fieldset),
    h("button.link", { type: "button", onclick: clear }, "Clear the form"),
  );
  return {
    element,
    /** The sample in the service's units, and the fields that hold no number. */
    read() {
      const sample = {};
      const faults = rows.map(({ name, read }) => ({ field: name, message: read(sample) }));
      return { sample, faults: faults.filter(({ message }) => message) };
    },
    showFaults(faults) {
      for (const { name, control, messages } of rows) {
        const own = new Set(
          faults.filter(({ field }) => field === name).map(({ message }) => message),
        );
        control.ariaInvalid = own.size ? "true" : null;
        fill(
          messages,
          [...own].map((message) => h("p", message)),
        );
      }
    },
    showDerived: (derived) =>
      numbers.forEach(({ name, showDerived }) => showDerived(derived[name])),
  };
}
