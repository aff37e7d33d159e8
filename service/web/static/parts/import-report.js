// What the importer read, converted, borrowed and left out.

import { fill, h } from "../core/dom.js";
import { count, words } from "../core/format.js";
import { quantityNamed, reference } from "../core/reference.js";
import { disclosure, field, select } from "./controls.js";
import { pagedTable } from "./table.js";

const ROWS_A_PAGE = 10;
const LINES_IN_VIEW = 3;
// The gravest first
const KINDS = {
  error: ["error", "errors"],
  skipped: ["line or test left out", "lines or tests left out"],
  dropped: ["value left out", "values left out"],
  converted: ["conversion", "conversions"],
  note: ["note", "notes"],
  borrowed: ["input borrowed from a nearby sample", "inputs borrowed from nearby samples"],
};

const tallies = ({ counts }) =>
  Object.keys(KINDS)
    .filter((kind) => counts[kind])
    .map((kind) => [kind, count(counts[kind], ...KINDS[kind])]);

export const reportSummary = (report) =>
  tallies(report)
    .map(([, text]) => text)
    .join(", ") || "nothing was left out or changed";

export const testCounts = (tests) =>
  reference.targets
    .map(({ name, quantity }) => count(tests[name] ?? 0, `${quantity.label.toLowerCase()} test`))
    .join(", ");

export function importReport(report) {
  const several = report.files.length > 1;
  return [
    several && fileTable(report.files),
    report.entries.length > 0 && entryTable(report, several),
  ];
}

function fileTable(files) {
  const columns = [
    { head: "File", cell: (file) => file.name },
    { head: "Samples", cell: (file) => file.samples, kind: "number" },
    { head: "Holds", cell: (file) => file.note ?? testCounts(file.tests), kind: "prose" },
  ];
  return pagedTable("files", columns, files, ROWS_A_PAGE);
}

/** Entries that differ only in their line share a row. */
function grouped(entries) {
  const keyOf = ({ file, sheet, kind, field, reason }) =>
    JSON.stringify([file, sheet, kind, field, reason]);
  return [...Map.groupBy(entries, keyOf).values()].map((alike) => ({
    ...alike[0],
    lines: alike.map((entry) => entry.line).filter(Boolean),
  }));
}

function lineList({ lines }) {
  if (lines.length <= LINES_IN_VIEW) return lines.join(", ");
  return disclosure(count(lines.length, "line"), h("p.prose", lines.join(", ")));
}

function entryTable(report, several) {
  const all = grouped(report.entries);

  const columns = [
    { head: "Entry", cell: (entry) => words(entry.kind) },
    { head: "Quantity", cell: (entry) => quantityNamed(entry.field)?.label },
    { head: "Reason", cell: (entry) => entry.reason, kind: "prose" },
    several && { head: "File", cell: (entry) => entry.file },
    all.some((entry) => entry.sheet) && { head: "Sheet", cell: (entry) => entry.sheet },
    { head: "Lines", cell: lineList },
  ].filter(Boolean);
  const list = h("div");
  const show = () => {
    const kinds = filter.value ? [filter.value] : Object.keys(KINDS);
    const entries = kinds.flatMap((kind) => all.filter((entry) => entry.kind === kind));
    fill(list, pagedTable("entries", columns, entries, ROWS_A_PAGE));
  };
  const filter = select([["", "All entries"], ...tallies(report)], { onchange: show });
  show();
  return [
    all.length > ROWS_A_PAGE && h("div.row", field("Show", filter)),
    list,
    report.omitted > 0 &&
      h("p.quiet", `${count(report.omitted, "more entry is", "more entries are")} not listed.`),
  ];
}
