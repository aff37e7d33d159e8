// The service's inputs, targets and algorithms, and the unit that the user prefers for each.

import { call } from "./api.js";

export const reference = {};

export async function loadReference() {
  Object.assign(reference, await call("reference"));
  reference.quantities = [...reference.inputs, ...reference.targets.map((each) => each.quantity)];
}

export const quantityNamed = (name) => reference.quantities.find((each) => each.name === name);
export const targetNamed = (name) => reference.targets.find((each) => each.name === name);
export const targetChoices = () =>
  reference.targets.map((each) => [each.name, each.quantity.label]);

export function preferredUnit(quantity) {
  const unit = localStorage.getItem(`soilcast.unit.${quantity.name}`);
  return unit in quantity.units ? unit : quantity.unit;
}

export function preferUnit(quantity, unit) {
  localStorage.setItem(`soilcast.unit.${quantity.name}`, unit);
}
