"""Held-out errors → the half-widths of intervals."""

import numpy as np

from optim.validation.arrays import Floats, Integers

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


def nested_variances(
    errors: Floats, outer: Integers, inner: Integers
) -> tuple[float, float, float]:
    """The mean squared error, split into what outer groups share, inner groups share, and the rest.

    Two errors have an expected product equal to the variance that they share. Inner groups lie
    within outer ones.
    """
    size = np.maximum(np.bincount(outer), 1)
    outer_of_inner = np.zeros(inner.max() + 1, dtype=np.int64)
    outer_of_inner[inner] = outer

    def sums_of_products(values: Floats) -> tuple[Floats, Floats, Floats]:
        own = np.bincount(outer, values**2)
        within_inner = np.bincount(outer_of_inner, np.bincount(inner, values) ** 2, len(size))
        return own, within_inner - own, np.bincount(outer, values) ** 2 - within_inner

    products, pairs = sums_of_products(errors), sums_of_products(np.ones_like(errors))
    # Each outer group counts as √size, as in group_weights.
    total, same_inner, same_outer = (
        float(product @ size**-power / max(count @ size**-power, 1e-12))
        for product, count, power in zip(products, pairs, (0.5, 1.5, 1.5), strict=True)
    )
    # Few groups make the shares noisy, and no real test repeats another exactly.
    between_outer = min(max(same_outer, 0), 0.8 * total)
    between_inner = min(max(same_inner - between_outer, 0), 0.5 * (total - between_outer))
    return between_outer, between_inner, total - between_outer - between_inner
