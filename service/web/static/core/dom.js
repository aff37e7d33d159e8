// Builds elements. A string always becomes a text node, so users' text is never markup.

function build(element, classes, parts) {
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.classList.add(...classes);
  return fill(element, parts);
}

/** h("p.note", { id: "x" }, "text", child): the attributes may be left out. */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, parts);
}

export function svg(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, parts);
}

/** Replaces the children. Lists are flattened; false, null and "" are left out. */
export function fill(element, ...children) {
  const shown = children.flat(Infinity).filter((child) => child || child === 0);
  element.replaceChildren(...shown);
  return element;
}

let ids = 0;
export const uniqueId = () => `id-${++ids}`;

/** Runs `redraw`, and gives the keyboard back to the control that had it. */
export function keepingFocus(region, redraw) {
  const name = region.contains(document.activeElement) && document.activeElement.name;
  redraw();
  if (name) region.querySelector(`[name="${CSS.escape(name)}"]`)?.focus();
}
