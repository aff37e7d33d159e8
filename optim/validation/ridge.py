"""Weighted ridge regression, with its penalty chosen on groups of rows left out."""

import numpy as np

from optim.validation.arrays import Floats, Integers
from optim.validation.splits import group_folds

_PENALTIES = np.logspace(-1, 3, 9)  # against the summed squared error, for features of spread 1
_FOLDS = 5


def fit_ridge(
    X: Floats, y: Floats, weights: Floats, groups: Integers, rng: np.random.Generator
) -> tuple[Floats, float]:
    """The slopes and the intercept."""
    folds = group_folds(groups if np.ptp(groups) else np.arange(len(y)), _FOLDS, rng)
    misfit = np.zeros(len(_PENALTIES))
    for fold in range(folds.max() + 1):
        left_out = folds == fold
        slopes, intercepts = _path(X[~left_out], y[~left_out], weights[~left_out])
        errors = X[left_out] @ slopes + intercepts - y[left_out, None]
        misfit += weights[left_out] @ errors**2
    slopes, intercepts = _path(X, y, weights)
    best = int(np.argmin(misfit))
    return slopes[:, best], float(intercepts[best])


def _path(X: Floats, y: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """A column of slopes and an intercept for each penalty."""
    centre, level = np.average(X, axis=0, weights=weights), np.average(y, weights=weights)
    weighted = (X - centre).T * (weights / weights.mean())
    spectrum, axes = np.linalg.eigh(weighted @ (X - centre))
    along_axes = axes.T @ weighted @ (y - level)
    slopes = axes @ (along_axes[:, None] / (spectrum[:, None] + _PENALTIES))
    return slopes, level - centre @ slopes
