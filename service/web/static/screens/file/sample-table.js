// Every sample of the file, with its inputs, its answer and the reasons for any doubt.

import { h } from "../../core/dom.js";
import { estimate, fixed, percent, plain, unitText } from "../../core/format.js";
import { quantityNamed, reference } from "../../core/reference.js";
import { applicabilityBadge, forPeople, reasonsOf } from "../../parts/answers.js";
import { pagedTable } from "../../parts/table.js";

const ROWS_A_PAGE = 25;
const SYMBOLS = {
  moisture_content_pct: "w",
  liquid_limit_pct: "LL",
  plastic_limit_pct: "PL",
  plasticity_index_pct: "PI",
  liquidity_index: "LI",
  wet_density_g_cm3: "ρ",
  dry_density_g_cm3: "ρ dry",
  void_ratio: "e",
};

const head = (name, unit, title) => [
  h(title ? "abbr" : "span", { title }, name),
  h("small", unitText(unit)),
];

function inputColumn({ name, label, unit }, rows) {
  // As many decimals as the column's most precise value, so that its points line up
  const decimals = ({ sample }) => plain(sample[name], 3).split(".")[1]?.length ?? 0;
  const places = Math.min(
    rows.reduce((most, row) => Math.max(most, decimals(row)), 0),
    unit === "%" ? 1 : 3,
  );
  const cell = ({ sample, borrowed }) => {
    const text =
      name in sample
        ? fixed(sample[name], places)
        : name === "plastic_limit_pct" && sample.non_plastic && "NP";
    return name in borrowed ? h("i.borrowed", { title: `From ${borrowed[name]}` }, text) : text;
  };
  return { head: head(SYMBOLS[name] ?? label, unit, SYMBOLS[name] && label), cell, kind: "number" };
}

const remarks = (row) =>
  [
    ...(row.error ? reasonsOf(row.error) : row.warnings.map(({ message }) => forPeople(message))),
    ...row.notes,
  ].join(" ");

export function sampleTable(rows, { unit, coverage, hasSites, depthUnit, metresPerUnit }) {
  if (!rows.length) return h("p.quiet", "No sample to show.");
  const depth = quantityNamed("depth_m");
  const has = (name) => rows.some(({ sample }) => name in sample);
  const answer = (part) => (row) => !row.error && estimate(row)[part];
  const columns = [
    hasSites && { head: "Site", cell: (row) => row.sample.site },
    has("borehole")
      ? { head: "Borehole", cell: (row) => row.sample.borehole }
      : has("id") && { head: "Sample", cell: (row) => row.sample.id },
    has(depth.name) && {
      head: head(depth.label, depthUnit),
      cell: ({ sample }) => depth.name in sample && fixed(sample[depth.name] / metresPerUnit, 2),
      kind: "number",
    },
    {
      head: head("Predicted", unit),
      cell: (row) => (row.error ? h("span.quiet", "none") : h("strong", answer("value")(row))),
      kind: "number",
    },
    { head: head(`${percent(coverage)} interval`, unit), cell: answer("range"), kind: "number" },
    {
      head: head("Measured", unit),
      cell: (row) => row.measured && plain(row.measured, 3),
      kind: "number",
    },
    {
      head: "Applicability",
      cell: (row) =>
        row.error ? h("span.badge", "No prediction") : applicabilityBadge(row.applicability),
    },
    ...reference.inputs
      .filter((input) => input !== depth && has(input.name))
      .map((input) => inputColumn(input, rows)),
    {
      head: "Line",
      cell: (row) => [row.sheet, row.line].filter(Boolean).join(" "),
      kind: "number",
    },
    { head: "Remarks", cell: remarks, kind: "prose" },
  ].filter(Boolean);
  const isBorrowing = rows.some(({ borrowed }) => Object.keys(borrowed).length);
  return [
    pagedTable("samples", columns, rows, ROWS_A_PAGE),
    isBorrowing &&
      h(
        "p.quiet",
        h("i.borrowed", "Blue italics"),
        ": an input borrowed from a nearby sample in the same hole.",
      ),
  ];
}
