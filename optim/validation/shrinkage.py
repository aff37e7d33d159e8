"""A few local errors → a line that corrects a model, shrunk toward no correction.

error = offset + slope × position + what its cluster shares + noise, all Gaussian. The scales of
the prior and of the noise are uncertain too, and are averaged over, so that a real shift is
followed once several clusters agree on it, and a wild test is not.
"""

from dataclasses import dataclass

import numpy as np

from optim.validation.arrays import Floats, Integers

# (multiple of the standard deviation, prior probability)
_OFFSET_SCALES = ((1.0, 0.97), (4.0, 0.03))
_NOISE_SCALES = ((0.6, 0.1), (0.8, 0.2), (1.0, 0.4), (1.25, 0.2), (1.6, 0.08), (2.5, 0.02))
_WILD = 3.0  # standard deviations from the median, beyond which an error counts no further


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
    reach = _WILD * np.hypot(spreads.cluster, spreads.noise)
    middle = np.median(errors)
    columns = np.column_stack(
        [np.ones(len(errors)), positions, np.clip(errors, middle - reach, middle + reach)]
    )
    # Generalised least squares: each cluster's covariance is inverted by Sherman-Morrison.
    sums = np.column_stack([np.bincount(clusters, column) for column in columns.T])
    shared = spreads.cluster**2 / (spreads.noise**2 + sums[:, 0] * spreads.cluster**2)
    products = (columns.T @ columns - (sums.T * shared) @ sums) / spreads.noise**2

    evidence, lines, covariances, scales = [], [], [], []
    for offset_scale, offset_chance in _OFFSET_SCALES:
        prior = np.array([offset_scale * spreads.offset, spreads.slope]) ** 2
        for scale, chance in _NOISE_SCALES:
            scaled = products / scale**2
            covariance = np.linalg.inv(scaled[:2, :2] + np.diag(1 / prior))
            line = covariance @ scaled[:2, 2]
            evidence.append(
                np.log(offset_chance * chance)
                - len(errors) * np.log(scale)
                + 0.5 * np.log(np.linalg.det(covariance) / prior.prod())
                - 0.5 * (scaled[2, 2] - line @ scaled[:2, 2])
            )
            lines.append(line)
            covariances.append(covariance + np.outer(line, line))
            scales.append(scale)
    belief = np.exp(np.array(evidence) - max(evidence))
    belief /= belief.sum()
    line = belief @ np.array(lines)
    covariance = np.tensordot(belief, np.array(covariances), 1) - np.outer(line, line)
    moments = columns[:, :2].T @ columns[:, :2] / len(errors)
    doubt = np.sqrt(max(np.sum(covariance * moments), 0))
    noise_scale = np.sqrt(belief @ np.square(scales))
    return Correction(float(line[0]), float(line[1]), float(doubt), float(noise_scale))
