"""Which of an oedometer test's load steps gives the sample's a_v."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from service.soil.details import DEFAULT_LOAD_STEP_KPA


def main_step(steps: Sequence[Mapping[str, Any]]) -> int | None:
    """The index of the step nearest 100 to 200 kPa, if its geometric mean is in that range."""
    low, high = DEFAULT_LOAD_STEP_KPA
    products = (step["stress_from_kpa"] * step["stress_to_kpa"] for step in steps)
    distances = {
        index: abs(math.log(product / (low * high)))
        for index, product in enumerate(products)
        if low <= math.sqrt(product) <= high
    }
    return min(distances, key=distances.__getitem__, default=None)
