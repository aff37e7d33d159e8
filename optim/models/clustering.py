"""One fuzzy rule for each cluster of fuzzy c-means (Bezdek, 1981), as MATLAB's genfis3 makes."""

import numpy as np

from optim.models.rows import Rows
from optim.models.scaling import is_constant
from optim.search.contract import Floats

_ITERATIONS = 100
_TOLERANCE = 1e-5
_TINY = 1e-100


def fuzzy_c_means(
    table: Floats, weights: Floats, count: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Centres (count, columns) and memberships (count, rows), with exponent 2."""
    mean = np.average(table, axis=0, weights=weights)
    table = table - mean
    lengths = np.einsum("ij,ij->i", table, table)
    memberships = rng.random((count, len(table)))
    memberships /= memberships.sum(axis=0)
    previous = np.inf
    for _ in range(_ITERATIONS):
        pull = memberships**2 * weights + _TINY
        centres = pull @ table / pull.sum(axis=1, keepdims=True)
        squared = (centres**2).sum(axis=1, keepdims=True) - 2 * centres @ table.T + lengths
        np.maximum(squared, _TINY, out=squared)
        memberships = 1 / squared
        memberships /= memberships.sum(axis=0)
        objective = float(np.vdot(pull, squared))
        if abs(previous - objective) < _TOLERANCE:
            break
        previous = objective
    return centres + mean, memberships


def cluster_premises(rows: Rows, rules: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Centres and widths, (rules, inputs), from clusters of the inputs joined with the target."""
    joined, memberships = fuzzy_c_means(np.column_stack((rows.x, rows.y)), rows.weights, rules, rng)
    centres = joined[:, :-1]
    # The width at which a Gaussian gives a row its membership, averaged over the rows.
    reach = np.sqrt(-2 * np.log(memberships))
    shares = np.divide(rows.weights, reach, out=np.zeros_like(reach), where=memberships < 1)
    widths = np.array([s @ np.abs(rows.x - c) for s, c in zip(shares, centres, strict=True)])
    widths /= rows.weights.sum()
    return centres, np.where(is_constant(centres, widths), np.maximum(np.abs(centres), 1), widths)
