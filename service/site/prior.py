"""What the model says of a place before any of the site's tests."""

from collections.abc import Sequence
from math import hypot

import numpy as np

from optim.arrays import Floats
from service.model.document import ModelDocument
from service.model.estimates import Estimator
from service.model.findings import OUTSIDE
from service.model.plausibility import number_findings
from service.site.measurements import OEDOMETER, Step
from service.site.parameters import Parameter
from service.soil.quantities import MOISTURE
from service.soil.sample import Sample
from service.soil.targets import TARGETS

_WIDEST = 3.0


class Prior:
    def __init__(self, document: ModelDocument, parameter: Parameter) -> None:
        self._document, self._parameter = document, parameter
        self._estimator = Estimator(document)
        scatter, new_site = document.intervals.scatter, document.intervals.new_site
        parts = scatter.site, scatter.borehole, scatter.test, new_site.scatter if new_site else 0
        self.usual_deviation = hypot(*parts)
        self.needs_moisture = document.domain.needs_one_of == [MOISTURE]
        self.reference_kind = OEDOMETER
        if parameter.is_strength:
            self.reference_kind = document.test_kind or "triaxial"
        quantity = TARGETS[parameter.target].quantity
        self._possible = np.log([quantity.lowest, quantity.highest])

    def inputs(self, samples: Sequence[Sample]) -> Floats:
        return self._estimator.matrix(samples)

    def estimate(
        self, inputs: Floats, steps: Sequence[Step] | None = None
    ) -> tuple[Floats, Floats]:
        """ln(value) and its standard deviation."""
        found = self._estimator.estimate(inputs, np.array(steps) if steps else None)
        # A `paper` model can give a value that no soil has. Then it has said next to nothing.
        logs = np.clip(np.nan_to_num(found.logs, nan=self._possible.mean()), *self._possible)
        deviations = np.where(logs == found.logs, np.minimum(found.deviations, _WIDEST), _WIDEST)
        return logs - found.log_volumes * self._parameter.per_volume, deviations

    def offset(self, kind: str) -> float:
        """ln of what that kind of test usually reads, over the reference test."""
        known = self._document.test_kinds.get(kind)
        return known.offset if known else 0.0

    def is_sound(self, sample: Sample) -> bool:
        """Whether its index tests can be right."""
        findings = number_findings(sample, self._document.tolerances)
        return all(severity < OUTSIDE for severity, _ in findings)
