// A study's results: so far, or with its winner.

import { spreadChart } from "../../charts/spread.js";
import { h } from "../../core/dom.js";
import { count, errorName, fixed, significant } from "../../core/format.js";
import { action, reportLink } from "../../parts/controls.js";
import { notice } from "../../parts/states.js";
import { table } from "../../parts/table.js";
import { isActive, start } from "./work.js";

export function studyView(study) {
  const { rows, winner, notes, split, baseline, criterion, unit } = study.table;
  const done = count(study.job_counts.succeeded ?? 0, "fit");
  const progress =
    isActive(study) && h("p.quiet", `${done} done, of at most ${study.expected_trials}.`);
  if (!rows.length) return progress;
  const error = errorName(criterion, unit);
  return [
    progress,
    winner && winnerView(study, error),
    notes.map((note) => notice("warn", note)),
    spreadChart(rows, winner?.row, `Validation ${error}`),
    h(
      "p.quiet",
      "A dot is the mean of a candidate's runs; its line runs from their lowest to their highest.",
    ),
    candidates(rows, rows[winner?.row]),
    h(
      "p.quiet",
      `${error}: mean ± standard deviation, on ${split.training} training, ${split.validation} validation and ${split.test} test rows. ` +
        `Predicting the training mean gives ${significant(baseline)} on the test rows.`,
    ),
  ];
}

function winnerView({ id, dataset_id, table: { winner, rank_tests } }, error) {
  const faults = h("div");
  const scores = `${error} ${significant(winner.validation)} on the rows that chose it, ${significant(winner.test)} on test rows.`;
  const train = () => start("train", { ...winner.train, dataset_id });
  return [
    notice(
      "info",
      h("p", "Lowest validation error: ", h("strong", winner.label)),
      h("p", scores),
      rankVerdict(rank_tests),
    ),
    h(
      "div.row",
      dataset_id && action("Train the winner", faults, train, "primary"),
      reportLink(`studies/${id}`),
    ),
    faults,
  ];
}

function candidates(rows, winner) {
  const spread = (head, part) => ({
    head,
    cell: ({ [part]: { mean, sd } }) => [
      significant(mean),
      sd != null && h("small", ` ± ${significant(sd, 2)}`),
    ],
    kind: "number",
  });
  const columns = [
    rows.at(-1).step > 1 && { head: "Step", cell: (row) => row.step, kind: "number" },
    { head: "Candidate", cell: (row) => row.label },
    { head: "Runs", cell: (row) => row.runs, kind: "number" },
    spread("Training", "training"),
    spread("Validation", "validation"),
    spread("Test", "test"),
    { head: "Time (s)", cell: (row) => significant(row.seconds.mean, 2), kind: "number" },
  ];
  return table("candidates", columns.filter(Boolean), rows, (row) => row === winner);
}

function rankVerdict(tests) {
  const test = tests.find(({ measure }) => measure === "validation");
  if (!test) return null;
  const p = test.p_value < 0.001 ? "p < 0.001" : `p = ${fixed(test.p_value, 3)}`;
  const finding = test.p_value < 0.05 ? "differ by more than chance" : "cannot be told apart";
  return h(
    "p",
    `By a rank test over ${test.repeats} runs, the candidates' validation errors ${finding} (${p}).`,
  );
}
