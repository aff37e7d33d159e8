"""Every row of some files, with an answer or a refusal from every model."""

from collections.abc import Sequence
from dataclasses import replace

from service.errors import Problem
from service.export.results.formats import ResultFormat
from service.export.results.predictions import Answers, Predictions
from service.export.results.units import DepthUnit, ShownUnits
from service.intake.importer import FileRows, read_rows
from service.intake.options import ImportOptions, Upload
from service.intake.parsed import Row
from service.intake.spelling import squash
from service.intake.tables.headings import names_of
from service.model.inputs import EXTRA
from service.prediction.answer import Answer, AnswerOptions
from service.prediction.predictor import Predictor
from service.soil.sample import Sample
from service.soil.targets import TARGETS


def predict_file(
    uploads: Sequence[Upload],
    import_options: ImportOptions,
    predictors: Sequence[Predictor],
    options: AnswerOptions,
    format: ResultFormat,
    depth_unit: DepthUnit | None = None,
) -> bytes:
    return format.write(predict_uploads(uploads, import_options, predictors, options, depth_unit))


def predict_uploads(
    uploads: Sequence[Upload],
    import_options: ImportOptions,
    predictors: Sequence[Predictor],
    options: AnswerOptions,
    depth_unit: DepthUnit | None = None,
) -> Predictions:
    """`options.unit` may list several units, separated by commas: each serves what has it."""
    named = [] if options.unit is None else [unit.strip() for unit in options.unit.split(",")]
    targets = [TARGETS[predictor.document.target] for predictor in predictors]
    if named and not any(unit in target.quantity.units for target in targets for unit in named):
        predictors[0].answer([], replace(options, unit=named[0]))  # it refuses, listing its own
    units = ShownUnits.of(named, depth_unit)
    read = _read(uploads, import_options, predictors)
    answers = []
    for predictor, target in zip(predictors, targets, strict=True):
        unit = next(
            (u for u in reversed(named) if u in target.quantity.units), target.quantity.unit
        )
        asked = replace(options, unit=unit)
        by_table = [_answer(predictor, table.rows, asked) for table in read.tables]
        answers.append(Answers(predictor, target, unit, by_table))
    return Predictions(read.tables, answers, options.coverage, read.report, read.locations, units)


def _read(
    uploads: Sequence[Upload], options: ImportOptions, predictors: Sequence[Predictor]
) -> FileRows:
    """With each column that a model takes as an input of the user's own, if the files have it."""
    read = read_rows(uploads, options)
    inputs = {name for predictor in predictors for name in predictor.document.equation.inputs}
    wanted = {name.removeprefix(EXTRA) for name in inputs if name.startswith(EXTRA)}
    columns = (column for file in read.report.files for column in file.columns)
    idle = (column.heading for column in columns if not column.field)
    headings = {squash(name) for heading in idle for name in names_of([heading])}
    found = sorted(name for name in wanted if squash(name) in headings)
    if not found:
        return read
    asked = [*options.extra_inputs, *found]
    return read_rows(uploads, options.model_copy(update={"extra_inputs": asked}))


def _answer(
    predictor: Predictor, rows: list[Row], options: AnswerOptions
) -> list[Answer | Problem]:
    outcomes = [row.outcome for row in rows]
    samples = [outcome for outcome in outcomes if isinstance(outcome, Sample)]
    answers = iter(predictor.answer_any_site(samples, options))
    return [next(answers) if isinstance(outcome, Sample) else outcome for outcome in outcomes]
