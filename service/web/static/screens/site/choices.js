// What the user has chosen to see of a site. The address holds it, so a link or a reload shows it.

import { noteInAddress, readAddress } from "../../core/address.js";

const NOTED = ["revision", "target", "stratum", "tab", "against", "axis"];
// A longer address could not be passed on.
const MOST_NOTED_BOREHOLES = 100;

export function readChoices() {
  const { query } = readAddress();
  return {
    ...Object.fromEntries(NOTED.map((name) => [name, query.get(name)])),
    boreholes: query.getAll("borehole"),
    hiddenKinds: new Set(),
    camera: { zoom: 1, centre: null },
  };
}

export function noteChoices(choices) {
  const boreholes = choices.boreholes.slice(0, MOST_NOTED_BOREHOLES);
  noteInAddress([
    ...NOTED.map((name) => [name, choices[name]]),
    ...boreholes.map((name) => ["borehole", name]),
  ]);
}
