// Casagrande's plasticity chart.

import { svg } from "../core/dom.js";
import { plain } from "../core/format.js";
import { chart, horizontalAxis, line, polyline, text, verticalAxis } from "./frame.js";
import { linear } from "./scales.js";

const HEIGHT = 270;
const aLine = (liquid) => Math.max(0.73 * (liquid - 20), 4);
const uLine = (liquid) => 0.9 * (liquid - 8);

// Each class's letter, and the liquid limit at which it starts
export const STANDARDS = {
  USCS: [
    ["L", 0],
    ["H", 50],
  ],
  "BS 5930": [
    ["L", 0],
    ["I", 35],
    ["H", 50],
    ["V", 70],
    ["E", 90],
  ],
};

export function classify({ liquid, index }, standard) {
  const [letter] = STANDARDS[standard].findLast(([, start]) => liquid >= start);
  const isClay = index >= aLine(liquid);
  return isClay && index <= 7 && standard === "USCS" ? "CL-ML" : (isClay ? "C" : "M") + letter;
}

export const isAboveULine = ({ liquid, index }) => index > uLine(liquid);

/** `sample` is { liquid, index }, or null for the bare chart. */
export function plasticityChart(sample, standard) {
  const place =
    sample && `liquid limit ${plain(sample.liquid)}%, plasticity index ${plain(sample.index)}%`;
  const reach = Math.max(100, (sample?.liquid ?? 0) * 1.1);
  return chart(`Plasticity chart${place ? `: ${place}` : ""}`, HEIGHT, (width) => {
    const [left, right, top, bottom] = [46, width - 14, 8, HEIGHT - 38];
    const x = linear([0, reach], [left, right], 36);
    const y = linear([0, Math.max(0.6 * reach, (sample?.index ?? 0) * 1.1)], [bottom, top], 30);
    const [widest, tallest] = [x.ticks.at(-1), y.ticks.at(-1)];
    const at = (liquid, index) => [x(liquid), y(Math.min(index, tallest))];
    const [aEnd, uEnd] = [
      Math.min(widest, tallest / 0.73 + 20),
      Math.min(widest, tallest / 0.9 + 8),
    ];
    const classes = STANDARDS[standard].map(([letter, start], position, all) => {
      const [from, to] = [Math.max(start, 25), all[position + 1]?.[1] ?? aEnd];
      const middle = (from + to) / 2;
      return [
        start > 0 && line("boundary", ...at(start, 0), ...at(start, uLine(start))),
        x(to) - x(from) > 16 && [
          text(
            "middle.zone",
            ...at(middle, Math.min((aLine(middle) + uLine(middle)) / 2, tallest * 0.97) - 1.5),
            `C${letter}`,
          ),
          text("middle.zone", ...at(middle + 2, aLine(middle) * 0.4 - 1), `M${letter}`),
        ],
      ];
    });
    return [
      horizontalAxis(x, top, bottom, "Liquid limit (%)"),
      verticalAxis(y, left, right, "Plasticity index (%)"),
      standard === "USCS" && line("boundary", ...at(15.8, 7), ...at(29.6, 7)),
      polyline("boundary", [at(12.4, 4), at(25.5, 4), at(aEnd, aLine(aEnd))]),
      line("boundary.dashed", ...at(12.4, 4), ...at(uEnd, uLine(uEnd))),
      text("start", x(aEnd * 0.8) + 6, y(aLine(aEnd * 0.8)) + 10, "A-line"),
      text("end", x(uEnd * 0.85) - 8, y(uLine(uEnd * 0.85)), "U-line"),
      classes,
      sample && svg("circle.sample", { cx: x(sample.liquid), cy: y(sample.index), r: 6 }),
    ];
  });
}
