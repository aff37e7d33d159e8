// What the values are and are not, and how they were reached.

import { h } from "../../core/dom.js";
import { disclosure } from "../../parts/text.js";
import { inShownUnits } from "./wording.js";

export const limitsCard = (view) =>
  h(
    "section.card.stack",
    { "aria-label": "Limits" },
    h("h2", "Before you adopt these values"),
    view.results.caveats.map((caveat) => h("p", inShownUnits(caveat, view))),
    disclosure(
      "The method",
      view.site.method.map((paragraph) => h("p", inShownUnits(paragraph, view))),
      h(
        "p",
        h(
          "a",
          { href: `#/models/${view.results.model_id}` },
          "The model that the site started from",
        ),
      ),
    ),
  );
