"""A file's rows, each with an answer or a refusal from every model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from service.errors import Problem
from service.intake.files import read_files
from service.intake.importer import name_sites, nothing_usable, summarise_file
from service.intake.journal import Journal
from service.intake.options import ImportOptions, Upload
from service.intake.parsed import ParsedTable, Row
from service.intake.report import ImportReport
from service.prediction.answer import Answer, AnswerOptions
from service.prediction.predictor import Predictor
from service.soil.sample import Sample
from service.soil.targets import TARGETS, Target


@dataclass(frozen=True, slots=True)
class Answers:
    """One model's answers: for each table, one for each row."""

    predictor: Predictor
    target: Target
    unit: str
    by_table: list[list[Answer | Problem]]


@dataclass(frozen=True, slots=True)
class Predictions:
    tables: list[ParsedTable]
    answers: list[Answers]
    coverage: float
    report: ImportReport


def predict_upload(
    upload: Upload,
    import_options: ImportOptions,
    predictors: Sequence[Predictor],
    options: AnswerOptions,
) -> Predictions:
    journal = Journal()
    readings = read_files([upload], import_options, journal)
    tables = [table for _, found in readings for table in found if table.rows]
    rows = [row for table in tables for row in table.rows]
    for log, found in readings:
        name_sites(rows, log, import_options)
        summarise_file(log, [row.record for row in rows if isinstance(row.outcome, Sample)], found)
    if not rows:
        raise nothing_usable(journal)

    targets = [TARGETS[predictor.document.target] for predictor in predictors]
    # A unit applies to the target that has it. If none has, the first model refuses it.
    takers = [target for target in targets if options.unit in target.quantity.units] or targets
    answers = []
    for predictor, target in zip(predictors, targets, strict=True):
        asked = options if target in takers else replace(options, unit=None)
        by_table = [_answer(predictor, table.rows, asked) for table in tables]
        answers.append(Answers(predictor, target, asked.unit or target.quantity.unit, by_table))
    return Predictions(tables, answers, options.coverage, journal.report())


def _answer(
    predictor: Predictor, rows: list[Row], options: AnswerOptions
) -> list[Answer | Problem]:
    outcomes = [row.outcome for row in rows]
    answers = iter(predictor.answer([s for s in outcomes if isinstance(s, Sample)], options))
    return [next(answers) if isinstance(outcome, Sample) else outcome for outcome in outcomes]
