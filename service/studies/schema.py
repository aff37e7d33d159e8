"""A study's results as users get them: one table."""

from collections.abc import Sequence
from statistics import fmean, median, stdev
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from service.model.history import Scores
from service.studies.kinds import KindName
from service.studies.ranking import RankTest
from service.studies.results import Grouping
from service.training.presets import Criterion


class Spread(BaseModel):
    """One measure, over a candidate's runs."""

    mean: float
    sd: float | None
    median: float
    lowest: float
    highest: float

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        return cls(
            mean=fmean(values),
            sd=stdev(values) if len(values) > 1 else None,
            median=median(values),
            lowest=min(values),
            highest=max(values),
        )

    def describe(self) -> str:
        return f"{self.mean:.4g}" + ("" if self.sd is None else f" ± {self.sd:.2g}")


class MeanScores(BaseModel):
    """Means over a candidate's runs. RMSE and MAE are in the table's unit."""

    rmse: float
    mae: float
    r2: float | None = Field(description="Null when the measured values are all alike.")

    @classmethod
    def of(cls, runs: Sequence[Scores]) -> Self:
        r2 = [run.r2 for run in runs if run.r2 is not None]
        return cls(
            rmse=fmean(run.rmse for run in runs),
            mae=fmean(run.mae for run in runs),
            r2=fmean(r2) if r2 else None,
        )

    def describe(self) -> list[str]:
        return ["–" if each is None else f"{each:.4g}" for each in (self.rmse, self.mae, self.r2)]


class StudyRow(BaseModel):
    step: int
    parameter: str
    value: int | float | str | list[str]
    label: str
    algorithm: str
    runs: int
    fitness: Spread = Field(description="The trainer's own objective, at its end.")
    training: Spread
    validation: Spread | None = Field(description="Null under the papers' protocol.")
    test: Spread
    scores: dict[str, MeanScores] = Field(description="By `training`, `validation` and `test`.")
    seconds: Spread
    evaluations: int

    @property
    def errors(self) -> dict[str, Spread]:
        parts = {"training": self.training, "validation": self.validation, "test": self.test}
        return {name: spread for name, spread in parts.items() if spread}

    @property
    def deciding(self) -> Spread:
        return self.validation or self.training


class Winner(BaseModel):
    row: int = Field(description="Its index in `rows`.")
    label: str
    training: float
    validation: float | None = Field(description="Null under the papers' protocol.")
    test: float = Field(description="The mean error on rows that had no part in the choice.")
    train: dict[str, Any] = Field(description="Add `dataset_id` or `samples`, and POST to /train.")


class SplitSummary(BaseModel):
    """Rows in the first repeat. The test rows are the same in all."""

    training: int
    validation: int
    test: int
    kept_together: Grouping
    is_own: bool = Field(description="Whether the samples' own `split` gave the test rows.")

    def describe(self) -> str:
        validation = f", {self.validation:,} validation" if self.validation else ""
        how = "your own split" if self.is_own else f"split by {self.kept_together}"
        return f"{self.training:,} training{validation} and {self.test:,} test rows; {how}"


class StudyTable(BaseModel):
    kind: KindName
    criterion: Criterion = Field(description="What `training`, `validation` and `test` measure.")
    chosen_on: Literal["validation", "training"] = Field(description="The rows that decide.")
    unit: str = Field(description="Of every RMSE and MAE.")
    rows: list[StudyRow]
    split: SplitSummary | None = None
    baseline: float | None = Field(None, description="The test error of the training rows' mean.")
    winner: Winner | None = Field(None, description="Once every trial has finished.")
    rank_tests: list[RankTest] = []
    notes: list[str] = []

    @property
    def error_name(self) -> str:
        if self.criterion == "rmse_ln":
            return "RMSE of ln(target)"
        return f"RMSE ({self.unit})" if self.unit else "RMSE"
