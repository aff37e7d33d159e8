"""What every format of results is written from."""

from dataclasses import dataclass

from service.errors import Problem
from service.export.results.units import ShownUnits
from service.ground.investigation import Location
from service.intake.parsed import ParsedTable
from service.intake.report import ImportReport
from service.prediction.answer import Answer
from service.prediction.predictor import Predictor
from service.soil.targets import Target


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
    locations: list[Location]
    units: ShownUnits
