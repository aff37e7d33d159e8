// One target's answer: the value with its interval, how far to trust it, and what drove it.

import { bars } from "../../charts/bars.js";
import { intervalChart } from "../../charts/interval.js";
import { fill, h } from "../../core/dom.js";
import { estimate, fixed, percent, significant, unitText, withUnit } from "../../core/format.js";
import { preferredUnit, quantityNamed } from "../../core/reference.js";
import {
  applicabilityBadge,
  applicabilityMeaning,
  forPeople,
  measurement,
  modelPicker,
  reasonsOf,
} from "../../parts/answers.js";
import { unitSelect } from "../../parts/controls.js";
import { notice } from "../../parts/states.js";

const MOST_DRIVERS = 5;

export function answerCard(target, onchange) {
  const picker = modelPicker(target, onchange);
  const unit = unitSelect(target.quantity, onchange);
  const [test, body] = [h("p.quiet.measurement"), h("div.stack")];
  const { label } = target.quantity;
  return {
    target,
    element: h(
      "section.card.answer",
      { "aria-label": label },
      h("header", h("h2", label), unit),
      test,
      body,
      picker.element,
    ),
    offer(models) {
      picker.offer(models);
      unit.value = preferredUnit(target.quantity);
    },
    query: () => ({ model: picker.chosen()?.id, unit: unit.value }),
    show(content, answer) {
      fill(test, measurement((answer?.model ?? picker.chosen())?.measurement ?? ""));
      fill(body, content);
    },
  };
}

/** The answer in one line. */
export function answerLine({ quantity }, answer) {
  if (!answer.interval) return h("p", `${quantity.label}: no prediction`);
  const { value, range } = estimate(answer);
  const doubt = answer.applicability !== "inside" && applicabilityBadge(answer.applicability);
  return h(
    "p",
    `${quantity.label}: `,
    h("strong", withUnit(value, answer.unit)),
    ` (${range}) `,
    doubt,
  );
}

export function answerView(answer, sample) {
  if (answer.error) return refusalView(answer.error);
  const { value, range } = estimate(answer);
  return [
    h(
      "div",
      h("p.value", h("output", value), " ", h("span", unitText(answer.unit))),
      h(
        "p.range",
        `${percent(answer.interval.coverage)} interval: `,
        h("strong", withUnit(range, answer.unit)),
      ),
    ),
    intervalChart(answer),
    answer.mv_m2_per_mn && volumeCompressibility(answer),
    h(
      "p",
      applicabilityBadge(answer.applicability),
      " ",
      applicabilityMeaning(answer.applicability),
    ),
    answer.warnings.length > 0 &&
      notice(
        "warn",
        answer.warnings.map(({ message }) => h("p", forPeople(message))),
      ),
    answer.contributions && drivers(answer, sample),
  ];
}

function refusalView(error) {
  const advice = error.code === "outside_domain" && "For an answer all the same, tick Extrapolate.";
  const reasons = reasonsOf(error).map((reason) => h("p", reason));
  return notice("warn", h("p", h("strong", "No prediction.")), reasons, advice && h("p", advice));
}

function volumeCompressibility({ value, interval, mv_m2_per_mn: mv }) {
  const shown = estimate({
    value: mv,
    interval: { lower: (interval.lower * mv) / value, upper: (interval.upper * mv) / value },
  });
  return h(
    "p",
    measurement("m_v = a_v / (1 + e) = "),
    h("strong", `${shown.value} m²/MN`),
    ` (${shown.range})`,
  );
}

function drivers({ contributions: { typical, factors }, unit }, sample) {
  const rows = Object.entries(factors).map(([name, factor]) => ({
    label: [quantityNamed(name).label, !(name in sample) && h("small", " derived")],
    value: Math.log(factor),
  }));
  rows.sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
  if (rows.length > MOST_DRIVERS + 1) {
    const rest = rows.splice(MOST_DRIVERS);
    rows.push({
      label: `${rest.length} other inputs`,
      value: rest.reduce((sum, row) => sum + row.value, 0),
      muted: true,
    });
  }
  for (const row of rows) row.text = `× ${fixed(Math.exp(row.value), 2)}`;
  return h(
    "div",
    h("h3", "What drove it"),
    h("p.quiet", `The model's average soil, ${withUnit(significant(typical, 2), unit)}, times:`),
    bars("Factors", rows, { signed: true, least: Math.log(1.5) }),
  );
}
