// A chart as an SVG file that stands alone, for a report.

import { svg } from "../core/dom.js";
import { save } from "../core/download.js";

const STYLES =
  "fill fill-opacity stroke stroke-opacity stroke-width stroke-dasharray font-size font-weight text-anchor";
const [TITLE_HEIGHT, NOTE_HEIGHT, LEAST_WIDTH] = [28, 14, 340];

/** Saves `canvas` under `title`, with one line below it for each of `notes`. */
export function savePicture(canvas, title, notes) {
  const copy = canvas.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  // The file has no style sheet, so each mark carries its own look.
  canvas.querySelectorAll("*").forEach((mark, index) => {
    const style = getComputedStyle(mark);
    for (const name of STYLES.split(" "))
      copies[index].setAttribute(name, style.getPropertyValue(name));
  });
  const width = Math.max(canvas.clientWidth, LEAST_WIDTH);
  const below = TITLE_HEIGHT + canvas.clientHeight + NOTE_HEIGHT;
  const picture = svg(
    "svg",
    { width, height: below + notes.length * NOTE_HEIGHT, "font-family": "Arial, sans-serif" },
    svg("rect", { width: "100%", height: "100%", fill: "white" }),
    svg("text", { x: 6, y: 18, "font-size": 14, "font-weight": "bold" }, title),
    svg("g", { transform: `translate(4 ${TITLE_HEIGHT})` }, [...copy.children]),
    notes.map((note, index) =>
      svg("text", { x: 6, y: below + index * NOTE_HEIGHT, "font-size": 9 }, note),
    ),
  );
  save(
    new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" }),
    `${title}.svg`,
  );
}
