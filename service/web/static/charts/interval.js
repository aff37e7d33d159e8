// One answer on a ruler: the interval as a band, and the value within it.

import { svg } from "../core/dom.js";
import { estimate, withUnit } from "../core/format.js";
import { chart, horizontalAxis, line } from "./frame.js";
import { logarithmic } from "./scales.js";

export function intervalChart(answer) {
  const { lower, upper } = answer.interval;
  // Whole decades keep the ruler still while the user types.
  const decades = [10 ** Math.floor(Math.log10(lower)), 10 ** Math.ceil(Math.log10(upper))];
  return chart(`Interval of ${withUnit(estimate(answer).range, answer.unit)}`, 48, (width) => {
    const x = logarithmic(decades, [18, width - 18], 38);
    return [
      horizontalAxis(x, 2, 28),
      svg("rect.band", { x: x(lower), y: 7, width: x(upper) - x(lower), height: 16, rx: 2 }),
      line("needle", x(answer.value), 3, x(answer.value), 27),
    ];
  });
}
