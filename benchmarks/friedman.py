"""Does a default model follow a smooth, curved function?  python -m benchmarks.friedman [SEEDS]

Friedman's first function, which is synthetic: ten uniform inputs of which five matter, 500 rows,
noise of 1. Every model has its defaults, and is scored by RMSE on 2,000 new noisy rows, so 1 is the
least possible. A training job is given the inputs as `extra_inputs` and the target as a strength.
It fits the logarithm, so for all models the rare target below 0.5 is raised to that.
"""

import sys

import numpy as np
from sklearn.datasets import make_friedman1
from sklearn.ensemble import GradientBoostingRegressor, HistGradientBoostingRegressor
from sklearn.linear_model import RidgeCV
from sklearn.metrics import root_mean_squared_error

from benchmarks.harness import print_table
from optim import AnfisRegressor, AnnRegressor
from service.model.evaluator import Evaluator
from service.progress import ignore_progress
from service.soil.checking import check_samples
from service.training.spec import TrainingSpec
from service.training.train import train_model


class TrainingJob:
    def __init__(self, algorithm, seed):
        self.spec = TrainingSpec(target="shear-strength", algorithm=algorithm, seed=seed)

    def fit(self, x, y):
        tests = [{"shear_strength_kpa": value} for value in y.tolist()]
        trained = train_model(self.spec, samples(x, tests), ignore_progress)
        self.evaluator = Evaluator(trained.document.equation)
        return self

    def predict(self, x):
        return self.evaluator.sample_values(samples(x, [{"moisture_content_pct": 25}] * len(x)))


def samples(x, records):
    own = ({f"x{j}": value for j, value in enumerate(row, 1)} for row in x.tolist())
    return check_samples(r | {"extra_inputs": e} for r, e in zip(records, own, strict=True))


MODELS = {
    "Ridge": lambda seed: RidgeCV(),
    "Gradient boosting": lambda seed: GradientBoostingRegressor(random_state=seed),
    "Histogram gradient boosting": lambda seed: HistGradientBoostingRegressor(random_state=seed),
    "`AnnRegressor`": lambda seed: AnnRegressor(random_state=seed),
    "`AnfisRegressor`": lambda seed: AnfisRegressor(random_state=seed),
    "A training job, `alo-ann`": lambda seed: TrainingJob("alo-ann", seed),
    "A training job, `lca-anfis`": lambda seed: TrainingJob("lca-anfis", seed),
}


def rows(count, seed):
    x, y = make_friedman1(count, noise=1, random_state=seed)
    return x, np.maximum(y, 0.5)


def line(name, seeds):
    errors = []
    for seed in range(seeds):
        x, y = rows(2000, 1000 + seed)
        model = MODELS[name](seed).fit(*rows(500, seed))
        errors.append(root_mean_squared_error(y, model.predict(x)))
    return name, f"{np.mean(errors):.2f}", " ".join(f"{error:.2f}" for error in errors)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 3
    print_table(["Model", "Mean RMSE", "By seed"], (line(name, count) for name in MODELS))
