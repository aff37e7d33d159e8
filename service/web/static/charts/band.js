// A prediction down a borehole: its line, within the band of its interval.

import { svg } from "../core/dom.js";
import { points, polyline } from "./frame.js";

/** For a legend. */
export const bandMark = () => svg("rect.band", { y: 2, width: 16, height: 12 });

/**
 * A station is { y, lower, value, upper } in pixels. The band breaks at a falsy one, such as a sand
 * between two clays. `lineKind` is the line's class.
 */
export function band(stations, lineKind) {
  const runs = [[]];
  for (const station of stations) {
    if (station) runs.at(-1).push(station);
    else runs.push([]);
  }
  const along = (run, name) => run.map((station) => [station[name], station.y]);
  const draw = (run) => [
    svg("polygon.band", {
      points: points([...along(run, "lower"), ...along(run, "upper").reverse()]),
    }),
    polyline(lineKind, along(run, "value")),
  ];
  return runs.filter((run) => run.length > 1).map(draw);
}
