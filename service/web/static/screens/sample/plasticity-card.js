// The sample on the plasticity chart, with its class.

import { STANDARDS, classify, isAboveULine, plasticityChart } from "../../charts/plasticity.js";
import { fill, h } from "../../core/dom.js";
import { plain } from "../../core/format.js";
import { select } from "../../parts/controls.js";
import { notice } from "../../parts/states.js";

export function plasticityCard() {
  let values = {};
  const body = h("div.stack");
  const draw = () => {
    const { liquid_limit_pct: liquid, plasticity_index_pct: index } = values;
    const point = liquid && index ? { liquid, index } : null;
    const hint = values.non_plastic
      ? "Non-plastic soil has no place here."
      : "Give both limits to place the sample.";
    fill(
      body,
      point
        ? h(
            "p",
            "Plots as ",
            h("strong", classify(point, standard.value)),
            `: liquid limit ${plain(liquid)}%, plasticity index ${plain(index)}%.`,
          )
        : h("p.quiet", hint),
      point &&
        isAboveULine(point) &&
        notice("warn", "Natural soils lie below the U-line. Check the limits."),
      plasticityChart(point, standard.value),
    );
  };
  const choices = Object.keys(STANDARDS).map((name) => [name, name]);
  const standard = select(choices, { "aria-label": "Classification", onchange: draw });
  return {
    element: h("section.card", h("header", h("h2", "Plasticity chart"), standard), body),
    show(known) {
      values = known;
      draw();
    },
  };
}
