"""Studies run on invented results, so that a test decides which candidate is best."""

from service.model.history import Scores
from service.soil.checking import check_samples
from service.soil.synthetic import synthetic_records
from service.studies.plan import next_trials
from service.studies.results import Curve, TrialResult
from service.studies.spec import StudySpec

SAMPLES = check_samples(synthetic_records(150, 0))


def study(kind, **fields):
    return StudySpec.model_validate({"kind": kind, "target": "shear-strength", "seeds": 2} | fields)


def scores(error):
    return Scores(rows=10, rmse=100 * error, mae=error, r2=0.5, rmse_ln=error)


def invented(trial, validation, test=1.0, fitness=1.0, seconds=1.0):
    return TrialResult(
        trial=trial,
        training=scores(fitness),
        validation=None if trial.protocol == "paper" else scores(validation),
        test=scores(test),
        baseline=scores(2.0),
        fitness=fitness,
        curve=Curve(iterations=[1], fitness=[fitness]),
        evaluations=100,
        seconds=seconds,
    )


def run_study(spec, result_of, samples=SAMPLES):
    results = []
    while trials := next_trials(spec, samples, results):
        results += map(result_of, reversed(trials))
    return results
