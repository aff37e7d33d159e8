"""The values that an estimator takes for whatever its caller leaves as None."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    units: int  # hidden neurons, or rules
    population: int
    iterations: int
    members: int  # more than one are bagged and averaged
    penalty: float  # on the squared weights, against the summed squared error of the scaled target
    epochs: int  # stands for `iterations` under the classical trainer
    success_probability: float = 0.99  # LCA's; a short run needs moves of several coordinates


ANN_PRESETS = {
    "paper": Preset(units=5, population=400, iterations=1000, members=1, penalty=0.0, epochs=1000),
    "robust": Preset(units=4, population=48, iterations=100, members=8, penalty=10.0, epochs=40),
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
    ),
}
