"""A model's report: what it is, how good it is, what it learnt from, and how it behaves."""

from collections.abc import Sequence
from math import exp

from service.export.printable import equation_sections
from service.export.printable.page import Block, Facts, PrintedTable, render
from service.export.printable.row_sections import describe_rows, show_errors
from service.export.wording import CAUTION, identity, short, typical_moisture, with_unit
from service.model.document import ModelDocument
from service.model.history import Scores
from service.soil.quantities import INPUTS
from service.soil.targets import TARGETS
from service.training.outcome import RowResult
from service.training.presets import PRESETS
from service.training.reported_unit import ReportedUnit

_NO_ROWS = (
    "A model file holds no rows. This model was not trained here, or its samples have been "
    "deleted, so the report has no histograms of them and no charts of its errors."
)


def model_report(
    document: ModelDocument,
    model_id: str,
    name: str | None,
    rows: Sequence[RowResult],
    unit: str | None,
) -> str:
    """A calibrated model's `rows` are its local tests."""
    quantity = TARGETS[document.target].quantity
    shown = ReportedUnit.of(document.target, unit)
    history = shown.convert_history(document)
    whose = "The local tests" if document.lineage else "The tests"
    return render(
        name or f"{quantity.label} model",
        CAUTION,
        [
            ("The model", [Facts([*identity(document, model_id), *_provenance(document)])]),
            ("Calibration", _calibration(document)),
            (
                "Accuracy before calibration" if document.lineage else "Accuracy",
                _scores(history, shown),
            ),
            ("The interval", _interval(document)),
            ("Where it applies", _ranges(document)),
            (whose, describe_rows(rows, quantity.label, shown) if rows else [_NO_ROWS]),
            (
                "Predictions and errors",
                show_errors(rows, shown, PRESETS[document.preset]) if rows else [],
            ),
            ("Convergence", equation_sections.show_convergence(history)),
            ("Importance of the inputs", equation_sections.show_importance(document)),
            ("Response to one input", equation_sections.show_responses(document, shown)),
            ("Membership functions", equation_sections.show_memberships(document)),
        ],
    )


def _provenance(document: ModelDocument) -> list[tuple[str, str]]:
    provenance = document.provenance
    options = (f"{name} {value}" for name, value in provenance.options.items() if name != "inputs")
    return [
        ("Named sites, boreholes", f"{provenance.sites:,}, {provenance.boreholes:,}"),
        ("Options", ", ".join([*options, f"seed {provenance.seed}"])),
        ("Data checksum", provenance.data_sha256),
    ]


def _calibration(document: ModelDocument) -> list[Block]:
    if not document.lineage:
        return []
    rows = [
        [
            step.parent_id,
            *(f"{count:,}" for count in (step.tests, step.boreholes)),
            *map(short, (step.factor, step.error_before, step.error_after)),
        ]
        for step in document.lineage
    ]
    return [
        PrintedTable(["From", "Tests", "Boreholes", "Factor", "Error before", "Error after"], rows),
        "Errors are the RMSE of ln(target) on the local tests; after calibration, on tests left "
        "out in turn. The factor is what a typical local prediction was multiplied by.",
    ]


def _scores(document: ModelDocument, unit: ReportedUnit) -> list[Block]:
    def line(name: str, scores: Scores) -> list[str]:
        numbers = (scores.rmse, scores.mae, scores.r2, scores.rmse_ln)
        return [name, f"{scores.rows:,}", *map(short, numbers)]

    metrics = document.metrics
    rows = [
        line("This model, training rows", metrics.training),
        line("This model, held out", metrics.held_out),
        *(line(f"Baseline: {each.name}", each.held_out) for each in document.baselines.models),
    ]
    blocks: list[Block] = [
        PrintedTable(
            ["", "Tests", unit.label("RMSE"), unit.label("MAE"), "R²", "RMSE of ln"], rows, 1
        ),
        f"{metrics.validation.meaning} {document.baselines.verdict}",
    ]
    if count := metrics.held_out.non_positive:
        blocks.append(f"Held-out predictions at or below zero, which the service refuses: {count}.")
    if choices := document.selection:
        chosen = next((i for i, each in enumerate(choices) if each.chosen), None)
        rows = [[each.name, short(each.rmse_ln)] for each in choices]
        blocks.append(
            PrintedTable(["What auto chose among", "RMSE of ln, inner folds"], rows, chosen)
        )
    return blocks


def _interval(document: ModelDocument) -> list[Block]:
    coverage, groups = equation_sections.shown_coverage(document), document.groups
    widths, every = document.intervals.at(coverage), 2 ** len(groups) - 1
    patterns = {"All inputs": every}
    patterns |= {f"All but {group.name}": every - 2**i for i, group in enumerate(groups)}
    patterns["Moisture content alone"] = 0
    return [
        f"A test should fall between the value divided and multiplied by this factor "
        f"{coverage:.0%} of the time. It grows as the moisture content moves away from "
        f"{short(typical_moisture(document))}%, and for a doubtful sample.",
        PrintedTable(
            ["Given", "Factor"], [[name, short(exp(widths[i]))] for name, i in patterns.items()]
        ),
    ]


def _ranges(document: ModelDocument) -> list[Block]:
    rows = []
    for span in document.domain.ranges:
        quantity = INPUTS[span.input]
        allowed = max(span.allowed[0], quantity.lowest), min(span.allowed[1], quantity.highest)
        ranges = (" to ".join(map(short, ends)) for ends in (span.usual, span.seen, allowed))
        rows.append([with_unit(quantity), *ranges])
    return [
        PrintedTable(["", "Inside", "Seen in training", "Outside beyond"], rows),
        "Between inside and outside, a sample is at the edge. Rare combinations of inputs, and "
        "the kind of soil, count too.",
    ]
