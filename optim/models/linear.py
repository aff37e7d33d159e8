"""Weighted least squares and ridge regression."""

from dataclasses import replace

import numpy as np

from optim.arrays import Floats
from optim.models.rows import Rows

_SHRINKAGE = 1.5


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


def ridge_slopes(rows: Rows) -> Floats:
    """For standardised rows. The penalty grows with the noise and with the root of the row count.

    Cross-validation is no safe guide here: among inputs that nearly determine each other it often
    picks so small a penalty that one row which breaks their relation gets a wild value.
    """
    errors = rows.y - rows.x @ solve_linear(rows.x, rows, 1.0)
    return solve_linear(rows.x, rows, _SHRINKAGE * float(np.sqrt(rows.weights @ errors**2)))
