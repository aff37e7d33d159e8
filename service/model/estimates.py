"""A model's value and its standard deviation as arrays, for any ground. Nothing is refused."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan

import numpy as np

from optim.arrays import Floats
from service.model.document import ModelDocument
from service.model.evaluator import Evaluator
from service.model.inputs import COLUMNS, MOISTURE_COLUMN
from service.model.widths import Patterns, Widths
from service.soil import phases
from service.soil.quantities import MOISTURE
from service.soil.sample import Sample


@dataclass(frozen=True, slots=True)
class Estimates:
    logs: Floats  # ln(value); not finite where a `paper` model gives no positive value
    deviations: Floats  # the standard deviation of one test about it, at a new site
    features: Floats  # scaled, with gaps filled
    log_volumes: Floats  # ln(1 + e), which m_v is a_v less


class Estimator:
    def __init__(self, document: ModelDocument) -> None:
        self.document = document
        self._evaluator = Evaluator(document.equation)
        self._patterns = Patterns(document)
        self._widths = Widths(document, document.intervals.usual_coverage)

    def matrix(self, samples: Sequence[Sample]) -> Floats:
        return self._evaluator.matrix(samples)

    @np.errstate(all="ignore")
    def estimate(self, matrix: Floats, steps: Floats | None = None) -> Estimates:
        """`steps` has each row's load step in kPa, (from, to). Default: 100 to 200."""
        evaluator, law = self._evaluator, self.document.equation.stress_law
        filled, _, gaps = evaluator.complete(evaluator.scaled(matrix))
        logs = evaluator.logs(filled)
        stresses = np.zeros(len(matrix))
        if law and steps is not None:
            stresses = law.positions(steps)
            logs = logs + law.effects(filled, stresses)
        rows = zip(
            gaps.tolist(), matrix[:, MOISTURE_COLUMN].tolist(), stresses.tolist(), strict=True
        )
        halves = [
            self._widths.half(self._patterns(code), None if isnan(wet) else wet, stress, True)
            for code, wet, stress in rows
        ]
        deviations = np.array(halves) / self._widths.deviations
        return Estimates(logs, deviations, filled, np.log1p(self._void_ratios(matrix, filled)))

    def _void_ratios(self, matrix: Floats, filled: Floats) -> Floats:
        equation, moisture = self.document.equation, matrix[:, MOISTURE_COLUMN]
        expected = np.exp(self.document.intervals.widening.centre)
        if MOISTURE in equation.inputs:
            place = equation.inputs.index(MOISTURE)
            expected = np.maximum(equation.features[place].unscaled(filled[:, place]), 1.0)
        saturated = phases.saturated_void_ratio(np.where(np.isnan(moisture), expected, moisture))
        voids = matrix[:, COLUMNS["void_ratio"]]
        return np.where(voids > 0, voids, saturated)
