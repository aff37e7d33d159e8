"""The parts of an equation that come from soil mechanics, and hold where tests are few."""

from collections.abc import Sequence
from math import exp, log
from typing import Annotated

import numpy as np
from pydantic import Field

from optim.arrays import Floats
from service.model.bounded import NonNegative, Number, Positive, Strict, Vector
from service.model.features import Feature
from service.soil import phases
from service.soil.details import DEFAULT_LOAD_STEP_KPA
from service.soil.quantities import MOISTURE

SOFT_CLAY_INPUTS = ("depth_m", MOISTURE)
_LARGEST_EXPONENT = 700.0


class SoftClay(Strict):
    """Near normal consolidation, strength is no more than effective stress allows.

    y becomes y − softness × max(y − ln(ratio × (σ′v + ageing_kpa)), 0), where the softness is
    1 / (1 + exp(−intercept − slopes · z)), and σ′v follows from depth and moisture content.
    """

    ratio: Positive
    ageing_kpa: Positive
    water_table_m: NonNegative
    intercept: Number
    slopes: Vector


class SoftClayCap:
    def __init__(self, law: SoftClay, features: Sequence[Feature], particle_density: float) -> None:
        self._law, self._particle_density = law, particle_density
        inputs = [feature.input for feature in features]
        places = [inputs.index(name) for name in SOFT_CLAY_INPUTS]
        depth, moisture = (features[place] for place in places)
        # One product and one exponential give both inputs, which are logarithms, and the odds.
        self._weights = np.zeros((3, len(features)))
        self._weights[[0, 1], places] = depth.scale, moisture.scale
        self._weights[2] = np.negative(law.slopes)
        self._constants = np.array([[depth.centre], [moisture.centre], [-law.intercept]])
        self._shifts = np.array([[depth.shift], [moisture.shift], [-1.0]])
        self._pairs = np.hstack([self._constants, self._shifts]).tolist()

    def parts(self, filled: Floats) -> tuple[Floats, Floats]:
        """Each row's softness, and ln of the strength that its effective stress allows."""
        law = self._law
        exponents = np.minimum(self._weights.dot(filled.T) + self._constants, _LARGEST_EXPONENT)
        depth, moisture, hardness = np.maximum(np.exp(exponents) - self._shifts, 0.0)
        stress = phases.effective_stress_kpa(
            depth, moisture, law.water_table_m, self._particle_density
        )
        return 1 / hardness, np.log(law.ratio * (stress + law.ageing_kpa))

    def __call__(self, filled: Floats, outputs: Floats) -> Floats:
        if len(filled) == 1:
            return outputs - self._taken_off(filled[0], float(outputs[0]))
        softness, allowed = self.parts(filled)
        return outputs - softness * np.maximum(outputs - allowed, 0.0)

    def _taken_off(self, row: Floats, output: float) -> float:
        """The same for one sample, where NumPy's calls would be a quarter of its answer's time."""
        law = self._law
        depth, moisture, hardness = [
            max(exp(min(term + constant, _LARGEST_EXPONENT)) - shift, 0.0)
            for term, (constant, shift) in zip(
                self._weights.dot(row).tolist(), self._pairs, strict=True
            )
        ]
        stress = phases.effective_stress_kpa(
            depth, moisture, law.water_table_m, self._particle_density
        )
        return max(output - log(law.ratio * (stress + law.ageing_kpa)), 0.0) / hardness


class StressLaw(Strict):
    """A load step adds s × (exponent + curvature × min(s, 1) + slopes · z) to ln(value).

    s is ln(the step's stress / that of 100 to 200 kPa). A step's stress is the logarithmic mean of
    its ends, each raised by `seating_kpa`: on a virgin line, a_v there is the step's own.
    """

    seating_kpa: Annotated[float, Field(strict=True, ge=0.01, le=1000)]
    exponent: Number
    curvature: Number
    slopes: Vector

    def positions(self, steps: Floats) -> Floats:
        """s, for rows of (from, to) in kPa."""
        return stress_positions(steps, self.seating_kpa)

    def effects(self, filled: Floats, positions: Floats) -> Floats:
        # Bending on, a_v would soon fall faster than on a virgin line.
        bend = self.curvature * np.minimum(positions, 1)
        return np.asarray(positions * (self.exponent + bend + filled.dot(self.slopes)))


def stress_positions(steps: Floats, seating_kpa: float) -> Floats:
    start, end = np.vstack([DEFAULT_LOAD_STEP_KPA, steps]).T
    rise = np.maximum(end - start, 1e-6)
    logs = np.log(rise / np.log1p(rise / (start + seating_kpa)))
    return np.asarray(logs[1:] - logs[0])
