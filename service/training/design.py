"""What an estimator is fitted on: scaled features with their gaps filled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from optim.arrays import Flags, Floats, Integers
from optim.validation.gaussian import Gaussian, fit_gaussian
from optim.validation.splits import group_weights
from service.model.equation import Component, Equation, Feature, Gaps
from service.model.evaluator import Scaler
from service.soil.phases import PARTICLE_DENSITY
from service.soil.quantities import MOISTURE
from service.training.features import USUAL_GAPS, make_features, usable_inputs


@dataclass(frozen=True, slots=True)
class Design:
    features: list[Feature]
    gaussian: Gaussian
    is_log: bool
    X: Floats
    gaps: Flags  # where X was filled
    y: Floats
    weights: Floats
    groups: Integers

    def rows(self, chosen: Flags | Integers) -> "Design":
        arrays = ("X", "gaps", "y", "weights", "groups")
        return replace(self, **{name: getattr(self, name)[chosen] for name in arrays})

    def with_fewer_inputs(self) -> "Design":
        """Adds copies of the rows as untested samples usually come. A row keeps its total weight.

        A plane needs no such copies: on conditional means it acts like one fitted to the given
        inputs alone. A curved model has to see them.
        """
        inputs = [feature.input for feature in self.features]
        gaps, shares = [self.gaps], []
        for lacking, share in USUAL_GAPS:
            masked = self.gaps | np.isin(inputs, lacking)
            if (masked != gaps[-1]).any() and not masked.all():
                gaps.append(masked)
                shares.append(share)
        copies = self.rows(np.tile(np.arange(len(self.y)), len(gaps)))
        every_gap = np.vstack(gaps)
        return replace(
            copies,
            X=self.gaussian.fill(np.where(every_gap, np.nan, copies.X)),
            gaps=every_gap,
            weights=np.outer([1 - sum(shares), *shares], self.weights).ravel(),
        )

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
    inputs = usable_inputs(matrix, wanted) or [MOISTURE]
    is_robust = preset == "robust"
    features = make_features(matrix, inputs, preset)
    weights = group_weights(groups)
    scaled = Scaler(features)(matrix)
    gaussian = fit_gaussian(scaled, weights)
    y = np.log(measured) if is_robust else measured
    return Design(
        features, gaussian, is_robust, gaussian.fill(scaled), np.isnan(scaled), y, weights, groups
    )
