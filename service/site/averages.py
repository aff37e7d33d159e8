"""What the site model believes of a whole stratum: its mean and its trend, with their bounds."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from optim.arrays import Floats
from service.site.model import SiteModel
from service.site.points import REFERENCE, Points
from service.site.textbook import CONFIDENCE

_UNDRILLED = 10**7  # borehole numbers from here on are no real borehole's
_SELECTION_HALVED_BY_TESTS = 30


@dataclass(frozen=True, slots=True)
class Average:
    """In ln(value)."""

    value: float
    deviation: float  # of that average
    margin: float  # from it to its 95% bound
    local: float  # the 95% bound of a single result
    single: float  # the variance of single results about it


class StratumBelief:
    def __init__(self, model: SiteModel, stratum: str) -> None:
        support = model.supports[stratum]
        self.spots, self.weights = support.spots, support.weights
        # The stratum is the ground around the boreholes, so what one hole alone shares is left out.
        places = model.describe(support.spots)
        self.points: Points = replace(places, borehole=_UNDRILLED + np.arange(len(places)))
        links = model.links(self.points)
        self.pulls = links @ model.process.precision
        self._means = self.points.mean + links @ model.process.weights
        self._covariance = model.links(self.points, self.points) - self.pulls @ links.T
        self._scatter = model.scatter(self.points)
        self._caution = model.parameter.caution
        self._is_arithmetic = not model.parameter.is_strength
        self._freedom = float(model.freedom[places.stratum[0]])
        # Samples that survive to be tested are no random draw from the stratum, nor is the ground
        # under a structure. So a share of one result's variance stays in the mean, fading slowly.
        is_own = (model.points.stratum == places.stratum[0]) & (model.points.kind == REFERENCE)
        self._selection = model.constants.selection / (
            1 + is_own.sum() / _SELECTION_HALVED_BY_TESTS
        )
        # Experience pulls an estimate away from its tests. A bound takes no credit for that.
        residuals = model.process.residuals[is_own & ~model.process.wild]
        self._credit = max(self._caution * float(residuals.sum()) / max(len(residuals), 1), 0.0)
        self.quantile = float(stdtrit(self._freedom, CONFIDENCE))

    @cached_property
    def mean(self) -> Average:
        return self._average(self.weights, self._means - self.weights @ self._means)

    def line(self, positions: Floats, at: Floats) -> list[Average]:
        """A regression on the places' `positions`, which may be NaN, read off `at`."""
        weights = np.where(np.isnan(positions), 0, self.weights)
        weights /= weights.sum()
        middle = weights @ np.nan_to_num(positions)
        offsets = np.nan_to_num(positions - middle)
        # The floor keeps a stratum with almost no thickness from getting a steep line.
        slope = weights * offsets / max(float(weights @ offsets**2), 0.01)
        misfit = self._means - weights @ self._means - (slope @ self._means) * offsets
        return [self._average(weights + slope * (each - middle), misfit) for each in at]

    def _average(self, shares: Floats, misfit: Floats) -> Average:
        """`shares` weigh the places' values, and `misfit` is how each departs from the average."""
        weights, matrix = self.weights, self._covariance
        apart = np.diag(matrix) - 2 * matrix @ weights + weights @ matrix @ weights
        # A few places are only a sample of the stratum, and hide some of its variety.
        sampling = shares @ shares
        variety = weights @ (misfit**2 + apart) / max(1 - float(weights @ weights), 0.5)
        unknown = max(float(shares @ matrix @ shares), 0.0) + variety * sampling
        middle, single = shares @ self._means, variety + weights @ self._scatter
        local = middle + self._caution * (self.quantile * np.sqrt(unknown + single) + self._credit)
        if self._is_arithmetic:  # settlements add
            rest = weights @ (apart + self._scatter)
            middle += np.log(weights @ np.exp(misfit)) + rest / 2
            unknown += rest**2 / (2 * self._freedom)
        deviation = float(np.sqrt(unknown + self._selection * single))
        margin = self.quantile * deviation + self._credit
        return Average(float(middle), deviation, margin, float(local), float(single))
