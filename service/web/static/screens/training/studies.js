// Studies: sweep an option, compare optimizers, or choose inputs.

import { call, pause } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { reference, targetNamed } from "../../core/reference.js";
import { field, select } from "../../parts/controls.js";
import { datasetPicker } from "./dataset-picker.js";
import { familyOf, recipeFields } from "./recipe.js";
import { studyView } from "./study-view.js";
import { startForm, workScreen } from "./work.js";

const POLL_MILLISECONDS = 1000;
const SIZES = { values: "sizes", example: "1 to 10" };
const POPULATIONS = { values: "populations", example: "10 to 500", hide: ["population"] };
// `fits` picks the algorithms that a kind can study; `values` is the request's list of what to try.
const KINDS = {
  optimizers: {
    title: "Compare optimizers",
    hint: "Trains one model with every optimizer, on the same budget, and ranks them.",
    fits: /^(alo-ann|lca-anfis)$/,
    nameOf: (algorithm) => `${familyOf(algorithm).toUpperCase()}, with each optimizer`,
  },
  inputs: {
    title: "Choose inputs",
    hint: "Adds inputs to the moisture content while they lower the error.",
    fits: /ann$|anfis$/,
  },
  hidden: {
    title: "Hidden neurons",
    hint: "Tries networks of several sizes.",
    fits: /ann$/,
    hide: ["hidden"],
    ...SIZES,
  },
  rules: {
    title: "Fuzzy rules",
    hint: "Tries an ANFIS with several numbers of rules.",
    fits: /anfis$/,
    hide: ["rules"],
    usual: "lca-anfis",
    ...SIZES,
  },
  population: {
    title: "Population size",
    hint: "Tries the optimizer with several populations.",
    fits: /-/,
    ...POPULATIONS,
  },
  "lca-steps": {
    title: "Tune LCA in three steps",
    hint: "League size, then success probability, then formation.",
    fits: /^lca-/,
    usual: "lca-anfis",
    ...POPULATIONS,
  },
};

export function studiesScreen() {
  const kind = select(
    Object.entries(KINDS).map(([name, { title }]) => [name, title]),
    { onchange: offer },
  );
  const hint = h("p.quiet");
  const seeds = h("input", { type: "number", min: 1, step: 1, value: 10, required: true });
  const values = h("input", {
    pattern: "[\\s,;]*(\\d+([\\s,;]+|$))+",
    title: "Whole numbers, such as 2, 4, 8",
  });
  const valuesField = field("Values to try", values);
  const recipe = recipeFields([field("Runs of each", seeds), valuesField]);
  const picker = datasetPicker(reference.fewest_rows.study, offer);

  function offer() {
    const own = KINDS[kind.value];
    const algorithms = reference.algorithms.filter((name) => own.fits.test(name));
    recipe.offer(algorithms, own.usual ?? targetNamed(picker.target()).default_algorithm, own);
    hint.textContent = own.hint;
    valuesField.hidden = values.disabled = !own.values;
    values.placeholder = own.example ?? "";
  }

  function read() {
    const listed = !values.disabled && values.value.match(/\d+/g)?.map(Number);
    const tried = listed && { [KINDS[kind.value].values]: listed };
    return {
      kind: kind.value,
      ...picker.source(),
      ...recipe.read(),
      seeds: Number(seeds.value),
      ...tried,
    };
  }

  offer();
  const about = { title: "Run a study", label: "Start the study", path: "studies", read };
  return workScreen({
    path: "studies",
    noun: "study",
    picker,
    form: startForm(about, field("Kind of study", kind), hint, recipe.elements),
    titleOf: (study) => KINDS[study.kind].title,
    updates,
    view: studyView,
  });
}

async function* updates(id, signal) {
  for (let last; ; await pause(POLL_MILLISECONDS)) {
    const study = await call(`studies/${id}`, { signal });
    const now = JSON.stringify(study);
    if (now !== last) yield study;
    last = now;
  }
}
