"""One fit of a study, and what it found. Both are stored as JSON."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from service.model.history import Scores
from service.training.spec import TrainingSpec

Grouping = Literal["site", "borehole", "row"]
StudyProtocol = Literal["three-way", "paper"]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Candidate(_Stored):
    """One line of a study's table: a way to train, tried once for each seed."""

    step: int = Field(description="From 1. A step begins when the one before it has ended.")
    parameter: str = Field(description="What this step varies: an option, or `algorithm`.")
    value: int | float | str | list[str]
    label: str
    training: TrainingSpec = Field(description="With the study's own seed.")

    @property
    def algorithm(self) -> str:
        return self.training.chosen_algorithm


class Trial(_Stored):
    candidate: Candidate
    position: int = Field(description="The candidate's place in its step, from 0.")
    step_trials: int = Field(description="How many trials the step has.")
    repeat: int = Field(description="From 0. Candidates share their rows and seed in a repeat.")
    kept_together: Grouping
    protocol: StudyProtocol = "three-way"
    max_evaluations: int | None = None

    @property
    def label(self) -> str:
        return f"{self.candidate.label}, run {self.repeat + 1}"


class Curve(_Stored):
    """The best fitness so far, at up to 100 of the iterations."""

    iterations: list[int]
    fitness: list[float]


class TrialResult(_Stored):
    trial: Trial
    training: Scores
    validation: Scores | None = Field(description="Null under the papers' protocol.")
    test: Scores
    baseline: Scores = Field(description="The training rows' mean, scored on the test rows.")
    fitness: float = Field(description="The trainer's own objective, at its end.")
    curve: Curve
    evaluations: int
    seconds: float = Field(description="CPU time of the fit alone, which holds on a busy machine.")
