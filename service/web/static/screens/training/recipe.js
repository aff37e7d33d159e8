// The algorithm, the preset and the options of a fit. An empty option is left to the preset.

import { h } from "../../core/dom.js";
import { algorithmName, count, words } from "../../core/format.js";
import { presetNamed, reference } from "../../core/reference.js";
import { checkbox, field, select, setChoices } from "../../parts/controls.js";
import { disclosure } from "../../parts/text.js";

// `preset` names the option among a preset's values; `applies` says which algorithms read it.
const OPTIONS = [
  { name: "population", label: "Population", preset: "population", applies: /-/ },
  { name: "iterations", label: "Iterations", preset: "iterations", applies: /./ },
  { name: "hidden", label: "Hidden neurons", preset: "units", applies: /ann$/ },
  { name: "rules", label: "Rules", preset: "units", applies: /anfis$/ },
  { name: "members", label: "Ensemble members", preset: "members", applies: /./, isFixed: true },
];

/** What was asked of a job or a study, beyond the defaults. */
export function describeSpec({ preset, options, seed, seeds, split, protocol }) {
  const label = (name) => OPTIONS.find((option) => option.name === name)?.label ?? words(name);
  const given = Object.entries(options)
    .filter(([, value]) => value != null)
    .map(([name, value]) =>
      name === "inputs" ? count(value.length, "input") : `${label(name)} ${value}`,
    );
  const held = [split && "Your own split", protocol === "paper" && "The papers' protocol"];
  return [
    presetNamed(preset).label,
    ...given,
    ...held,
    seeds && count(seeds, "run"),
    `Seed ${seed}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export const familyOf = (algorithm) => algorithm.split("-").at(-1);

export const wholeNumber = (attributes) =>
  h("input", { type: "number", min: 1, step: 1, ...attributes });

/** `more` are further fields, shown among the options. */
export function recipeFields(more = []) {
  let [varied, picked] = [null, null];
  const algorithm = h("select", {
    name: "algorithm",
    onchange: () => update((picked = algorithm.value)),
  });
  const algorithmField = field("Algorithm", algorithm);
  const preset = select(
    reference.training_presets.map(({ name, label }) => [name, label]),
    { name: "preset", onchange: update },
  );
  const hint = h("p.quiet");
  const seed = wholeNumber({ name: "seed", min: 0, placeholder: 0 });
  const ownSplit = checkbox("Hold out the samples that my own split marks as test", {
    name: "split",
  });
  const options = OPTIONS.map((option) => {
    const input = wholeNumber({ name: `options.${option.name}` });
    return { ...option, input, element: field(option.label, input) };
  });

  function update() {
    const { description, penalised: followsData } = presetNamed(preset.value);
    const isOne = !algorithmField.hidden;
    const values = (isOne && reference.presets[familyOf(algorithm.value)]?.[preset.value]) || {};
    const isClassical = !algorithm.value.includes("-");
    for (const { name, applies, input, element, isFixed, preset: key } of options) {
      const usual = values[isClassical && key === "iterations" ? "epochs" : key] ?? "";
      element.hidden = input.disabled =
        (isOne && !applies.test(algorithm.value)) || name === varied;
      input.placeholder = followsData && !isFixed ? "Automatic" : usual;
    }
    hint.textContent = description;
  }

  return {
    elements: [
      h("div.row.even", algorithmField, field("Preset", preset)),
      hint,
      disclosure(
        "Options",
        h(
          "div.options",
          options.map((option) => option.element),
          field("Seed", seed),
          more,
        ),
        ownSplit.element,
      ),
    ],
    /** Offers `algorithms`, if any, with `preferred` chosen unless the user picked another. */
    offer(algorithms, preferred, { varies = null, nameOf = algorithmName } = {}) {
      const chosen = [picked, preferred].find((name) => algorithms.includes(name));
      setChoices(
        algorithm,
        algorithms.map((name) => [name, nameOf(name)]),
        chosen ?? algorithms[0],
      );
      algorithmField.hidden = !algorithms.length;
      varied = varies;
      update();
    },
    read() {
      const given = options.filter(({ input }) => !input.disabled && input.value);
      return {
        algorithm: algorithm.value || null,
        preset: preset.value,
        seed: Number(seed.value),
        split: ownSplit.input.checked ? "column" : null,
        options: Object.fromEntries(given.map(({ name, input }) => [name, Number(input.value)])),
      };
    },
  };
}
