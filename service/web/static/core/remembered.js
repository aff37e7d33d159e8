// What is typed in a tab outlives a reload, and a visit to another page.

const CONTROLS = "input, select, textarea";

const nameOf = (control) => control.name || control.ariaLabel;
const propertyOf = (control) => (control.type === "checkbox" ? "checked" : "value");
const namedControls = (region) => [...region.querySelectorAll(CONTROLS)].filter(nameOf);

export function remember(key, region) {
  const values = namedControls(region).map((each) => [nameOf(each), each[propertyOf(each)]]);
  sessionStorage.setItem(`soilcast.${key}`, JSON.stringify(Object.fromEntries(values)));
}

export function recall(key, region) {
  const values = JSON.parse(sessionStorage.getItem(`soilcast.${key}`)) ?? {};
  for (const control of namedControls(region)) {
    const value = values[nameOf(control)];
    const isOffered = !control.options || [...control.options].some((each) => each.value === value);
    if (value !== undefined && isOffered) control[propertyOf(control)] = value;
  }
}
