"""Held-out errors → the half-widths of intervals."""

import numpy as np

from optim.arrays import Floats, Integers

# However many rows a group has, they say no more about rare errors than this many separate ones.
_ROWS_A_GROUP_IS_WORTH = 10
_SLOPES = np.linspace(0.1, 2, 20)


def effective_rows(weights: Floats, groups: Integers) -> float:
    """Kish's count of equally weighted rows, capped by the count of groups."""
    kish = float(weights.sum() ** 2 / (weights @ weights))
    return min(kish, _ROWS_A_GROUP_IS_WORTH * len(np.unique(groups)))


def highest_coverage(rows: float) -> float:
    """A new error is the largest of rows + 1 with probability 1 / (rows + 1)."""
    return rows / (rows + 1)


def conformal_quantiles(scores: Floats, weights: Floats, coverages: Floats, rows: float) -> Floats:
    """The weighted quantiles at coverage × (rows + 1) / rows, which allow for the new row."""
    order = np.argsort(scores)
    shares = np.cumsum(weights[order]) / weights.sum()
    ranks = np.searchsorted(shares, coverages / highest_coverage(rows) - 1e-12)
    return scores[order][np.minimum(ranks, len(scores) - 1)]


def widening_slope(errors: Floats, distances: Floats, weights: Floats) -> float:
    """The likeliest slope, if errors are Laplace with a scale of 1 + slope × distance.

    It is never zero: the few rows far out cannot show that errors stay as small there.
    """
    scales = 1 + np.outer(_SLOPES, distances)
    shares = weights / weights.sum()
    misfit = np.log(scales) @ shares + np.log((np.abs(errors) / scales) @ shares + 1e-12)
    return float(_SLOPES[np.argmin(misfit)])
