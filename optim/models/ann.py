"""The tanh network as a scikit-learn regressor."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from optim.arrays import Floats
from optim.models.estimator import SearchRegressor
from optim.models.network import Network, average_networks
from optim.models.network_problems import PaperNetwork, RobustNetwork
from optim.models.presets import FAMILIES, Preset
from optim.models.problem import Problem
from optim.models.rows import Rows
from optim.models.scaling import Scaling, min_max_scaling


class AnnRegressor(SearchRegressor[Network]):
    """One layer of `hidden` tanh units, trained by any optimizer or by Levenberg-Marquardt ("lm").

    "paper" scales every column to [-1, 1] and searches all weights for the least training error.
    "robust" adds a bagged ensemble of penalised units to a ridge plane, which it follows far from
    the data. The fitted `network_` maps raw inputs to the raw target.
    """

    _family = FAMILIES["ann"]

    def __init__(
        self,
        optimizer: str = "alo",
        preset: str = "robust",
        hidden: int | None = None,
        population: int | None = None,
        iterations: int | None = None,
        members: int | None = None,
        penalty: float | None = None,
        max_evaluations: int | None = None,
        optimizer_options: Mapping[str, Any] | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = 1,
    ) -> None:
        self.hidden = hidden
        super().__init__(
            optimizer, preset, population, iterations, members, penalty,
            max_evaluations, optimizer_options, random_state, n_jobs,
        )  # fmt: skip

    def _paper_scaling(self, rows: Rows) -> Scaling:
        return min_max_scaling(rows)

    def _problem(self, rows: Rows, settings: Preset, rng: np.random.Generator) -> Problem[Network]:
        if settings.penalised:
            return RobustNetwork(rows, settings.units, settings.penalty)
        return PaperNetwork(rows, settings.units)

    def _keep(self, models: list[Network], scaling: Scaling) -> None:
        self.network_ = scaling.raw_network(average_networks(models))

    def _predict(self, X: Floats) -> Floats:
        return self.network_.predict(X)
