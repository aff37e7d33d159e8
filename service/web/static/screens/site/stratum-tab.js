// One stratum: what it is, its evidence and lines, its values, and the ways to edit it.

import { h } from "../../core/dom.js";
import { count, plain, unitText } from "../../core/format.js";
import { empty, notice } from "../../parts/states.js";
import { numberColumn, table } from "../../parts/table.js";
import { mainFirst, symbols } from "../../parts/text.js";
import { stratumButtons } from "./edits.js";
import { evidencePlot } from "./evidence-plot.js";
import { evidenceTable } from "./evidence-table.js";
import { valueColumns } from "./value-columns.js";
import { cautious, central, inShownUnits } from "./wording.js";

export function stratumTab(view) {
  const { site, results, choices, length } = view;
  const isOwn = ({ name }) => name === choices.stratum;
  const [stratum, values] = [site.strata.find(isOwn), results.strata.find(isOwn)];
  if (!stratum) return { element: empty("The files hold no stratum.") };
  const evidence = view.evidence.filter((point) => point.stratum === stratum.name);
  const plot = evidencePlot(view, values, evidence);
  const list = evidenceTable(view, evidence);
  const about = [
    count(stratum.boreholes, "borehole"),
    count(stratum.samples, "sample"),
    stratum.logged_m > 0 && `${plain(length.of(stratum.logged_m), 3)} ${length.unit} logged`,
  ];
  const flags = results.flags.filter((flag) => flag.stratum === stratum.name);
  const beside = h(
    "div.stack",
    flags.length > 0 &&
      notice("warn", mainFirst(flags.map(({ message }) => inShownUnits(message, view)))),
    values.line.length > 1 && lineEnds(view, values),
    values.measured.length > 0 && measured(view, values),
    values.notes.map((note) => h("p", inShownUnits(note, view))),
    stratum.description && h("p.quiet", `Most often logged as: ${stratum.description}`),
    h("p.quiet", `Source of its name: ${stratum.source}.`),
  );
  const element = h(
    "div.stack",
    h(
      "header",
      h("div", h("h2", stratum.name), h("p.quiet", about.filter(Boolean).join(" · "))),
      !view.isPast && stratumButtons(view, stratum),
    ),
    h("div.beside", plot.element, beside),
    h("h3", "All its parameters"),
    allParameters(view, isOwn),
    list.element,
  );
  const showSelection = () => {
    plot.showSelection();
    list.showSelection();
  };
  return { element, showSelection };
}

function lineEnds({ results, length, unit, choices }, values) {
  const byLevel = choices.against === "level" && values.level_line.length > 1;
  const [stations, name, height] = byLevel
    ? [values.level_line, "Level", "level_m"]
    : [values.line, "Depth", "depth_m"];

  const columns = [
    numberColumn(name, length.unit, (station) => length.text(station[height])),
    numberColumn("Mean", unit, (station) => central(station.value)),
    values.characteristic &&
      numberColumn("Characteristic", unit, (station) => cautious(station.characteristic, results)),
    values.characteristic &&
      numberColumn("Local", unit, (station) => cautious(station.local, results)),
  ];
  return [h("h3", "Ends of the lines"), table("lines", columns, [stations[0], stations.at(-1)])];
}

function measured({ unit }, values) {
  const spread = ({ tests, lowest, highest }) =>
    tests > 1 && `${plain(lowest, 3)} to ${plain(highest, 3)}`;
  const columns = [
    { head: "Test", cell: (kind) => symbols(kind.label), kind: "wrapped" },
    { head: "No.", cell: (kind) => kind.tests, kind: "number" },
    numberColumn("Median", unit, (kind) => plain(kind.median, 3)),
    numberColumn("Range", unit, spread),
  ];
  return [h("h3", "Measured"), table("measured", columns, values.measured)];
}

function allParameters({ parameters, parameter, results }, isOwn) {
  const rows = parameters.map((each) => ({ ...each, values: each.results.strata.find(isOwn) }));
  const name = ({ label, results: { unit } }) => [label, unit && h("small", ` ${unitText(unit)}`)];
  const columns = [{ head: "Parameter", cell: name, kind: "prose" }, ...valueColumns("", results)];
  return table("parameters", columns, rows, (row) => row.name === parameter.name);
}
