"""Which inputs a model reads, and on what scale."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Literal

import numpy as np

from optim.arrays import Floats, Integers
from service.model.equation import Feature
from service.model.evaluator import Scaler
from service.model.inputs import COLUMNS
from service.model.intervals import InputGroup
from service.soil.quantities import GRADING, INPUTS

# An input with fewer values than this cannot be told from noise.
FEWEST_VALUES = 8

# Inputs that laboratories measure together, and so that files lack together
_GROUPS = {
    "depth": ("depth_m",),
    "grading": GRADING,
    "density": ("wet_density_g_cm3", "dry_density_g_cm3", "void_ratio"),
    "limits": ("liquid_limit_pct", "plastic_limit_pct", "plasticity_index_pct", "liquidity_index"),
}
# What untested samples lack, though tested ones have it, and the share of training it is given
USUAL_GAPS = (
    (_GROUPS["density"], 0.15),
    ((*_GROUPS["density"], *_GROUPS["grading"], *_GROUPS["limits"]), 0.15),
)


def _feature(
    name: str,
    transform: Literal["identity", "log", "asinh"],
    lowest: float | None = None,
    highest: float | None = None,
    shift: float = 0.0,
) -> Feature:
    return Feature(
        input=name,
        transform=transform,
        lowest=INPUTS[name].lowest if lowest is None else lowest,
        highest=INPUTS[name].highest if highest is None else highest,
        shift=shift,
    )


PHYSICAL = {name: _feature(name, **asdict(quantity.scale)) for name, quantity in INPUTS.items()}
# Of a transformed input: a smaller spread is the test's own scatter, not a range of soils.
_LEAST_SPREAD = {"identity": 0.5, "log": 0.005, "asinh": 0.01}


def usable_inputs(matrix: Floats, wanted: Sequence[str]) -> list[str]:
    counts = np.isfinite(matrix).sum(axis=0)
    return [name for name in INPUTS if name in wanted and counts[COLUMNS[name]] >= FEWEST_VALUES]


def make_features(matrix: Floats, inputs: Sequence[str], preset: str) -> list[Feature]:
    features = []
    for name in inputs:
        given = matrix[np.isfinite(matrix[:, COLUMNS[name]])]
        raw, physical = given[:, COLUMNS[name]], Scaler([PHYSICAL[name]])(given).ravel()
        if physical.std() < _LEAST_SPREAD[PHYSICAL[name].transform]:
            # Held at one value: a slope fitted to so little would explode just beyond it.
            middle = float(np.median(raw))
            feature = _feature(name, "identity", middle, middle).model_copy(
                update={"centre": middle}
            )
        elif preset == "paper":
            low, high = float(raw.min()), float(raw.max())
            scaling = {"centre": (low + high) / 2, "scale": (high - low) / 2}
            feature = _feature(name, "identity").model_copy(update=scaling)
        else:
            feature = PHYSICAL[name].model_copy(update=_robust_scaling(physical))
        features.append(feature)
    return features


def _robust_scaling(values: Floats) -> dict[str, float]:
    """The median, and a spread that a few wild rows do not set."""
    low, centre, high = np.percentile(values, [2, 50, 98])
    spread = max(np.clip(values, low, high).std(), values.std() / 4)
    return {"centre": float(centre), "scale": float(spread)}


def input_groups(inputs: Sequence[str]) -> list[InputGroup]:
    members = {
        group: [name for name in names if name in inputs] for group, names in _GROUPS.items()
    }
    return [InputGroup(name=group, inputs=names) for group, names in members.items() if names]


def keep_groups(matrix: Floats, groups: Sequence[InputGroup], pattern: int) -> Floats:
    """The rows as they would be if only the pattern's groups had been measured."""
    lacking = [group for i, group in enumerate(groups) if not pattern >> i & 1]
    masked = matrix.copy()
    masked[:, [COLUMNS[name] for group in lacking for name in group.inputs]] = np.nan
    return masked


def own_patterns(matrix: Floats, groups: Sequence[InputGroup]) -> Integers:
    patterns = np.zeros(len(matrix), dtype=np.int64)
    for i, group in enumerate(groups):
        patterns += (
            np.isfinite(matrix[:, [COLUMNS[name] for name in group.inputs]]).all(axis=1) << i
        )
    return patterns
