"""How fast compressibility falls with stress at this site, beside what the model expects.

Differences within one specimen tell this whatever its level is, so it is learned apart.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from service.site.measurements import Step, is_usual, measured_steps, stress_position
from service.site.observations import Observation
from service.site.parameters import Parameter
from service.site.points import Points
from service.site.prior import Prior

# Judged standard deviations of the exponent: between strata, and between a stratum's specimens
_BETWEEN_STRATA, _BETWEEN_SPECIMENS = 0.15, 0.2


class StressSlopes:
    def __init__(
        self,
        tests: Sequence[Observation],
        parameter: Parameter,
        prior: Prior,
        strata: Mapping[str, int],
    ) -> None:
        curves = [(test.spot, measured_steps(test.spot.sample, parameter)) for test in tests]
        curves = [(spot, steps) for spot, steps in curves if len(steps) > 1]
        inputs = prior.inputs([spot.sample for spot, steps in curves for _ in steps])
        expected = iter(prior.estimate(inputs, [step for _, steps in curves for step in steps])[0])
        sums, counts = np.zeros((2, len(strata) + 1))
        for spot, steps in curves:
            errors = np.array([np.log(value) - next(expected) for value in steps.values()])
            positions = np.array([stress_position(step) for step in steps])
            positions -= positions.mean()
            sums[strata[spot.stratum]] += np.clip(
                positions @ errors / max(positions @ positions, 0.1), -1, 1
            )
            counts[strata[spot.stratum]] += 1
        unknown = 1 / (_BETWEEN_STRATA**-2 + counts * _BETWEEN_SPECIMENS**-2)
        self._slopes = unknown * sums / _BETWEEN_SPECIMENS**2
        self._variances = unknown + _BETWEEN_SPECIMENS**2

    def applied(self, points: Points, steps: Sequence[Step]) -> Points:
        positions = np.array([0.0 if is_usual(each) else stress_position(each) for each in steps])
        return replace(
            points,
            mean=points.mean + self._slopes[points.stratum] * positions,
            own=points.own + self._variances[points.stratum] * positions**2,
        )
