"""Simple models on the same folds, inputs and weights, to show what the model is worth."""

import warnings
from collections.abc import Callable, Mapping

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct, Matern, WhiteKernel

from optim.arrays import Floats
from service.model.history import Baseline, Baselines, Scores
from service.training.design import Design
from service.training.fitting import Report, ridge_plane
from service.training.scores import score

Predict = Callable[[Floats], Floats]
Rng = np.random.Generator

_KERNEL_TUNING_ROWS = 200
_TREES = 100
_ROWS_AT_ONCE = 4000
_TIE = 0.01  # a smaller relative difference in error is no win


def _mean(design: Design, rng: Rng) -> Predict:
    level = np.average(design.y, weights=design.weights)
    return lambda X: np.full(len(X), level)


def _ridge(design: Design, rng: Rng) -> Predict:
    plane = ridge_plane(design)
    return lambda X: X @ np.array(plane.slopes) + plane.intercept


def _gaussian_process(design: Design, rng: Rng) -> Predict:
    kernel = (
        ConstantKernel(0.3, (1e-3, 10)) * Matern(3.0, (0.3, 30), nu=1.5)
        + ConstantKernel(0.03, (1e-4, 10)) * DotProduct(1.0, "fixed")
        + WhiteKernel(0.3, (1e-3, 10))
    )
    tuning = _at_most(design, _KERNEL_TUNING_ROWS, rng)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        tuned = GaussianProcessRegressor(kernel, normalize_y=True).fit(tuning.X, tuning.y)
    process = GaussianProcessRegressor(tuned.kernel_, optimizer=None, normalize_y=True)
    predict: Predict = process.fit(design.X, design.y).predict
    return predict


def _forest(design: Design, rng: Rng) -> Predict:
    forest = RandomForestRegressor(
        min(_TREES, len(design.y)),
        min_samples_leaf=5,
        max_features=0.4,
        random_state=rng.integers(2**31),
    )
    predict: Predict = forest.fit(design.X, design.y, design.weights).predict
    return predict


# How each is fitted, and on at most how many rows
_BASELINES: dict[str, tuple[Callable[[Design, Rng], Predict], int | None]] = {
    "mean": (_mean, None),
    "ridge": (_ridge, None),
    "gaussian-process": (_gaussian_process, 1000),
    "random-forest": (_forest, 3000),
}


def predict_baselines(
    design: Design, matrix: Floats, seed: int, report: Report
) -> dict[str, Floats]:
    """Each baseline's values for `matrix`. The design's target is a logarithm."""
    rng = np.random.default_rng(seed)
    X = design.filled(matrix)
    predictions = {}
    for done, (name, (fit, most_rows)) in enumerate(_BASELINES.items()):
        predict = fit(_at_most(design, most_rows, rng), rng)
        parts = []
        for start in range(0, len(X), _ROWS_AT_ONCE):
            report(done / len(_BASELINES), ())
            parts.append(predict(X[start : start + _ROWS_AT_ONCE]))
        predictions[name] = np.exp(np.minimum(np.concatenate(parts), 50))
    return predictions


def compare(
    model: Scores, predictions: Mapping[str, Floats], measured: Floats, preset: str, rows: int
) -> Baselines:
    """By the error that the preset minimises. `rows` is the most that any fold was fitted on."""

    def error(scores: Scores) -> float:
        return scores.rmse if preset == "paper" or scores.rmse_ln is None else scores.rmse_ln

    models = []
    for name, predicted in predictions.items():
        scores, cap = score(predicted, measured), _BASELINES[name][1]
        beaten = error(model) < (1 - _TIE) * error(scores)
        most_rows = cap if cap and rows > cap else None
        models.append(Baseline(name=name, held_out=scores, beaten=beaten, most_rows=most_rows))

    measure = "RMSE" if preset == "paper" else "error in ln(target)"
    unbeaten = [f"{m.name} ({error(m.held_out):.3g})" for m in models if not m.beaten]
    verdict = f"With a held-out {measure} of {error(model):.3g}, the model " + (
        f"does not beat {', '.join(unbeaten)} by {_TIE:.0%} or more."
        if unbeaten
        else "beats every baseline."
    )
    if not models[0].beaten:
        verdict += " It is no better than using the mean for every sample: do not rely on it."
    return Baselines(models=models, verdict=verdict)


def _at_most(design: Design, rows: int | None, rng: Rng) -> Design:
    count = len(design.y)
    return design.rows(rng.choice(count, rows, replace=False)) if rows and count > rows else design
