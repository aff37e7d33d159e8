// One borehole: predictions and measured tests against depth.

import { svg } from "../core/dom.js";
import { estimate, heading, plain, withUnit } from "../core/format.js";
import { chart, diamond, horizontalAxis, legend, line, points, verticalAxis } from "./frame.js";
import { extent, linear, logarithmic } from "./scales.js";

const HEIGHT = 330;
// Past this many samples, such as a whole site's in one plot, only the tests get their own marks.
const MOST_MARKS = 400;

const dot = (applicability, cx, cy) => svg(`circle.predicted.${applicability}`, { cx, cy, r: 3.2 });
const cross = (x, y, ...title) =>
  svg("path.refused", { d: `M${x - 3} ${y - 3}l6 6m0 -6l-6 6` }, ...title);

/** The values that profiles must span to share one axis. */
export const valueExtent = (results) =>
  extent(
    results
      .flatMap(({ interval, measured }) => [interval?.lower, interval?.upper, measured])
      .filter(Boolean),
  );

/** `axes` is { values: [lowest, highest], log, title, unit, length }. */
export function profileChart(name, results, axes) {
  const depthOf = (result) => axes.length.of(result.sample.depth_m);
  const sorted = results.toSorted((a, b) => depthOf(a) - depthOf(b));
  const tip = (result, what) =>
    svg("title", `${withUnit(plain(depthOf(result)), axes.length.unit)}: ${what}`);
  return chart(`Depth profile of ${name}`, HEIGHT, (width) => {
    const [left, right, top, bottom] = [42, width - 22, 38, HEIGHT - 8];
    const x = axes.log
      ? logarithmic(axes.values, [left, right])
      : linear([0, axes.values[1]], [left, right], 40);
    const y = linear([0, depthOf(sorted.at(-1)) * 1.03], [top, bottom], 36);
    const at = (result, value) => [x(value), y(depthOf(result))];
    const band = (run) => [
      svg("polygon.band", {
        points: points([
          ...run.map((result) => at(result, result.interval.lower)),
          ...run.map((result) => at(result, result.interval.upper)).reverse(),
        ]),
      }),
      svg("polyline.trace", { points: points(run.map((result) => at(result, result.value))) }),
    ];
    const prediction = (result) => {
      // Beside the plot, where it cannot be read as a value
      if (result.error)
        return cross(
          right + 12,
          y(depthOf(result)),
          tip(result, "no prediction; the table says why"),
        );
      const { value, range } = estimate(result);
      return svg(
        "g",
        tip(result, `predicted ${withUnit(value, axes.unit)} (${range})`),
        line("whisker", ...at(result, result.interval.lower), ...at(result, result.interval.upper)),
        dot(result.applicability, ...at(result, result.value)),
      );
    };
    const test = (result) =>
      diamond(
        ...at(result, result.measured),
        tip(result, `measured ${withUnit(plain(result.measured, 3), axes.unit)}`),
      );
    return [
      horizontalAxis(x, bottom, top, heading(axes.title, axes.unit)),
      verticalAxis(y, left, right, heading("Depth", axes.length.unit)),
      answeredRuns(sorted).map(band),
      sorted.length <= MOST_MARKS && sorted.map(prediction),
      sorted.filter((result) => result.measured).map(test),
    ];
  });
}

/** The band breaks at a refused sample, such as a sand between two clays. */
function answeredRuns(sorted) {
  const runs = [[]];
  for (const result of sorted) {
    if (result.error) runs.push([]);
    else runs.at(-1).push(result);
  }
  return runs.filter((run) => run.length > 1);
}

/** For the marks that `results` have. `test` is what their measured values came from. */
export function profileLegend(results, interval, test) {
  const has = (applicability) => results.some((result) => result.applicability === applicability);
  return legend([
    has("inside") && [dot("inside", 8, 8), "Predicted"],
    has("edge") && [dot("edge", 8, 8), "Predicted, at the edge of the model's soils"],
    has("outside") && [dot("outside", 8, 8), "Extrapolated"],
    [svg("rect.band", { y: 2, width: 16, height: 12 }), `${interval} interval`],
    results.some((result) => result.measured) && [
      diamond(8, 8),
      test ? `Measured: ${test}` : "Measured",
    ],
    results.some((result) => result.error) && [cross(8, 8), "No prediction"],
  ]);
}
