// Models: each target's, side by side, and one of them in full.

import { call, listAll, post } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { reference } from "../../core/reference.js";
import { fileButton } from "../../parts/dropzone.js";
import { failed, load } from "../../parts/states.js";
import { comparison } from "./comparison.js";
import { modelDetail } from "./detail.js";
import { promotionHistory } from "./promotions.js";

export function modelsScreen() {
  let refresh;
  const [lists, detail, faults] = [h("div.stack"), h("div"), h("div")];

  async function importModel([file]) {
    try {
      const body = new FormData();
      body.append("file", file);
      const { id } = await post("models/import", { body });
      location.hash = `#/models/${id}`;
    } catch (error) {
      fill(faults, failed(error));
    }
  }

  const showLists = (id, signal) =>
    load(lists, signal, "Loading the models…", async () => {
      const [models, promotions] = await Promise.all([
        listAll("models", { signal }),
        call("models/promotions", { signal }),
      ]);
      return reference.targets.map((target) => {
        const isOwn = (each) => each.target === target.name;
        const own = models.filter(isOwn);
        return h(
          "section.card.stack",
          { "aria-label": `${target.quantity.label} models` },
          h("h2", target.quantity.label),
          comparison(target, own, id),
          promotionHistory(promotions.filter(isOwn), own, refresh),
        );
      });
    });

  const showDetail = (id, signal) =>
    load(detail, signal, "Loading the model…", async () =>
      modelDetail(await call(`models/${id}`, { signal }), refresh),
    );

  async function enter(id, signal) {
    refresh = () => Promise.all([showLists(id, signal), id && showDetail(id, signal)]);
    fill(faults);
    fill(detail);
    await refresh();
    if (id && !signal.aborted) detail.querySelector("h2")?.focus();
  }

  const guide =
    "Errors are on held-out tests, and compare only between models with the same data and hold-out. Choose a model for its report and formula.";
  const header = h(
    "header",
    h("p.quiet", guide),
    fileButton("Import a model", importModel, { accept: ".json" }),
  );
  return { element: h("div.stack", header, faults, lists, detail), enter, drop: importModel };
}
