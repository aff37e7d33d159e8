// Labelled bars, which wrap and read aloud as a list does.

import { h } from "../core/dom.js";

/** A row is { label, value, text, muted }. With `signed`, zero lies in the middle. */
export function bars(label, rows, { signed = false, least = 0 } = {}) {
  const longest = Math.max(least, ...rows.map(({ value }) => Math.abs(value))) || 1;
  const [zero, reach] = signed ? [50, 50] : [0, 100];
  const item = (row) => {
    const bar = h("span.bar", { class: row.muted && "muted" });
    const length = (Math.abs(row.value) / longest) * reach;
    bar.style.width = `${length}%`;
    bar.style.marginLeft = `${row.value < 0 ? zero - length : zero}%`;
    return h("li", h("span", row.label), h("span.track", bar), h("span.number", row.text));
  };
  return h("ul.bars", { "aria-label": label, class: signed && "signed" }, rows.map(item));
}
