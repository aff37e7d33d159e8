// One sample: every target's answer, as the user types.

import { call, latestOnly, listAll, pause } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { reference } from "../../core/reference.js";
import { answerOptions, caveat, forPeople } from "../../parts/answers.js";
import { empty, failed } from "../../parts/states.js";
import { answerCard, answerLine, answerView } from "./answer-card.js";
import { sampleForm } from "./form.js";
import { plasticityCard } from "./plasticity-card.js";

const TYPING_MILLISECONDS = 120;

export function sampleScreen() {
  const form = sampleForm(update);
  const options = answerOptions(update);
  const cards = reference.targets.map((target) => answerCard(target, update));
  const plasticity = plasticityCard();
  const answers = h(
    "div.answers",
    cards.map((card) => card.element),
  );
  const required = reference.inputs.find((quantity) => quantity.required);
  const readout = h("div.readout", { role: "status" });
  const nextSignal = latestOnly();
  form.element.append(readout);

  // The batch route answers a half-typed sample with 200 and its faults, not with a failed request.
  const predict = (card, sample, signal) =>
    call(`predict/${card.target.name}/batch`, {
      json: { samples: [sample] },
      query: { ...options.query(), ...card.query(), explain: true },
      signal,
    }).then(
      ({ results }) => results[0],
      (failure) => ({ failure }),
    );

  async function update() {
    const signal = nextSignal();
    answers.ariaBusy = "true";
    await pause(TYPING_MILLISECONDS);
    if (signal.aborted) return;
    const { sample, faults } = form.read();
    const isReady = !faults.length && required.name in sample;
    const results = isReady
      ? await Promise.all(cards.map((card) => predict(card, sample, signal)))
      : [];
    if (signal.aborted) return;
    const invalid =
      results.find(({ error }) => error?.code === "invalid_sample")?.error.errors ?? [];
    faults.push(...invalid.map(({ field, message }) => ({ field, message: forPeople(message) })));
    const derived = results.find((result) => result.derived)?.derived ?? {};
    form.showFaults(faults);
    form.showDerived(derived);
    plasticity.show(
      faults.length ? {} : { plasticity_index_pct: indexOf(sample), ...sample, ...derived },
    );
    cards.forEach((card, index) => card.show(view(results[index], sample, faults), results[index]));
    fill(
      readout,
      !faults.length && results.map((result, index) => answerLine(cards[index].target, result)),
    );
    answers.ariaBusy = null;
  }

  function view(result, sample, faults) {
    if (faults.length) return empty("Mend the marked field to see the prediction.");
    if (!result)
      return empty(
        `Type the ${required.label.toLowerCase()} to begin. Add whatever else was measured.`,
      );
    return result.failure ? failed(result.failure, enter) : answerView(result, sample);
  }

  async function enter() {
    // If the list cannot be had, the prediction goes to the default model, or says what is wrong.
    const models = await listAll("models").catch(() => []);
    for (const card of cards) card.offer(models);
    update();
  }

  const aside = h("section.card.stack", h("h2", "Reading the answer"), caveat(), options.elements);
  return {
    element: h(
      "div.sample-screen",
      form.element,
      answers,
      h("div.pair", plasticity.element, aside),
    ),
    enter,
  };
}

/** A refused sample comes back with nothing derived, yet it has a place on the chart. */
const indexOf = ({ liquid_limit_pct: liquid, plastic_limit_pct: plastic }) =>
  liquid > plastic ? liquid - plastic : undefined;
