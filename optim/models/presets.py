"""The values that an estimator takes for whatever its caller leaves as None."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any


@dataclass(frozen=True)
class Size:
    """How large a model is, how freely it may bend, and how long it is searched for."""

    units: int
    penalty: float
    population: int
    iterations: int


@dataclass(frozen=True)
class Preset:
    units: int  # hidden neurons, or rules
    population: int
    iterations: int
    members: int  # more than one are bagged and averaged
    penalty: float  # on the squared weights, against the summed squared error of the scaled target
    epochs: int  # stands for `iterations` under the classical trainer
    success_probability: float = 0.99  # LCA's; a short run needs moves of several coordinates
    penalised: bool = False  # whether the members are shrunk toward a ridge plane
    larger: tuple[Size, ...] = ()  # tried in turn, for as long as held-out rows gain by it

    def candidates(self, given: Mapping[str, Any], is_classical: bool) -> list["Preset"]:
        """The settings to try, smallest first. Whoever gives any part of a size gets just one."""
        is_sized = any(field.name in given for field in fields(Size))
        sizes = [{}] if is_sized else [{}, *map(asdict, self.larger)]
        epochs = {"iterations": self.epochs} if is_classical else {}
        return [replace(self, **{**size, **epochs, **given}) for size in sizes]


ANN_PRESETS = {
    "paper": Preset(units=5, population=400, iterations=1000, members=1, penalty=0.0, epochs=1000),
    "robust": Preset(
        units=4,
        population=48,
        iterations=100,
        members=8,
        penalty=10.0,
        epochs=40,
        penalised=True,
        larger=(
            Size(units=4, penalty=1.5, population=24, iterations=100),
            Size(units=12, penalty=0.3, population=24, iterations=300),
            Size(units=20, penalty=0.1, population=24, iterations=500),
        ),
    ),
}
ANFIS_PRESETS = {
    "paper": Preset(units=10, population=200, iterations=1000, members=1, penalty=0.0, epochs=10),
    "robust": Preset(
        units=2,
        population=16,
        iterations=70,
        members=8,
        penalty=30.0,
        epochs=10,
        success_probability=0.3,
        penalised=True,
        larger=(
            Size(units=2, penalty=3.0, population=8, iterations=100),
            Size(units=4, penalty=1.0, population=8, iterations=400),
            Size(units=6, penalty=0.2, population=8, iterations=700),
        ),
    ),
}


@dataclass(frozen=True)
class Family:
    """A kind of model, as far as it can be known without importing its estimator."""

    presets: Mapping[str, Preset]
    classical_trainer: str
    size_option: str  # the estimator's name for `units`
    is_fuzzy: bool

    def candidates(self, preset: str, optimizer: str, given: Mapping[str, Any]) -> list[Preset]:
        """`given` holds keywords of the estimator."""
        own = {"units" if name == self.size_option else name: given[name] for name in given}
        return self.presets[preset].candidates(own, optimizer == self.classical_trainer)


FAMILIES = {
    "ann": Family(ANN_PRESETS, "lm", "hidden", is_fuzzy=False),
    "anfis": Family(ANFIS_PRESETS, "hybrid", "rules", is_fuzzy=True),
}
