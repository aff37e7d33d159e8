// A row of tabs. The arrow keys move along it.

import { h } from "../core/dom.js";

/** `choices` are { name, label }. `show(name)` marks the one that is open. */
export function tabs(label, choices, onChoose) {
  const buttons = choices.map(({ name, label: text }) =>
    h(
      "button",
      { type: "button", role: "tab", name: `tab ${name}`, onclick: () => onChoose(name) },
      text,
    ),
  );
  const onkeydown = (event) => {
    const index = buttons.indexOf(event.target);
    const next = {
      ArrowLeft: index - 1,
      ArrowRight: (index + 1) % buttons.length,
      Home: 0,
      End: -1,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    buttons.at(next).focus();
    buttons.at(next).click();
  };
  return {
    element: h("div.tabs", { role: "tablist", "aria-label": label, onkeydown }, buttons),
    show(name) {
      buttons.forEach((button, index) => {
        const isOpen = choices[index].name === name;
        Object.assign(button, { ariaSelected: String(isOpen), tabIndex: isOpen ? 0 : -1 });
      });
    },
  };
}
