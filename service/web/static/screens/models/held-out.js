// The held-out error by which a model is compared.

import { preferredUnit, presetNamed, targetNamed } from "../../core/reference.js";

export const criterionOf = (model) => presetNamed(model.preset).criterion;

export const unitOf = (model) => preferredUnit(targetNamed(model.target).quantity);

/** By the model's criterion, in the user's unit. */
export function errorOf(model, scores) {
  if (criterionOf(model) !== "rmse") return scores[criterionOf(model)];
  return scores.rmse / targetNamed(model.target).quantity.units[unitOf(model)];
}
