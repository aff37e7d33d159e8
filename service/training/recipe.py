"""An algorithm's name, a preset and options → the settings of one estimator."""

from dataclasses import dataclass
from typing import Any

from optim.models.presets import ANFIS_PRESETS, ANN_PRESETS
from service.training.presets import Preset

# Each family's presets, its classical trainer, and the option that sets its size
_FAMILIES = {"ann": (ANN_PRESETS, "lm", "hidden"), "anfis": (ANFIS_PRESETS, "hybrid", "rules")}
AUTO_ALGORITHMS = ("alo-ann", "lca-anfis")


@dataclass(frozen=True, slots=True)
class Recipe:
    family: str
    optimizer: str
    preset: Preset
    settings: dict[str, Any]  # the estimator's keywords, with the preset's values filled in
    optimizer_options: dict[str, Any]

    @property
    def is_classical(self) -> bool:
        return self.optimizer == _FAMILIES[self.family][1]

    def work(self, rows: int, features: int) -> float:
        """About how many multiplications one fit takes."""
        settings = self.settings
        units = settings[_FAMILIES[self.family][2]]
        weights = units * (features + 1)
        # Compared with a kernel's, an optimizer's own steps cost about this many rows.
        a_pass = (rows + 200) * weights
        if self.preset.penalised and not self.is_classical:
            # Each candidate's linear weights are solved by least squares.
            solved = weights if self.family == "anfis" else units
            a_pass += rows * solved**2 / 4 + solved**3
        passes = weights if self.is_classical else settings["population"]
        return float(a_pass * passes * settings["iterations"] * settings["members"])


def make_recipe(algorithm: str, preset: Preset, options: dict[str, Any]) -> Recipe:
    """`options` holds only what the user gave."""
    optimizer, _, family = algorithm.rpartition("-")
    presets, classical, size = _FAMILIES[family]
    values = presets[preset.name]
    defaults: dict[str, Any] = {size: values.units, "members": values.members}
    defaults["penalty"] = values.penalty
    if optimizer:
        defaults |= {"population": values.population, "iterations": values.iterations}
    else:
        defaults["iterations"] = values.epochs
    league = {"success_probability": values.success_probability, "formation": "best"}
    tuning = league if optimizer == "lca" else {}
    return Recipe(
        family,
        optimizer or classical,
        preset,
        {name: options.get(name, default) for name, default in defaults.items()},
        {name: options.get(name, default) for name, default in tuning.items()},
    )
