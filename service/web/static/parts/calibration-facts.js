// One calibration: the error before and after, on tests left out.

import { h } from "../core/dom.js";
import { count, fixed, percent } from "../core/format.js";

const figure = (name, value, note) =>
  h("div.figure", h("span", name), h("strong", value), h("small", note));

const errorFigure = (name, error) =>
  figure(name, `Factor of ${fixed(Math.exp(error), 2)}`, `RMSE of ln(value) ${fixed(error, 3)}`);

export function calibrationFacts(step) {
  const unused = step.unused ? `; ${step.unused} more could not be used` : "";
  return [
    h(
      "div.figures",
      errorFigure("Typical error before", step.error_before),
      step.left_out && errorFigure("Typical error after", step.error_after),
      figure(
        "Predictions moved by",
        `× ${fixed(step.factor, 2)}`,
        `From ${count(step.tests, "test")}${unused}`,
      ),
    ),
    h("p", verdict(step)),
  ];
}

function verdict({ error_before: before, error_after: after, left_out: leftOut }) {
  if (!leftOut)
    return "With one test there is none to leave out, so the error afterwards is unknown.";
  const method = `The error after is on tests left out, one ${leftOut} or a few at a time.`;
  const gain = 1 - after / before;
  return gain >= 0.005
    ? `${method} It is ${percent(gain)} lower.`
    : `${method} It is no lower, so these tests give no reason to prefer the calibrated model.`;
}
