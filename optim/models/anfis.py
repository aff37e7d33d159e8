"""The adaptive neuro-fuzzy inference system (ANFIS) as a scikit-learn regressor."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from optim.arrays import Floats
from optim.models.estimator import SearchRegressor
from optim.models.fuzzy import FuzzySystem
from optim.models.fuzzy_problems import PaperFuzzy, RobustFuzzy
from optim.models.presets import FAMILIES, Preset
from optim.models.problem import Problem
from optim.models.rows import Rows
from optim.models.scaling import Scaling, no_scaling


class AnfisRegressor(SearchRegressor[FuzzySystem]):
    """Sugeno rules from fuzzy c-means, trained by any optimizer or by hybrid learning ("hybrid").

    "paper" searches a multiplier of every parameter, on unscaled rows, for the least training
    error. "robust" searches the memberships of a bagged ensemble whose rules are shrunk toward a
    ridge plane. The mean of the fitted `systems_` maps raw inputs to the raw target.
    """

    _family = FAMILIES["anfis"]

    def __init__(
        self,
        optimizer: str = "lca",
        preset: str = "robust",
        rules: int | None = None,
        population: int | None = None,
        iterations: int | None = None,
        members: int | None = None,
        penalty: float | None = None,
        max_evaluations: int | None = None,
        optimizer_options: Mapping[str, Any] | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = 1,
    ) -> None:
        self.rules = rules
        super().__init__(
            optimizer, preset, population, iterations, members, penalty,
            max_evaluations, optimizer_options, random_state, n_jobs,
        )  # fmt: skip

    def _paper_scaling(self, rows: Rows) -> Scaling:
        return no_scaling(rows)

    def _problem(
        self, rows: Rows, settings: Preset, rng: np.random.Generator
    ) -> Problem[FuzzySystem]:
        if settings.penalised:
            return RobustFuzzy(rows, settings.units, settings.penalty, rng)
        return PaperFuzzy(rows, settings.units, settings.population, rng)

    def _keep(self, models: list[FuzzySystem], scaling: Scaling) -> None:
        self.systems_ = [scaling.raw_system(system) for system in models]

    def _predict(self, X: Floats) -> Floats:
        mean: Floats = np.mean([system.predict(X) for system in self.systems_], axis=0)
        return mean
