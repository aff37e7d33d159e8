// What the two prediction screens share: the choices behind an answer, and the words around it.

import { h } from "../core/dom.js";
import { modelName, percent, unitText } from "../core/format.js";
import { checkbox, field, select, setChoices } from "./controls.js";

const COVERAGES = [0.5, 0.8, 0.9, 0.95];
const APPLICABILITY = {
  inside: ["good", "Inside", "The model has seen soils like this."],
  edge: [
    "warn",
    "At the edge",
    "The model has seen few soils like this, so the interval is wider.",
  ],
  outside: ["bad", "Outside", "This is an extrapolation: the interval may not hold."],
};

export function answerOptions(onchange) {
  const choices = COVERAGES.map((coverage) => [String(coverage), percent(coverage)]);
  const coverage = select(choices, { onchange }, "0.9");
  const extrapolate = checkbox("Extrapolate beyond the model's soils", { onchange });
  return {
    elements: [field("Interval", coverage), extrapolate.element],
    query: () => ({ coverage: coverage.value, extrapolate: extrapolate.input.checked }),
  };
}

/** Follows the target's default model until the user picks another. */
export function modelPicker(target, onchange) {
  let [models, picked] = [[], null];
  const control = h("select", { onchange: () => onchange((picked = control.value)) });
  const chosen = () =>
    models.find(({ id }) => id === picked) ?? models.find((model) => model.default);
  const draw = () => {
    const choices = models.map((model) => [
      model.id,
      modelName(model) + (model.default ? " (default)" : ""),
    ]);
    setChoices(control, choices, chosen()?.id);
  };
  return {
    element: field("Model", control),
    chosen,
    offer(all) {
      models = all.filter((model) => model.target === target.name);
      draw();
    },
    /** Null goes back to the default. */
    pick(model) {
      if (model && !models.some(({ id }) => id === model.id)) models.unshift(model);
      picked = model?.id;
      draw();
    },
  };
}

export function applicabilityBadge(applicability) {
  const [tone, name] = APPLICABILITY[applicability];
  return h(`span.badge.${tone}`, name);
}

export const applicabilityMeaning = (applicability) => APPLICABILITY[applicability][2];

/** The service words its messages for programmers too, who write null for an empty field. */
export const forPeople = (message) =>
  unitText(message).replace(/\b([Uu])se null\b/, (_, u) =>
    u === "U" ? "Leave it empty" : "leave it empty",
  );

/** Each reason for a refusal, once. */
export const reasonsOf = ({ errors, detail }) =>
  errors.length ? [...new Set(errors.map(({ message }) => forPeople(message)))] : [detail];

/** The test that a value stands for, with a_v and m_v set as symbols. */
export const measurement = (text) =>
  text
    .replace("-Δ", "−Δ")
    .split(/(?<=\b[am])_v\b/)
    .map((part, index) => [index > 0 && h("sub", "v"), part]);

export const caveat = () =>
  h(
    "p.caveat",
    h("strong", "A prediction is not a characteristic value. "),
    "It estimates what one test on the sample would give, and the interval is where that test is " +
      "expected to fall. Use it to plan and check testing; base design values on tests.",
  );
