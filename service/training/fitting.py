"""One fit: a design and a recipe → the components of an equation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from optim import AnfisRegressor, AnnRegressor
from optim.validation.ridge import fit_ridge
from service.prediction.equation import Component, FuzzyPart, LinearPart, NetworkPart
from service.prediction.record import Candidate
from service.progress import OnProgress, Progress
from service.training.design import Design
from service.training.recipe import Recipe

Report = Callable[[float, Sequence[float]], None]  # the fraction done, and the curve so far


@dataclass(frozen=True, slots=True)
class Effort:
    """What every fit of a job shares."""

    seed: int
    threads: int = 1
    max_evaluations: int | None = None


@dataclass(frozen=True, slots=True)
class Fit:
    components: list[Component]
    history: list[float] = field(default_factory=list)
    evaluations: int = 0
    selection: list[Candidate] = field(default_factory=list)


def reporter(on_progress: OnProgress, stage: str) -> Report:
    return lambda fraction, curve: on_progress(Progress(fraction, stage, curve))


def within(report: Report, start: float, end: float) -> Report:
    """For a step that takes this stretch of the whole."""
    return lambda fraction, curve: report(start + (end - start) * fraction, curve)


def fit_plane(design: Design, seed: int) -> Fit:
    rng = np.random.default_rng(seed)
    slopes, intercept = fit_ridge(design.X, design.y, design.weights, design.groups, rng)
    return Fit([LinearPart(slopes=slopes.tolist(), intercept=intercept)])


def fit_recipe(design: Design, recipe: Recipe, effort: Effort, report: Report) -> Fit:
    estimator = (AnnRegressor if recipe.family == "ann" else AnfisRegressor)(
        optimizer=recipe.optimizer,
        preset=recipe.preset,
        optimizer_options=recipe.optimizer_options or None,
        max_evaluations=effort.max_evaluations,
        random_state=effort.seed,
        n_jobs=effort.threads,
        **recipe.settings,
    )
    estimator.fit(design.X, design.y, design.weights, groups=design.groups, callback=report)
    history = np.asarray(estimator.history_, dtype=float).tolist()
    return Fit(_components(estimator), history, int(estimator.n_evaluations_))


def _components(estimator: AnnRegressor | AnfisRegressor) -> list[Component]:
    if isinstance(estimator, AnnRegressor):
        return [NetworkPart(**_as_lists(estimator.network_))]
    weight = 1 / len(estimator.systems_)
    return [FuzzyPart(weight=weight, **_as_lists(system)) for system in estimator.systems_]


def _as_lists(model: object) -> dict[str, Any]:
    return {name: np.asarray(array, dtype=float).tolist() for name, array in vars(model).items()}
