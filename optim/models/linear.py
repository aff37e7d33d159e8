"""Weighted least squares and ridge regression."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

import numpy as np

from optim.arrays import Floats
from optim.models.rows import Rows

_SHRINKAGE = 1.5


def solve_linear(design: Floats, rows: Rows, penalty: float = 0.0) -> Floats:
    """Ridge coefficients; without a penalty, the least-squares ones of minimum norm."""
    return solve_in_parts([(design, rows)], penalty)


def solve_in_parts(parts: Iterable[tuple[Floats, Rows]], penalty: float) -> Floats:
    """`solve_linear` for a design that is too large to hold at once."""
    tables = (np.column_stack((x, rows.y)) * np.sqrt(rows.weights)[:, None] for x, rows in parts)
    if penalty == 0:
        table = reduce(_joint_triangle, tables)
        return np.asarray(np.linalg.lstsq(table[:, :-1], table[:, -1], rcond=1e-10)[0])
    gram = reduce(np.add, (table.T @ table for table in tables))
    ridge = gram[:-1, :-1] + penalty * np.eye(len(gram) - 1)
    return np.asarray(np.linalg.solve(ridge, gram[:-1, -1]))


def _joint_triangle(first: Floats, second: Floats) -> Floats:
    """A table's triangular factor has the same least-squares solutions as the table."""
    return np.asarray(np.linalg.qr(np.vstack((first, second)), "r"))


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
