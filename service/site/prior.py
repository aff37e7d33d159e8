"""What the model says of a place before any of the site's tests."""

from collections.abc import Sequence

import numpy as np

from optim.arrays import Floats
from service.model.document import ModelDocument
from service.model.evaluator import Evaluator
from service.model.inputs import COLUMNS, input_matrix
from service.site.observations import Step
from service.site.parameters import Parameter
from service.soil.details import DEFAULT_LOAD_STEP_KPA
from service.soil.sample import Sample


class Prior:
    def __init__(self, document: ModelDocument, parameter: Parameter) -> None:
        self._document, self._parameter = document, parameter
        self._evaluator = Evaluator(document.equation)
        scatter = document.intervals.scatter
        self.usual_deviation = float(np.linalg.norm([scatter.site, scatter.borehole, scatter.test]))
        self.reference_kind = "triaxial" if parameter.is_strength else "oedometer"

    def inputs(self, samples: Sequence[Sample]) -> Floats:
        return input_matrix(samples, self._document.equation.particle_density)

    def estimate(
        self, inputs: Floats, steps: Sequence[Step] | None = None
    ) -> tuple[Floats, Floats]:
        """ln(value) and its standard deviation."""
        logs = np.log(np.clip(self._evaluator.values(inputs), 1e-4, 1e4))
        moisture = inputs[:, COLUMNS["moisture_content_pct"]]
        if self._parameter.per_volume:
            voids = inputs[:, COLUMNS["void_ratio"]]
            voids = np.where(np.isnan(voids), np.nan_to_num(0.027 * moisture, nan=0.6), voids)
            logs -= np.log1p(voids)
        if steps and self._parameter.has_load_step:
            logs -= 0.47 * np.log(np.sum(steps, axis=1) / sum(DEFAULT_LOAD_STEP_KPA))
        return logs, np.hypot(self.usual_deviation, 0.5 * np.isnan(moisture))

    def offset(self, kind: str) -> float:
        """ln of what that kind of test usually reads, over the reference test."""
        return 0.0
