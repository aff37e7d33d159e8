// One borehole: its log, and beside it the site's profile with the borehole's own evidence.

import { svg } from "../core/dom.js";
import { heading } from "../core/format.js";
import { explorableChart } from "./explore.js";
import { horizontalAxis, points, text, verticalAxis } from "./frame.js";
import { logColumn } from "./log.js";
import { linear, valueScale } from "./scales.js";

const HEIGHT = 500;

/** The profile breaks where the soil has no value, such as a sand between two clays. */
function runsOf(profile) {
  const runs = [[]];
  for (const point of profile) {
    if (point.value == null) runs.push([]);
    else runs.at(-1).push(point);
  }
  return runs.filter((run) => run.length);
}

/** `style` is { length, valueTitle, log, marker, describe, colourOf, describeLayer }. */
export function boreholeChart(borehole, profile, evidence, style) {
  const { length, marker, describe } = style;
  const draw = (width) => {
    const [top, bottom, logLeft] = [38, HEIGHT - 8, 56];
    const logRight = logLeft + Math.min(Math.max(width * 0.24, 40), 220);
    const [left, right] = [logRight + 40, width - 16];
    const y = linear([0, length.of(borehole.depth_m)], [top, bottom], 36);
    const yOf = (metres) => y(length.of(metres));
    const values = [
      // On a linear axis the band's far end would squeeze the rest, so there it may be cut off.
      ...profile.flatMap(({ lower, value, upper }) => [
        lower,
        style.log ? upper : Math.min(upper, 1.6 * value),
      ]),
      ...evidence.map(({ value }) => value),
    ];
    const x = valueScale(values, [left, right], style.log);
    const along = (run, name) =>
      run.map((point) => [Math.min(x(point[name]), right), yOf(point.depth_m)]);
    const band = (run) => [
      svg("polygon.band", {
        points: points([...along(run, "lower"), ...along(run, "upper").reverse()]),
      }),
      svg("polyline.mean-line", { points: points(along(run, "value")) }),
    ];
    const spots = evidence.map((item) => ({
      item,
      x: x(item.value),
      y: yOf(item.depth_m),
      lines: () => describe(item),
    }));
    const log = logColumn(borehole, [logLeft, logRight], yOf, style);
    const marks = [
      verticalAxis(y, logLeft - 12, right, heading("Depth", length.unit)),
      values.some(Boolean) && horizontalAxis(x, bottom, top, style.valueTitle(right - left)),
      text("middle.title", (logLeft + logRight) / 2, top - 8, "Log"),
      borehole.spts.length > 0 && text("title", logRight + 4, top - 8, "N"),
      log.marks,
      runsOf(profile).map(band),
      spots.map((spot) => marker(spot.item, spot.x, spot.y)),
    ];
    return { marks, spots: [...log.spots, ...spots].sort((a, b) => a.y - b.y) };
  };
  return explorableChart(`Log and profile of ${borehole.name}`, HEIGHT, draw);
}
