"""`calibrate` on a few of a site's tests, scored in the boreholes that gave none of them."""

from collections.abc import Mapping

import numpy as np

from benchmarks.harness import print_table
from benchmarks.site_accuracy import FEWEST_TESTS, reference_rows
from optim.arrays import Floats
from service.model.document import ModelDocument
from service.prediction.answer import AnswerOptions
from service.prediction.predictor import Predictor
from service.site.calibrate import calibrate
from service.site.model import SiteModel
from service.soil.sample import Sample
from service.soil.targets import TARGETS

COUNTS, GROUPS, DRAWS = (0, 1, 3, 10), 4, 2


def _judged(document: ModelDocument, samples: list[Sample]) -> list[tuple[float, bool]]:
    field = TARGETS[document.target].field
    answers = Predictor(document, "id").answer(samples, AnswerOptions())
    return [
        (
            np.log(value / each["value"]),
            each["interval"]["lower"] <= value <= each["interval"]["upper"],
        )
        for each, value in zip(answers, (sample.measured[field] for sample in samples), strict=True)
        if isinstance(each, dict)
    ]


def _site(model: SiteModel, count: int) -> Floats:
    field, rng = TARGETS[model.document.target].field, np.random.default_rng(count)
    samples = [model.used[row].spot.sample for row in reference_rows(model)]
    answers = Predictor(model.document, "id").answer(samples, AnswerOptions())
    answered = (each for each, answer in zip(samples, answers, strict=True) if type(answer) is dict)
    samples = [each for each in answered if field in each.measured]
    groups = (
        np.unique([each.label("borehole") for each in samples], return_inverse=True)[1] % GROUPS
    )
    judged = []
    for group in list(range(GROUPS)) * DRAWS:
        known = [samples[row] for row in rng.permutation(np.flatnonzero(groups != group))[:count]]
        document = calibrate(model.document, "id", known).document if count else model.document
        judged += _judged(document, [samples[row] for row in np.flatnonzero(groups == group)])
    return np.array(judged)


def report_calibration(label: str, models: Mapping[str, SiteModel]) -> None:
    large = [model for model in models.values() if len(reference_rows(model)) >= FEWEST_TESTS]
    rows = []
    for count in COUNTS:
        errors, covered = np.vstack([_site(model, count) for model in large]).T
        rows.append([count, f"{np.sqrt(np.mean(errors**2)):.3f}", f"{covered.mean():.0%}"])
    print_table([f"{label}: tests to calibrate on", "RMSE of ln", "90% coverage"], rows)
