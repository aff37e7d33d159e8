// The algorithm, the preset and the options of a fit. An empty option takes the preset's value.

import { h } from "../../core/dom.js";
import { algorithmName } from "../../core/format.js";
import { reference } from "../../core/reference.js";
import { disclosure, field, select, setChoices } from "../../parts/controls.js";

const PRESETS = [
  ["robust", "Robust (recommended)"],
  ["paper", "As published"],
];
const PRESET_HINTS = {
  robust: "A penalised ensemble, validated on sites or boreholes that it has not seen.",
  paper: "The papers' recipe, for research. It overfits, and can give negative values.",
};

export const familyOf = (algorithm) => algorithm.split("-").at(-1);

const wholeNumber = (attributes) => h("input", { type: "number", min: 1, step: 1, ...attributes });

/** `more` are further fields, shown among the options. */
export function recipeFields(more = []) {
  let [varied, picked] = [[], null];
  const algorithm = h("select", { onchange: () => update((picked = algorithm.value)) });
  const preset = select(PRESETS, { onchange: update });
  const hint = h("p.quiet");
  const seed = wholeNumber({ min: 0, placeholder: 0 });
  // `preset` names the option among a preset's values; `applies` says which algorithms read it.
  const options = [
    { name: "population", label: "Population", preset: "population", applies: /-/ },
    { name: "iterations", label: "Iterations", preset: "iterations", applies: /./ },
    { name: "hidden", label: "Hidden neurons", preset: "units", applies: /ann$/ },
    { name: "rules", label: "Rules", preset: "units", applies: /anfis$/ },
    { name: "members", label: "Ensemble members", preset: "members", applies: /./ },
  ].map((option) => {
    const input = wholeNumber();
    return { ...option, input, element: field(option.label, input) };
  });

  function update() {
    const values = reference.presets[familyOf(algorithm.value)]?.[preset.value] ?? {};
    const isClassical = !algorithm.value.includes("-");
    for (const { name, applies, input, element, preset: key } of options) {
      element.hidden = input.disabled = !applies.test(algorithm.value) || varied.includes(name);
      input.placeholder = values[isClassical && key === "iterations" ? "epochs" : key] ?? "";
    }
    hint.textContent = PRESET_HINTS[preset.value];
  }

  return {
    elements: [
      h("div.row.even", field("Algorithm", algorithm), field("Preset", preset)),
      hint,
      disclosure(
        "Options",
        h(
          "div.options",
          options.map((option) => option.element),
          field("Seed", seed),
          more,
        ),
      ),
    ],
    /** Offers `algorithms`, with `preferred` chosen unless the user picked another of them. */
    offer(algorithms, preferred, { hide = [], nameOf = algorithmName } = {}) {
      const chosen = [picked, preferred].find((name) => algorithms.includes(name));
      setChoices(
        algorithm,
        algorithms.map((name) => [name, nameOf(name)]),
        chosen ?? algorithms[0],
      );
      varied = hide;
      update();
    },
    read() {
      const given = options.filter(({ input }) => !input.disabled && input.value);
      return {
        algorithm: algorithm.value,
        preset: preset.value,
        seed: Number(seed.value),
        options: Object.fromEntries(given.map(({ name, input }) => [name, Number(input.value)])),
      };
    },
  };
}
