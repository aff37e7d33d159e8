"""How errors divide among nested groups."""

import numpy as np

from optim.arrays import Floats, Integers

_RATIOS = np.linspace(0, 2, 41) ** 2  # of a shared variance to the noise's


def nested_variances(
    errors: Floats, outer: Integers, inner: Integers
) -> tuple[float, float, float]:
    """What outer groups share, what inner groups within them share, and the rest.

    By maximum likelihood about a mean of zero, over a grid of the first two's ratios to the third.
    """
    counts, sums = np.bincount(inner), np.bincount(inner, errors)
    outer_of_inner = np.zeros(len(counts), dtype=np.int64)
    outer_of_inner[inner] = outer
    # Groups that cannot be told from the level below them get no share.
    clusters = np.count_nonzero(counts)
    outer_ratios = _RATIOS if 1 < len(np.unique(outer)) < len(errors) else _RATIOS[:1]
    inner_ratios = _RATIOS if len(np.unique(outer)) < clusters < len(errors) else _RATIOS[:1]
    fits = []
    for inner_ratio in inner_ratios:
        kept = 1 / (1 + counts * inner_ratio)
        size, total = (np.bincount(outer_of_inner, kept * each) for each in (counts, sums))
        within = errors @ errors - inner_ratio * (kept @ sums**2)
        for outer_ratio in outer_ratios:
            growth = 1 + outer_ratio * size
            noise = max(within - outer_ratio * np.sum(total**2 / growth), 1e-12) / len(errors)
            misfit = len(errors) * np.log(noise) + np.log(growth).sum() - np.log(kept).sum()
            fits.append((misfit, outer_ratio * noise, inner_ratio * noise, noise))
    _, between_outer, between_inner, noise = map(float, min(fits))
    return between_outer, between_inner, noise
