"""What an estimator is fitted on: scaled features with their gaps filled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from optim.validation.arrays import Flags, Floats, Integers
from optim.validation.gaussian import Gaussian, fit_gaussian
from optim.validation.splits import group_weights
from service.prediction.equation import Component, Equation, Feature, Gaps
from service.prediction.evaluator import Scaler
from service.soil.phases import PARTICLE_DENSITY
from service.soil.quantities import REQUIRED
from service.training.features import paper_features, robust_features, usable_inputs


@dataclass(frozen=True, slots=True)
class Design:
    features: list[Feature]
    gaussian: Gaussian
    is_log: bool
    X: Floats
    y: Floats
    weights: Floats
    groups: Integers

    def rows(self, chosen: Flags | Integers) -> "Design":
        X, y, weights = self.X[chosen], self.y[chosen], self.weights[chosen]
        return replace(self, X=X, y=y, weights=weights / weights.mean(), groups=self.groups[chosen])

    def filled(self, matrix: Floats) -> Floats:
        """Other rows, prepared as these were."""
        return self.gaussian.fill(Scaler(self.features)(matrix))

    def equation(self, components: list[Component]) -> Equation:
        gaussian = self.gaussian
        return Equation(
            particle_density=PARTICLE_DENSITY,
            features=self.features,
            gaps=Gaps(mean=gaussian.mean.tolist(), covariance=gaussian.covariance.tolist()),
            components=components,
            output="log" if self.is_log else "identity",
        )


def make_design(
    matrix: Floats, measured: Floats, groups: Integers, wanted: Sequence[str], preset: str
) -> Design:
    """Everything here is learned from these rows alone, so a fold leaks nothing."""
    # One fold can hold nearly all the values of a rare input.
    inputs = usable_inputs(matrix, wanted) or [REQUIRED]
    is_robust = preset == "robust"
    features = (robust_features if is_robust else paper_features)(matrix, inputs)
    weights = group_weights(groups)
    scaled = Scaler(features)(matrix)
    gaussian = fit_gaussian(scaled, weights)
    y = np.log(measured) if is_robust else measured
    return Design(features, gaussian, is_robust, gaussian.fill(scaled), y, weights, groups)
