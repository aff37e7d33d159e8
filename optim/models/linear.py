"""Weighted least squares and ridge regression."""

from dataclasses import replace

import numpy as np

from optim.models.rows import Rows
from optim.search.contract import Floats

_FOLDS = 10
_PENALTIES = np.logspace(-4, 0.5, 19)  # per unit of weight


def solve_linear(design: Floats, rows: Rows, penalty: float = 0.0) -> Floats:
    """Ridge coefficients; without a penalty, the least-squares ones of minimum norm."""
    root = np.sqrt(rows.weights)
    design, y = design * root[:, None], rows.y * root
    if penalty == 0:
        return np.asarray(np.linalg.lstsq(design, y, rcond=1e-10)[0])
    gram = design.T @ design + penalty * np.eye(design.shape[1])
    return np.asarray(np.linalg.solve(gram, design.T @ y))


def without_plane(rows: Rows) -> Rows:
    """The rows, with only that part of the target which no plane explains."""
    design = rows.design()
    return replace(rows, y=rows.y - design @ solve_linear(design, rows))


def ridge_slopes(rows: Rows, rng: np.random.Generator) -> Floats:
    """For standardised rows, with the penalty that does best on groups left out."""
    folds = rows.folds(min(_FOLDS, max(len(np.unique(rows.groups)), 2)), rng)
    penalties = _PENALTIES * rows.weights.sum()
    errors = np.zeros(len(penalties))
    for fold in np.unique(folds) if len(folds) > 1 else ():
        fitted, held = rows.where(folds != fold), rows.where(folds == fold)
        x_mean = np.average(fitted.x, axis=0, weights=fitted.weights)
        y_mean = np.average(fitted.y, weights=fitted.weights)
        slopes = _ridge_path(replace(fitted, x=fitted.x - x_mean, y=fitted.y - y_mean), penalties)
        errors += held.weights @ ((held.x - x_mean) @ slopes - (held.y - y_mean)[:, None]) ** 2
    return _ridge_path(rows, penalties)[:, errors.argmin()]


def _ridge_path(rows: Rows, penalties: Floats) -> Floats:
    weighted = rows.x.T * rows.weights
    variances, axes = np.linalg.eigh(weighted @ rows.x)
    along = axes.T @ (weighted @ rows.y)
    path: Floats = axes @ (along[:, None] / (variances[:, None] + penalties))
    return path
