"""What a preset decides. Training, studies and reports ask it, and never test its name."""

from dataclasses import dataclass
from typing import Literal

from service.soil.quantities import INPUTS
from service.soil.targets import TARGETS

Criterion = Literal["rmse", "rmse_ln"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Preset:
    name: str  # also that of the estimators' preset in `optim`
    label: str
    description: str

    # Preparing the rows
    paper_inputs_only: bool  # by default; else every input that the data has
    physical_scales: bool  # each input on its own scale, such as a logarithm; else raw, to ±1
    log_target: bool
    trains_with_gaps: bool  # on copies of the rows that lack what untested samples lack
    unscaled_families: tuple[str, ...]  # those whose estimator is given raw inputs

    # Fitting
    penalised: bool  # shrunk toward a ridge plane, with a size that follows the data

    # Validating
    holds_out_groups: bool  # whole sites or boreholes; else a random fifth of the rows
    cross_validates: bool  # scores every fold, then fits all rows; else keeps the model of 80%
    criterion: Criterion  # the score by which models are compared

    def default_inputs(self, target: str) -> tuple[str, ...]:
        return TARGETS[target].paper_inputs if self.paper_inputs_only else tuple(INPUTS)
