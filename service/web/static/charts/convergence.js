// The best fitness of a search, as it falls.

import { significant } from "../core/format.js";
import { chart, horizontalAxis, polyline, verticalAxis } from "./frame.js";
import { extent, linear } from "./scales.js";

const HEIGHT = 240;

/** The service thins a long curve, so its points are shares of the search, not iterations. */
export function convergenceChart(curve) {
  const label = `Convergence: best fitness from ${significant(curve[0], 4)} to ${significant(curve.at(-1), 4)}`;
  return chart(label, HEIGHT, (width) => {
    const [left, right, top, bottom] = [70, width - 14, 8, HEIGHT - 38];
    const x = linear([0, 100], [left, right]);
    const y = linear(extent(curve), [bottom, top], 36);
    const trace = curve.map((fitness, index) => [
      x((100 * index) / (curve.length - 1)),
      y(fitness),
    ]);
    return [
      horizontalAxis(x, top, bottom, "Share of the iterations so far (%)"),
      verticalAxis(y, left, right, "Best fitness (lower is better)"),
      polyline("trace.bold", trace),
    ];
  });
}
