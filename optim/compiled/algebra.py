"""The normal equations of a ridge regression, built and solved inside a kernel."""

from optim.compiled.kernel import Singles, helper
from optim.compiled.lanes import LANES, load, spread, store
from optim.search.contract import Floats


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
    """b' G⁻¹ b, from G's lower triangle with b as a last row. It overwrites `system`."""
    size = system.shape[1]
    gain = 0.0
    for j in range(size):
        for i in range(j, size + 1):
            value = system[i, j]
            for k in range(j):
                value -= system[i, k] * system[j, k]
            system[i, j] = value**0.5 if i == j else value / system[j, j]
        gain += system[size, j] * system[size, j]
    return gain
