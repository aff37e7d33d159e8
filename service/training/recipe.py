"""An algorithm's name, a preset and options → what one estimator is given, and what it costs."""

from dataclasses import dataclass
from typing import Any

from optim.models import presets as estimators
from optim.models.cost import Cost
from optim.models.presets import FAMILIES
from service.training.presets import Preset

_AUTO_ALGORITHMS = ("alo-ann", "lca-anfis")
# What the threads of a fit may hold together, besides the samples themselves
FIT_BYTES = 2e9


@dataclass(frozen=True, slots=True)
class Recipe:
    family: str
    optimizer: str
    preset: Preset
    given: dict[str, Any]  # the estimator's keywords that the user set
    optimizer_options: dict[str, Any]

    @property
    def is_classical(self) -> bool:
        return self.optimizer == FAMILIES[self.family].classical_trainer

    @property
    def settings(self) -> dict[str, Any]:
        """The options of the smallest model that a fit may keep."""
        return self.as_options(self._candidates()[0])

    def as_options(self, settings: estimators.Preset) -> dict[str, Any]:
        size = FAMILIES[self.family].size_option
        names = _option_names(self.family, self.is_classical)
        return {name: getattr(settings, "units" if name == size else name) for name in names}

    def work(self, rows: int, features: int) -> float:
        """About how many multiplications one fit needs. It tries larger sizes only if cheap."""
        return self._cost(rows, features).work(self._candidates()[0])

    def memory(self, rows: int, features: int) -> float:
        """About how many bytes each thread of a fit may hold."""
        cost = self._cost(rows, features)
        return max(map(cost.memory, cost.affordable(self._candidates())))

    def _cost(self, rows: int, features: int) -> Cost:
        return Cost(rows, features, FAMILIES[self.family].is_fuzzy, self.is_classical)

    def _candidates(self) -> list[estimators.Preset]:
        return FAMILIES[self.family].candidates(self.preset.name, self.optimizer, self.given)


def family_of(algorithm: str) -> str:
    return algorithm.rpartition("-")[2]


def make_recipes(algorithm: str, preset: Preset, options: dict[str, Any]) -> list[Recipe]:
    """One, or those that `auto` compares. `options` holds only what the user gave."""
    algorithms = _AUTO_ALGORITHMS if algorithm == "auto" else (algorithm,)
    return [_recipe(each, preset, options) for each in algorithms]


def _recipe(algorithm: str, preset: Preset, options: dict[str, Any]) -> Recipe:
    optimizer, _, name = algorithm.rpartition("-")
    family = FAMILIES[name]
    probability = family.presets[preset.name].success_probability
    league = {"success_probability": probability, "formation": "best"} if optimizer == "lca" else {}
    return Recipe(
        name,
        optimizer or family.classical_trainer,
        preset,
        {key: options[key] for key in _option_names(name, not optimizer) if key in options},
        {key: options.get(key, default) for key, default in league.items()},
    )


def _option_names(family: str, is_classical: bool) -> list[str]:
    search = ["iterations"] if is_classical else ["population", "iterations"]
    return [FAMILIES[family].size_option, "members", "penalty", *search]
