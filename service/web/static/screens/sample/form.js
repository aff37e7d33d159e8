// The sample's fields, in the user's units, each with its own fault or warning beside it.

import { h } from "../../core/dom.js";
import { quantityNamed, reference } from "../../core/reference.js";
import { button } from "../../parts/controls.js";
import { choiceEntry, descriptionEntry, nonPlasticEntry, numberEntry, termsOf } from "./entries.js";

/** [title, entries] for each part of the form. Inputs that are alone in their group share one. */
function sections() {
  const limits = quantityNamed("plastic_limit_pct").group;
  const entryOf = (input) =>
    input.levels.length
      ? choiceEntry(input, termsOf(input))
      : numberEntry(input, { takesNonPlastic: input.group === limits });
  const groups = Map.groupBy(reference.inputs, (input) => input.group);
  const isAlone = (input) => groups.get(input.group).length === 1;
  const alone = reference.inputs.filter(isAlone).sort((a, b) => b.evidence - a.evidence);
  const together = reference.input_groups
    .filter(({ name }) => groups.get(name)?.length > 1)
    .sort((a, b) => (b.name === limits) - (a.name === limits))
    .map(({ name, label }) => [
      label,
      [...groups.get(name).map(entryOf), ...(name === limits ? [nonPlasticEntry()] : [])],
    ]);
  const soilType = choiceEntry({ name: "soil_type", label: "Soil type" }, reference.soil_types);
  return [
    ["Sample", [...alone.map(entryOf), descriptionEntry(), soilType]],
    ...together,
    ["Load step, for compressibility", reference.loadStep.map((end) => numberEntry(end))],
  ];
}

export function sampleForm(onchange) {
  const parts = sections();
  const entries = parts.flatMap(([, own]) => own);
  const clear = () => {
    for (const { control } of entries) Object.assign(control, { value: "", checked: false });
    entries[0].control.focus();
    onchange();
  };
  const element = h(
    "form.card",
    {
      "aria-label": "Sample",
      autocomplete: "off",
      oninput: onchange,
      onsubmit: (event) => event.preventDefault(),
    },
    parts.map(([title, own]) =>
      h(
        "fieldset",
        h("legend", title),
        own.map((each) => each.element),
      ),
    ),
    button("Clear the form", clear, "link"),
  );
  return {
    element,
    /** The sample in the service's units, and the fields that hold no number. */
    read() {
      const sample = {};
      const faults = entries.map(({ name, read }) => ({ field: name, message: read(sample) }));
      return { sample, faults: faults.filter(({ message }) => message) };
    },
    /** Each field shows the first of `notes` that is about it. */
    showNotes(notes) {
      for (const { name, showNote } of entries) showNote(notes.find(({ field }) => field === name));
    },
    showDerived(derived) {
      for (const { name, showDerived } of entries) showDerived?.(derived[name]);
    },
    followUnits: () => entries.forEach(({ followUnit }) => followUnit?.()),
  };
}
