"""A model's held-out error beside those of the baselines and the textbook correlations."""

from collections.abc import Iterator, Mapping

import numpy as np

from optim.arrays import Flags, Floats
from service.model.history import Baseline, Baselines, CorrelationBaseline, Scores, SearchGain
from service.model.inputs import named_inputs
from service.soil.correlations import CORRELATIONS
from service.training.baselines import BASELINES
from service.training.job import Job
from service.training.rows import evenly
from service.training.scores import score

_TIE = 0.01  # a smaller relative difference in error is no win
_CORRELATION_ROWS = (8, 5000)  # the fewest that are worth scoring, and the most that are needed


def compare(
    job: Job, held_out: Floats, baselines: Mapping[str, Floats], scored: Flags
) -> Baselines:
    """By the error that the preset minimises."""
    measured, is_raw = job.table.measured[scored], job.spec.chosen_preset.criterion == "rmse"
    model = score(held_out[scored], measured)
    rows = len(job.table) - int(np.bincount(job.holdout.folds).min())

    def error(scores: Scores) -> float:
        return scores.rmse if is_raw or scores.rmse_ln is None else scores.rmse_ln

    models = []
    for name, predicted in baselines.items():
        scores, cap = score(predicted, measured), BASELINES.get(name, (None, None))[1]
        beaten = error(model) < (1 - _TIE) * error(scores)
        most_rows = cap if cap and rows > cap else None
        models.append(Baseline(name=name, held_out=scores, beaten=beaten, most_rows=most_rows))

    unit = f" {job.target.quantity.unit}".rstrip() if is_raw else ""
    measure = "RMSE" if is_raw else "error in ln(target)"
    unbeaten = [f"{m.name} ({error(m.held_out):.3g}{unit})" for m in models if not m.beaten]
    verdict = f"With a held-out {measure} of {error(model):.3g}{unit}, the model " + (
        f"does not beat {', '.join(unbeaten)} by {_TIE:.0%} or more."
        if unbeaten
        else "beats every baseline."
    )
    correlations = list(_correlations(job, held_out))
    if better := [each.name for each in correlations if each.rmse_ln < each.model_rmse_ln]:
        verdict += f" Where they apply, these correlations do better: {', '.join(better)}."
    if not models[0].beaten:
        verdict += " It is no better than using the mean for every sample: do not rely on it."
    return Baselines(models=models, correlations=correlations, verdict=verdict)


def search_gain(model: Scores, baselines: Baselines) -> SearchGain | None:
    plane = next((each.held_out.rmse_ln for each in baselines.models if each.name == "ridge"), None)
    if not plane or model.rmse_ln is None:
        return None
    gain = 1 - model.rmse_ln / plane
    return SearchGain(plane_rmse_ln=plane, model_rmse_ln=model.rmse_ln, gain=gain)


def _correlations(job: Job, held_out: Floats) -> Iterator[CorrelationBaseline]:
    table, (fewest, most) = job.table, _CORRELATION_ROWS
    answered = np.flatnonzero(held_out > 0)
    rows = answered[evenly(len(answered), most)]
    inputs = named_inputs(table.matrix[rows])
    for each in CORRELATIONS:
        if each.target == job.target.name:
            values = np.array([each.within_range(v) or 0.0 for v in inputs])
            used = rows[values > 0]
            if len(used) >= fewest:
                theirs, ours = (
                    score(predicted, table.measured[used]).rmse_ln or 0.0
                    for predicted in (values[values > 0], held_out[used])
                )
                yield CorrelationBaseline(
                    name=each.name, rows=len(used), rmse_ln=theirs, model_rmse_ln=ours
                )
