// The frame of one target's answer: its name, its test, and the choice of unit and model.

import { fill, h } from "../../core/dom.js";
import { preferredUnit, reference } from "../../core/reference.js";
import { modelPicker } from "../../parts/answers.js";
import { field, unitSelect } from "../../parts/controls.js";
import { symbols } from "../../parts/text.js";

export function answerCard(target, onchange) {
  const picker = modelPicker(target, onchange);
  const unit = unitSelect(target.quantity, onchange);
  const [test, body] = [h("p.quiet.measurement"), h("div.stack")];
  const { label } = target.quantity;
  // What follows from this target and is shown with it, such as m_v
  const derived = reference.parameters
    .filter((parameter) => parameter.target === target.name && parameter.name !== target.name)
    .map(({ quantity }) => ({ quantity, unit: unitSelect(quantity, onchange) }));
  unit.hidden = unit.options.length < 2;
  return {
    target,
    element: h(
      "section.card.answer",
      { "aria-label": label },
      h("header", h("h2", label), unit),
      test,
      body,
      h(
        "div.row",
        picker.element,
        derived.map(({ quantity, unit: own }) => field(symbols(`${quantity.symbol} in`), own)),
      ),
    ),
    offer: picker.offer,
    chosen: picker.chosen,
    followUnit() {
      for (const each of [{ quantity: target.quantity, unit }, ...derived])
        each.unit.value = preferredUnit(each.quantity);
    },
    query: () => ({ model: picker.picked(), unit: unit.value || null }),
    /** Whether the default has changed since the models were listed. */
    expectsAnother: (model) => model && picker.chosen() && model.id !== picker.chosen().id,
    show(content, answer) {
      fill(test, symbols((answer?.model ?? picker.chosen())?.measurement ?? ""));
      fill(body, content);
    },
  };
}
