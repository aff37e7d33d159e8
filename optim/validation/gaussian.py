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
    given, patterns = ~np.isnan(rows), by_pattern(rows)
    pairs = np.array([np.outer(columns, columns) for columns, _ in patterns])
    shares = np.array([weights[members].sum() for _, members in patterns])
    full_trust = weights * (_TAIL_DEGREES + given.sum(axis=1))
    prior = np.diag(np.maximum(np.nanvar(rows, axis=0), 0.01))
    mean, covariance, pulls = np.nanmedian(rows, axis=0), prior, np.empty(rows.shape)
    for _ in range(_EM_STEPS):
        # For every pattern at once, the inverse of its given block, with zeros for its gaps.
        precisions = np.linalg.inv(np.where(pairs, covariance, np.eye(size))) * pairs
        centred = np.where(given, rows - mean, 0)
        for precision, (_, members) in zip(precisions, patterns, strict=True):
            pulls[members] = centred[members] @ precision
        trust = full_trust / (_TAIL_DEGREES + (pulls * centred).sum(axis=1))
        filled = pulls @ covariance
        step = trust @ filled / trust.sum()
        filled -= step
        explained = covariance @ np.tensordot(shares, precisions, 1) @ covariance
        scatter = (filled.T * trust) @ filled + len(rows) * covariance - explained
        scatter = (scatter + _PRIOR_ROWS * prior) / (len(rows) + _PRIOR_ROWS)
        mean, covariance = mean + step, (scatter + scatter.T) / 2
    return Gaussian(mean, covariance + _NOISE * prior)
