"""One fuzzy rule for each cluster of fuzzy c-means (Bezdek, 1981), as MATLAB's genfis3 makes."""

import numpy as np

from optim.arrays import Floats
from optim.compiled.kernel import kernel
from optim.models.rows import Rows
from optim.models.scaling import is_constant

_ITERATIONS = 100
_TOLERANCE = 1e-5
_TINY = 1e-100


def fuzzy_c_means(rows: Rows, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Clusters of the inputs joined with the target, with exponent 2.

    Returns the centres' inputs, (count, inputs), and the memberships, (count, rows).
    """
    columns = np.ascontiguousarray(np.vstack((rows.x.T, rows.y)))
    memberships = rng.random((count, len(rows.y)))
    memberships /= memberships.sum(axis=0)
    centres = np.empty((count, len(columns)))
    _settle(columns, rows.weights, centres, memberships, np.empty((3, len(rows.y))))
    return centres[:, :-1].copy(), memberships


@kernel
def _settle(
    columns: Floats, weights: Floats, centres: Floats, memberships: Floats, work: Floats
) -> None:
    pull, squared, nearness = work[0], work[1], work[2]
    previous = np.inf
    for _ in range(_ITERATIONS):
        objective = 0.0
        for r in range(len(centres)):
            mass = 0.0
            for i in range(len(weights)):
                pull[i], squared[i] = memberships[r, i] ** 2 * weights[i] + _TINY, _TINY
                mass += pull[i]
            for j in range(len(columns)):
                centres[r, j] = centre = np.dot(pull, columns[j]) / mass
                for i in range(len(weights)):
                    squared[i] += (columns[j, i] - centre) ** 2
            objective += np.dot(pull, squared)
            for i in range(len(weights)):
                memberships[r, i] = 1 / squared[i]
                nearness[i] = memberships[r, i] + (nearness[i] if r else 0.0)
        for r in range(len(centres)):
            for i in range(len(weights)):
                memberships[r, i] /= nearness[i]
        if abs(previous - objective) < _TOLERANCE:
            break
        previous = objective


def cluster_premises(rows: Rows, rules: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Centres and widths, (rules, inputs)."""
    centres, memberships = fuzzy_c_means(rows, rules, rng)
    # The width at which a Gaussian gives a row its membership, averaged over the rows.
    reach = np.sqrt(-2 * np.log(memberships))
    shares = np.divide(rows.weights, reach, out=np.zeros_like(reach), where=memberships < 1)
    widths = np.array([s @ np.abs(rows.x - c) for s, c in zip(shares, centres, strict=True)])
    widths /= rows.weights.sum()
    return centres, np.where(is_constant(centres, widths), np.maximum(np.abs(centres), 1), widths)
