"""What the network's and the fuzzy system's estimators share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import Any, ClassVar, Generic, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from optim.arrays import Flags, Floats
from optim.models.arguments import checked_counts, checked_penalty, checked_rows, thread_count
from optim.models.cost import Cost
from optim.models.presets import Family, Preset
from optim.models.problem import Model, Problem
from optim.models.rows import Rows
from optim.models.scaling import Scaling, ridge_scaling
from optim.models.sizing import Ensemble, OutOfBag
from optim.models.training import Callback, Member, mean_history, train_members
from optim.search.registry import OPTIMIZERS

_libraries = cache(ThreadpoolController)


class SearchRegressor(RegressorMixin, BaseEstimator, ABC, Generic[Model]):  # type: ignore[misc]
    """A regressor trained by a population optimizer. A parameter left as None is the preset's.

    Under "robust" the size, penalty and budget follow the data, unless one of them is given.
    `max_evaluations` replaces `iterations` and is shared among the members. One seed gives one
    model, whatever `n_jobs` is.

    A fit leaves `settings_` (those of the model kept), `history_` (its best fitness by iteration,
    averaged over the members, in the target's units), `start_fitness_` (the first of these),
    `n_evaluations_` (of every size tried) and `gain_` (an `OutOfBagGain`; None without a plane, or
    with one member, which leaves no rows out).
    """

    _family: ClassVar[Family]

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
        candidates = self._candidates()
        x, target = validate_data(self, X, y, dtype=np.float64, order="C", y_numeric=True)
        rows = checked_rows(x, target, sample_weight, groups)
        cost = Cost(len(rows.x), x.shape[1], self._family.is_fuzzy, self._is_classical)
        # BLAS sums in another order on another number of threads.
        with _libraries().limit(limits=1, user_api="blas"):
            self._fit(rows, cost.affordable(candidates), callback or (lambda done, curve: None))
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

    @property
    def _is_classical(self) -> bool:
        return self.optimizer == self._family.classical_trainer

    def _candidates(self) -> list[Preset]:
        family = self._family
        for name, choices in (
            ("preset", list(family.presets)),
            ("optimizer", [*OPTIMIZERS, family.classical_trainer]),
        ):
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"Unknown {name} {value!r}. Choose from: {', '.join(choices)}.")
        counts = (family.size_option, "population", "iterations", "members", "max_evaluations")
        given: dict[str, Any] = checked_counts({name: getattr(self, name) for name in counts})
        if self.penalty is not None:
            given["penalty"] = checked_penalty(self.penalty, family.presets[self.preset])
        has_budget = given.pop("max_evaluations", None)
        candidates = family.candidates(self.preset, self.optimizer, given)
        return candidates[:1] if has_budget else candidates

    def _fit(self, raw: Rows, candidates: list[Preset], callback: Callback) -> None:
        smallest = candidates[0]
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31, size=4))
        scaling = ridge_scaling(raw) if smallest.penalised else self._paper_scaling(raw)
        rows = scaling.apply(raw)
        bags = rows.bags(min(smallest.members, self.max_evaluations or smallest.members), rng)
        can_validate = smallest.penalised and not bags[0].all()

        self.n_evaluations_ = 0
        ensembles = self._ensembles(
            rows,
            bags,
            candidates if can_validate else [smallest],
            rng,
            lambda done, curve: callback(done, curve * scaling.y_scale),
        )
        left_out = OutOfBag(raw, rows, scaling.y_scale, bags) if can_validate else None
        kept = left_out.best(ensembles) if left_out else next(ensembles)

        self._keep(kept.models, scaling)
        self.settings_ = kept.settings
        self.gain_ = left_out.gain(kept.models) if left_out else None
        self.history_ = kept.history * scaling.y_scale
        self.start_fitness_ = float(self.history_[0])
        callback(1.0, self.history_)

    def _ensembles(
        self,
        rows: Rows,
        bags: list[Flags],
        candidates: list[Preset],
        rng: np.random.Generator,
        callback: Callback,
    ) -> Iterator[Ensemble[Model]]:
        """Each is trained only when it is asked for."""
        for place, settings in enumerate(candidates):

            def report(done: float, curve: Floats, place: int = place) -> None:
                callback((place + done) / len(candidates), curve)

            members = self._members(rows, bags, settings, rng)
            models = train_members(members, thread_count(self.n_jobs), report)
            self.n_evaluations_ += sum(member.evaluations for member in members)
            yield Ensemble(settings, models, mean_history(members))

    def _members(
        self, rows: Rows, bags: list[Flags], settings: Preset, rng: np.random.Generator
    ) -> list[Member[Model]]:
        def problem(bag: Flags, rng: np.random.Generator) -> Problem[Model]:
            return self._problem(rows.bag(bag), settings, rng)

        options = dict(self.optimizer_options or {})
        if self.optimizer == "lca":
            options.setdefault("success_probability", settings.success_probability)
        budget = self.max_evaluations
        return [
            Member(
                partial(problem, bag),
                own_rng,
                None if self._is_classical else self.optimizer,
                options,
                settings.population,
                settings.iterations,
                budget and (budget + index) // len(bags),
            )
            for index, (bag, own_rng) in enumerate(zip(bags, rng.spawn(len(bags)), strict=True))
        ]
