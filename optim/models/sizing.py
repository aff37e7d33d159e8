"""Chooses an ensemble's size by the rows that its members left out, which takes no further fit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from optim.arrays import Flags, Floats
from optim.models.presets import Preset
from optim.models.problem import Model
from optim.models.rows import Rows
from optim.models.scaling import ridge_scaling
from optim.validation.splits import mean_and_error

_CURVED = 0.95  # of the plane's error
_WIDEST_MEMBER = 2000  # numbers that a prediction holds for one row


@dataclass(frozen=True)
class OutOfBagGain:
    """Errors on rows left out: of the ridge plane alone, and with the searched members on it."""

    plane_rmse: float
    model_rmse: float


@dataclass(frozen=True, eq=False)
class Ensemble(Generic[Model]):
    settings: Preset
    models: list[Model]
    history: Floats


class OutOfBag:
    """Predicts each row from the bags that lack it, of which there must be some.

    A bag gets a plane of its own, and its member was fitted to what no plane explains, so neither
    has seen the row. Errors are in the units of `scaled`, on which the members were fitted.
    """

    def __init__(self, raw: Rows, scaled: Rows, y_scale: float, bags: Sequence[Flags]) -> None:
        self._rows, self._y_scale = scaled, y_scale
        self._unseen = [~bag for bag in bags]
        self._counts = np.sum(self._unseen, axis=0)
        self._scored = scaled.where(self._counts > 0)
        self._plane_errors = np.zeros(len(raw.y))
        for bag in bags:
            plane = ridge_scaling(raw.bag(bag))
            residuals = plane.y_scale * plane.apply(raw.where(~bag)).y
            self._plane_errors[~bag] -= residuals / y_scale

    def best(self, ensembles: Iterable[Ensemble[Model]]) -> Ensemble[Model]:
        """Takes ever larger ensembles until one is no better; where the rows are clearly curved,
        until two in a row are. A larger one has to win by a standard error, so noise keeps the
        smallest."""
        remaining = iter(ensembles)
        chosen, has_missed = next(remaining), False
        to_beat = self._squared_errors(chosen.models)
        for rival in remaining:
            errors = self._squared_errors(rival.models)
            gain, noise = mean_and_error(
                to_beat - errors, self._scored.weights, self._scored.groups
            )
            if gain > noise:
                chosen, to_beat = rival, errors
            if gain <= 0 and (has_missed or not self._is_curved(to_beat)):
                break
            has_missed = gain <= 0
        return chosen

    def gain(self, models: Sequence[Model]) -> OutOfBagGain:
        plane, model = self._squared_errors([]), self._squared_errors(models)
        return OutOfBagGain(self._rmse(plane), self._rmse(model))

    def _is_curved(self, squared: Floats) -> bool:
        return self._rmse(squared) < _CURVED * self._rmse(self._squared_errors([]))

    def _rmse(self, squared: Floats) -> float:
        return self._y_scale * self._scored.rmse(float(self._scored.weights @ squared))

    def _squared_errors(self, models: Sequence[Model]) -> Floats:
        """With no models, those of the plane alone."""
        errors = self._plane_errors.copy()
        for unseen, model in zip(self._unseen, models, strict=False):
            parts = self._rows.where(unseen).parts(_WIDEST_MEMBER)
            errors[unseen] += np.concatenate([model.predict(part.x) for part in parts])
        scored = self._counts > 0
        squared: Floats = (errors[scored] / self._counts[scored]) ** 2
        return squared
