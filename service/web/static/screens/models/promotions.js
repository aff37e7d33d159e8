// Which model was the default when, and the way back.

import { post } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { modelName, moment } from "../../core/format.js";
import { action, disclosure } from "../../parts/controls.js";
import { pagedTable } from "../../parts/table.js";

export function promoteButton(label, model, faults, onChange, style) {
  const promote = async () => {
    await post(`models/${model.id}/promote`);
    await onChange();
  };
  return action(label, faults, promote, style);
}

/** `promotions` are one target's, the newest first. */
export function promotionHistory(promotions, models, onChange) {
  const faults = h("div");
  const history = promotions.map((each) => ({
    ...each,
    model: models.find(({ id }) => id === each.model_id),
  }));
  const canReturn = ({ model }) => model && !model.default;
  const previous = history.find(canReturn);
  if (!previous) return null;
  const columns = [
    { head: "Default from", cell: (each) => moment(each.promoted_at) },
    {
      head: "Model",
      cell: ({ model }) => (model ? modelName(model) : "Since deleted"),
      kind: "prose",
    },
    {
      head: "Action",
      cell: (each) =>
        canReturn(each) && promoteButton("Go back to it", each.model, faults, onChange, "link"),
    },
  ];
  return [
    h(
      "div.row",
      promoteButton(`Go back to ${modelName(previous.model)}`, previous.model, faults, onChange),
    ),
    disclosure("Earlier defaults", pagedTable("defaults", columns, history, 10)),
    faults,
  ];
}
