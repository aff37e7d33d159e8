// Ways to set out text.

import { h } from "../core/dom.js";
import { count } from "../core/format.js";

/** Text with a_v and m_v set as symbols. */
export const symbols = (text) =>
  text
    .replace("-Δ", "−Δ")
    .split(/(?<=\b[am])_v\b/)
    .map((part, index) => [index > 0 && h("sub", "v"), part]);

export const disclosure = (summary, ...content) =>
  h("details", h("summary", summary), h("div.stack", content));

/** The main reason, and the others on request. */
export const mainFirst = ([main, ...others]) => [
  h("p", main),
  others.length > 0 &&
    disclosure(
      count(others.length, "more remark"),
      others.map((other) => h("p", other)),
    ),
];

/** A list of [term, description] pairs; a falsy entry is left out. */
export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.filter(Boolean).map(([term, text]) => [h("dt", term), h("dd", text)]),
  );
