"""One fit: a design and a recipe → the components of an equation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from optim import AnfisRegressor, AnnRegressor
from optim.arrays import Floats
from optim.models.rows import BAG_FOLDS
from optim.models.scaling import Scaling, ridge_scaling
from service.model.components import Component, FuzzyComponent, LinearComponent, NetworkComponent
from service.model.history import Candidate
from service.progress import OnProgress, Progress
from service.training.design import Design
from service.training.recipe import FIT_BYTES, Recipe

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
    settings: dict[str, Any] = field(default_factory=dict)  # the options of the model kept


def reporter(on_progress: OnProgress, stage: str) -> Report:
    return lambda fraction, curve: on_progress(Progress(fraction, stage, curve))


def within(report: Report, start: float, end: float) -> Report:
    """For a step that takes this stretch of the whole."""
    return lambda fraction, curve: report(start + (end - start) * fraction, curve)


def ridge_plane(design: Design) -> LinearComponent:
    """The plane that the `robust` estimators start from."""
    ridge = ridge_scaling(design.as_rows())
    slopes = ridge.trend / ridge.x_scale
    intercept = float(ridge.y_centre - slopes @ ridge.x_centre)
    return LinearComponent(slopes=slopes.tolist(), intercept=intercept)


def fit_recipe(design: Design, recipe: Recipe, effort: Effort, report: Report) -> Fit:
    if len(np.unique(design.groups)) < BAG_FOLDS:
        # Members then leave out single rows, and a row's copies must go out with it.
        design = replace(design, groups=np.arange(len(design.y)))
    if recipe.preset.trains_with_gaps:
        design = design.with_fewer_inputs()
    threads_that_fit = max(int(FIT_BYTES // recipe.memory(*design.X.shape)), 1)
    estimator = (AnnRegressor if recipe.family == "ann" else AnfisRegressor)(
        optimizer=recipe.optimizer,
        preset=recipe.preset.name,
        optimizer_options=recipe.optimizer_options or None,
        max_evaluations=effort.max_evaluations,
        random_state=effort.seed,
        n_jobs=min(effort.threads, threads_that_fit),
        **recipe.given,
    )
    centre, scale = _input_units(design, recipe)
    X = centre + scale * design.X
    estimator.fit(
        X,
        design.y,
        design.weights,
        groups=design.groups,
        callback=lambda fraction, curve: report(fraction, curve.tolist()),
    )
    components: list[Component]
    if isinstance(estimator, AnnRegressor):
        components = [NetworkComponent(**_as_lists(estimator.network_))]
    else:
        back = Scaling(-centre / scale, 1 / scale, 0.0, 1.0, np.zeros_like(scale))
        systems = [back.raw_system(system) for system in estimator.systems_]
        components = [
            FuzzyComponent(weight=1 / len(systems), **_as_lists(each)) for each in systems
        ]
    return Fit(
        components,
        estimator.history_.tolist(),
        int(estimator.n_evaluations_),
        settings=recipe.as_options(estimator.settings_) | recipe.optimizer_options,
    )


def _input_units(design: Design, recipe: Recipe) -> tuple[Floats, Floats]:
    """The centre and scale that turn the design's features into the estimator's inputs."""
    if recipe.family not in recipe.preset.unscaled_families:
        return np.zeros(len(design.features)), np.ones(len(design.features))
    centre, scale = np.array([(each.centre, each.scale) for each in design.features]).T
    return centre, scale


def _as_lists(model: object) -> dict[str, Any]:
    return {name: np.asarray(array, dtype=float).tolist() for name, array in vars(model).items()}
