"""A few local errors → a line that corrects a model, shrunk toward no correction.

error = offset + slope × position + what its cluster shares + noise, all Gaussian, but for two
guards. The offset's prior is a mixture, so that one test moves it little, yet a large shift is
followed once several clusters agree on it. And a wild error counts only as a large one.
"""

from dataclasses import dataclass

import numpy as np

from optim.arrays import Floats, Integers

# (multiple of the offset's standard deviation, prior probability): most offsets are small
_OFFSET_SCALES = ((0.5, 0.6), (1.0, 0.39), (4.0, 0.01))
_WILD = 2.0  # standard deviations
_PRIOR_TESTS = 10  # what the expected scatter is worth, against the local one
_RATIOS = np.linspace(0, 2, 41) ** 2  # of a shared variance to the noise's


@dataclass(frozen=True, slots=True)
class Spreads:
    """Standard deviations, known beforehand."""

    offset: float
    slope: float
    cluster: float
    noise: float


@dataclass(frozen=True, slots=True)
class Correction:
    offset: float
    slope: float
    doubt: float  # the standard deviation left in the line, over the given positions
    noise_scale: float  # the local scatter, as a multiple of the expected


def fit_correction(
    errors: Floats, positions: Floats, clusters: Integers, spreads: Spreads
) -> Correction:
    count, scatter = len(errors), np.hypot(spreads.cluster, spreads.noise)
    # It takes three errors to outvote a wild one, so fewer are judged against zero.
    middle = np.median(errors) * (count - 1) / count if count >= 3 else 0.0
    tamed = np.clip(errors, middle - _WILD * scatter, middle + _WILD * scatter)
    columns = np.column_stack([np.ones(count), positions, tamed])
    # Generalised least squares: each cluster's covariance is inverted by Sherman-Morrison.
    sums = np.column_stack([np.bincount(clusters, column) for column in columns.T])
    shared = spreads.cluster**2 / (spreads.noise**2 + sums[:, 0] * spreads.cluster**2)
    products = (columns.T @ columns - (sums.T * shared) @ sums) / spreads.noise**2
    line, covariance = _posterior(products[:2, :2], products[:2, 2], spreads)

    terms = columns[:, :2]
    doubt = np.sqrt(max(np.sum(covariance * (terms.T @ terms)) / count, 0))
    misfit = np.sum((errors - terms @ line) ** 2) / scatter**2
    noise_scale = np.sqrt((_PRIOR_TESTS + misfit) / (_PRIOR_TESTS + count - 1))
    return Correction(float(line[0]), float(line[1]), float(doubt), float(noise_scale))


def _posterior(precision: Floats, pull: Floats, spreads: Spreads) -> tuple[Floats, Floats]:
    """The mean and covariance of (offset, slope), over the prior's components."""
    scales, chances = np.array(_OFFSET_SCALES).T
    priors = np.array([np.diag([scale * spreads.offset, spreads.slope]) ** 2 for scale in scales])
    covariances = np.linalg.pinv(precision + np.linalg.inv(priors), hermitian=True)
    lines = covariances @ pull
    shrinking = np.linalg.slogdet(np.eye(2) + priors @ precision).logabsdet
    evidence = np.log(chances) + (lines @ pull - shrinking) / 2
    belief = np.exp(evidence - evidence.max())
    belief /= belief.sum()
    apart = lines - belief @ lines
    return belief @ lines, np.tensordot(belief, covariances, 1) + (apart.T * belief) @ apart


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
