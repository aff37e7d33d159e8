"""The normal equations of a ridge regression, built and solved inside a kernel."""

import numpy as np

from optim.arrays import Floats, Singles
from optim.compiled.kernel import helper
from optim.compiled.lanes import LANES, load, spread, store


@helper
def add_products(sums: Singles, slot: int, factors: Singles, table: Singles, block: int) -> None:
    """sums[slot, k] += Σ factors[k, i] × table[block, :, i] over the rows i of one block.

    Factors go in pairs, which share each load of the table: their count must be even.
    """
    for part in range(table.shape[1]):
        for pair in range(len(factors) // 2):
            k = 2 * pair
            first, second = spread(0), spread(0)
            for i in range(LANES):
                entries = load(table, (block, part, i))
                first += factors[k, i] * entries
                second += factors[k + 1, i] * entries
            store(sums, (slot, k, part), load(sums, (slot, k, part)) + first)
            store(sums, (slot, k + 1, part), load(sums, (slot, k + 1, part)) + second)


@helper
def explained(system: Floats) -> float:
    """b' G⁻¹ b by Cholesky, from G's upper triangle with b as a last column. It overwrites both."""
    size = len(system)
    end = np.uint64(size + 1)  # unsigned, so that numba adds no test for a negative index
    gain = 0.0
    for j in range(size):
        scale = 1 / np.sqrt(system[j, j])
        for k in range(np.uint64(j), end):
            system[j, k] *= scale
        for i in range(j + 1, size):
            factor = system[j, i]
            for k in range(np.uint64(i), end):
                system[i, k] -= factor * system[j, k]
        gain += system[j, size] * system[j, size]
    return gain
