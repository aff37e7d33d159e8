"""What the network's and the fuzzy system's estimators share."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from numbers import Integral, Real
from typing import Any, ClassVar, Generic, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from optim.arrays import Floats
from optim.models.presets import Preset
from optim.models.problem import Model, Problem
from optim.models.rows import Rows
from optim.models.scaling import Scaling, ridge_scaling
from optim.models.training import Callback, Member, mean_history, train_members
from optim.search.registry import OPTIMIZERS

_libraries = cache(ThreadpoolController)


class SearchRegressor(RegressorMixin, BaseEstimator, ABC, Generic[Model]):  # type: ignore[misc]
    """A regressor trained by a population optimizer. A parameter left as None is the preset's.

    `max_evaluations` replaces `iterations` and is shared among the members. One seed gives one
    model, whatever `n_jobs` is.

    A fit leaves `history_` (the best fitness by iteration, averaged over the members, in the
    target's units), `start_fitness_` (its first value) and `n_evaluations_`.
    """

    _presets: ClassVar[Mapping[str, Preset]]
    _classical: ClassVar[str]
    _units: ClassVar[str]

    def __init__(
        self,
        optimizer: str,
        preset: str,
        population: int | None,
        iterations: int | None,
        members: int | None,
        penalty: float | None,
        max_evaluations: int | None,
        optimizer_options: Mapping[str, Any] | None,
        random_state: int | np.random.RandomState | None,
        n_jobs: int | None,
    ) -> None:
        self.optimizer = optimizer
        self.preset = preset
        self.population = population
        self.iterations = iterations
        self.members = members
        self.penalty = penalty
        self.max_evaluations = max_evaluations
        self.optimizer_options = optimizer_options
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        callback: Callback | None = None,
    ) -> Self:
        """Rows of one group stay together wherever rows are left out.

        A weight of 1 counts as one observation against the penalty. `callback(fraction, curve)`
        runs on the caller's thread a few times a second and at the end, and may raise to cancel.
        """
        settings = self._settings()
        rows = self._checked_rows(X, y, sample_weight, groups)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31, size=4))
        # BLAS sums in another order on another number of threads.
        with _libraries().limit(limits=1, user_api="blas"):
            robust = self.preset == "robust"
            scaling = ridge_scaling(rows) if robust else self._paper_scaling(rows)
            members = self._members(scaling.apply(rows), settings, rng)
            models = train_members(
                members,
                self._threads(),
                lambda done, curve: callback and callback(done, curve * scaling.y_scale),
            )
        self._keep(models, scaling)
        self.history_ = mean_history(members) * scaling.y_scale
        self.start_fitness_ = float(self.history_[0])
        self.n_evaluations_ = sum(member.evaluations for member in members)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "history_")
        return self._predict(validate_data(self, X, dtype=np.float64, reset=False))

    @abstractmethod
    def _paper_scaling(self, rows: Rows) -> Scaling: ...

    @abstractmethod
    def _problem(
        self, rows: Rows, settings: Preset, rng: np.random.Generator
    ) -> Problem[Model]: ...

    @abstractmethod
    def _keep(self, models: list[Model], scaling: Scaling) -> None: ...

    @abstractmethod
    def _predict(self, X: Floats) -> Floats: ...

    def _settings(self) -> Preset:
        if self.preset not in self._presets:
            raise ValueError(f"Unknown preset {self.preset!r}. Choose from: paper, robust.")
        if self.optimizer not in (names := [*OPTIMIZERS, self._classical]):
            raise ValueError(
                f"Unknown optimizer {self.optimizer!r}. Choose from: {', '.join(names)}."
            )
        preset = self._presets[self.preset]
        if self.optimizer == self._classical:
            preset = replace(preset, iterations=preset.epochs)
        given: dict[str, Any] = {}
        for name in (self._units, "population", "iterations", "members", "max_evaluations"):
            if (count := getattr(self, name)) is not None:
                check_scalar(count, name, Integral, min_val=1)
                given["units" if name == self._units else name] = int(count)
        given.pop("max_evaluations", None)
        if self.penalty is not None:
            given["penalty"] = float(check_scalar(self.penalty, "penalty", Real, min_val=0))
            if not math.isfinite(self.penalty):
                raise ValueError("penalty must be finite.")
            if self.penalty and self.preset == "paper":
                raise ValueError("The paper preset has no penalty. Use the robust preset.")
        return replace(preset, **given)

    def _threads(self) -> int:
        # Not joblib's count, which is 1 in a daemon process such as a Celery worker's.
        jobs = 1 if self.n_jobs is None else int(check_scalar(self.n_jobs, "n_jobs", Integral))
        if jobs == 0:
            raise ValueError("n_jobs must not be 0. Use -1 for all cores.")
        return jobs if jobs > 0 else max((os.cpu_count() or 1) + 1 + jobs, 1)

    def _checked_rows(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, groups: ArrayLike | None
    ) -> Rows:
        x, target = validate_data(self, X, y, dtype=np.float64, order="C", y_numeric=True)
        weights = _check_sample_weight(sample_weight, x, dtype=np.float64, ensure_non_negative=True)
        labels = np.arange(len(x)) if groups is None else np.asarray(groups)
        if labels.shape != (len(x),):
            raise ValueError(f"groups must hold one label for each of the {len(x)} rows.")
        numbers = np.unique(labels, return_inverse=True)[1]
        return Rows(x, target.astype(np.float64), weights, numbers).where(weights > 0)

    def _members(
        self, rows: Rows, settings: Preset, rng: np.random.Generator
    ) -> list[Member[Model]]:
        def problem(bag: NDArray[np.bool_], rng: np.random.Generator) -> Problem[Model]:
            return self._problem(rows.bag(bag), settings, rng)

        options = dict(self.optimizer_options or {})
        if self.optimizer == "lca":
            options.setdefault("success_probability", settings.success_probability)
        budget = self.max_evaluations
        count = min(settings.members, budget or settings.members)
        return [
            Member(
                partial(problem, bag),
                own_rng,
                None if self.optimizer == self._classical else self.optimizer,
                options,
                settings.population,
                settings.iterations,
                budget and (budget + index) // count,
            )
            for index, (bag, own_rng) in enumerate(
                zip(rows.bags(count, rng), rng.spawn(count), strict=True)
            )
        ]
