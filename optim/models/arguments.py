"""Checks of what an estimator is given, with scikit-learn's wording where it has one."""

import math
import os
from collections.abc import Mapping
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array, check_scalar

from optim.arrays import Floats
from optim.models.presets import Preset
from optim.models.rows import Rows


def checked_counts(counts: Mapping[str, object]) -> dict[str, int]:
    """Those that are not None."""
    return {
        name: int(check_scalar(count, name, Integral, min_val=1))
        for name, count in counts.items()
        if count is not None
    }


def checked_penalty(penalty: object, preset: Preset) -> float:
    number = float(check_scalar(penalty, "penalty", Real, min_val=0))
    if not math.isfinite(number):
        raise ValueError("penalty must be finite.")
    if number and not preset.penalised:
        raise ValueError("This preset has no penalty. Use the robust preset.")
    return number


def thread_count(n_jobs: int | None) -> int:
    # Not joblib's count, which is 1 in a daemon process such as a worker's slot.
    jobs = 1 if n_jobs is None else int(check_scalar(n_jobs, "n_jobs", Integral))
    if jobs == 0:
        raise ValueError("n_jobs must not be 0. Use -1 for all cores.")
    return jobs if jobs > 0 else max((os.cpu_count() or 1) + 1 + jobs, 1)


def checked_rows(
    x: Floats, y: Floats, sample_weight: ArrayLike | None, groups: ArrayLike | None
) -> Rows:
    """Without the rows of no weight."""
    weights = np.ones(len(x))
    if sample_weight is not None:
        weights = check_array(
            sample_weight,
            dtype=np.float64,
            ensure_2d=False,
            ensure_non_negative=True,
            input_name="sample_weight",
        )
    labels = np.arange(len(x)) if groups is None else np.asarray(groups)
    for name, values in (("sample_weight", weights), ("groups", labels)):
        if values.shape != (len(x),):
            raise ValueError(f"{name} must hold one value for each of the {len(x)} rows.")
    if not weights.any():
        raise ValueError("sample_weight must contain at least one non-zero weight.")
    numbers = np.unique(labels, return_inverse=True)[1]
    return Rows(x, y.astype(np.float64), weights, numbers).where(weights > 0)
