"""Folds that keep each group of rows whole, and weights that keep one group from ruling."""

import numpy as np

from optim.arrays import Floats, Integers

# 0 would weigh all rows alike, and 1 all groups.
_DISCOUNT = 0.4


def group_weights(groups: Integers) -> Floats:
    """Lower in a larger group, whose rows partly repeat each other. Their mean is 1."""
    weights = np.bincount(groups)[groups] ** -_DISCOUNT
    return np.asarray(weights / weights.mean())


def group_folds(groups: Integers, count: int, rng: np.random.Generator) -> Integers:
    """Each row's fold. The largest group left goes to the smallest fold; `rng` breaks ties."""
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    shuffled = rng.permutation(len(sizes))
    fold_of_group = np.empty(len(sizes), dtype=np.int64)
    filled = [0] * min(count, len(sizes))
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold_of_group[group] = fold = filled.index(min(filled))
        filled[fold] += sizes[group]
    return fold_of_group[members]


def mean_and_error(values: Floats, weights: Floats, groups: Integers) -> tuple[float, float]:
    """A weighted mean, and its standard error with each group as one draw."""
    shares = weights / weights.sum()
    mean = float(shares @ values)
    count = len(np.unique(groups))
    if count < 2:
        return mean, np.inf
    sums = np.bincount(groups, shares * (values - mean))
    return mean, float(np.sqrt(sums @ sums * count / (count - 1)))
