"""One Gaussian over features with gaps. It fills the gaps, and measures how unusual a row is."""

from dataclasses import dataclass

import numpy as np

from optim.arrays import Flags, Floats, Integers

_EM_STEPS = 20
_TAIL_DEGREES = 5.0  # of the Student t whose weights keep wild rows from bending the fit
_PRIOR_ROWS = 1.0  # imaginary rows with unrelated features, which keep the covariance invertible
# Share of each variance added as noise, so that a near-exact relation does not rule the distance
_NOISE = 0.02


@dataclass(frozen=True, slots=True)
class Gaussian:
    mean: Floats
    covariance: Floats

    def filling(self, given: Flags) -> Floats:
        """F such that mean + (x − mean) @ F is the conditional mean. Rows of gaps are zero."""
        matrix = np.zeros_like(self.covariance)
        matrix[given] = np.linalg.solve(
            self.covariance[np.ix_(given, given)], self.covariance[given]
        )
        matrix[:, given] = np.eye(len(given))[:, given]
        return matrix

    def whitening(self, given: Flags) -> Floats:
        """W such that |(x − mean) @ W| is the Mahalanobis distance of the given features."""
        matrix = np.zeros_like(self.covariance)
        block = np.ix_(given, given)
        matrix[block] = np.linalg.inv(np.linalg.cholesky(self.covariance[block])).T
        return matrix

    def fill(self, rows: Floats) -> Floats:
        filled = np.nan_to_num(rows - self.mean)
        for given, members in by_pattern(rows):
            filled[members] = filled[members] @ self.filling(given)
        return filled + self.mean

    def distances(self, rows: Floats) -> Floats:
        white = np.nan_to_num(rows - self.mean)
        for given, members in by_pattern(rows):
            white[members] = white[members] @ self.whitening(given)
        return np.asarray(np.linalg.norm(white, axis=1))


def by_pattern(rows: Floats) -> list[tuple[Flags, Integers]]:
    """Each set of given columns that occurs, with the rows that have it."""
    given = ~np.isnan(rows)
    codes = given @ (1 << np.arange(rows.shape[1]))
    order = np.argsort(codes, kind="stable")
    runs = np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)
    return [(given[run[0]], run) for run in runs if len(run)]


def fit_gaussian(rows: Floats, weights: Floats) -> Gaussian:
    """Expectation-maximisation for a Student t with missing values (Little, 1988).

    Every column needs a value, and should have a spread near 1.
    """
    size = rows.shape[1]
    weights = weights / weights.mean()
    patterns = by_pattern(rows)
    prior = np.diag(np.maximum(np.nanvar(rows, axis=0), 0.01))
    fitted = Gaussian(np.nanmedian(rows, axis=0), prior)
    for _ in range(_EM_STEPS):
        centred = np.nan_to_num(rows - fitted.mean)
        trust = weights.copy()
        unexplained = _PRIOR_ROWS * prior
        for given, members in patterns:
            block, filling = centred[members], fitted.filling(given)
            squared = np.square(block @ fitted.whitening(given)).sum(axis=1)
            trust[members] *= (_TAIL_DEGREES + given.sum()) / (_TAIL_DEGREES + squared)
            centred[members] = block @ filling
            left = fitted.covariance @ (np.eye(size) - filling)
            unexplained = unexplained + weights[members].sum() * left
        step = trust @ centred / trust.sum()
        centred -= step
        covariance = ((centred.T * trust) @ centred + unexplained) / (len(rows) + _PRIOR_ROWS)
        fitted = Gaussian(fitted.mean + step, (covariance + covariance.T) / 2)
    return Gaussian(fitted.mean, fitted.covariance + _NOISE * prior)
