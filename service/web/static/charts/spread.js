// A study's candidates: each one's mean error, and its lowest and highest over the runs.

import { svg } from "../core/dom.js";
import { chart, horizontalAxis, line, text } from "./frame.js";
import { extent, linear } from "./scales.js";

const ROW = 24;
const CHARACTER = 6.2;

export function spreadChart(rows, winner, title) {
  const bottom = rows.length * ROW + 4;
  const errors = extent(rows.flatMap(({ validation }) => [validation.lowest, validation.highest]));
  const longest = Math.max(...rows.map(({ label }) => label.length));
  return chart(`${title}, by candidate`, bottom + 38, (width) => {
    const room = Math.min(longest, Math.floor((width * 0.45) / CHARACTER));
    const left = room * CHARACTER + 16;
    const x = linear(errors, [left, width - 20], 60);
    const marks = ({ label, validation }, index) => {
      const y = (index + 0.6) * ROW;
      return svg(
        "g",
        svg("title", label),
        text(
          index === winner ? "end.zone" : "end",
          left - 10,
          y + 4,
          label.length > room ? `${label.slice(0, room - 1)}…` : label,
        ),
        line("whisker", x(validation.lowest), y, x(validation.highest), y),
        svg(index === winner ? "circle.sample" : "circle.predicted", {
          cx: x(validation.mean),
          cy: y,
          r: index === winner ? 6 : 4,
        }),
      );
    };
    return [horizontalAxis(x, 0, bottom, title), rows.map(marks)];
  });
}
