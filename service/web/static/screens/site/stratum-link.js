// A stratum's colour and name, which opens its tab.

import { swatch } from "../../charts/frame.js";
import { layerMark } from "../../charts/log.js";
import { h } from "../../core/dom.js";
import { button } from "../../parts/controls.js";

export function stratumLink({ colourOf, openTab }, stratum) {
  const open = () => openTab("stratum", { stratum });
  const link = button(stratum, open, "link", { name: `stratum ${stratum}` });
  return h("span.named", swatch(layerMark(colourOf(stratum))), link);
}
