"""The peers of the accuracy benchmark, set up as a careful user of each library would.

Inputs are every soil column plus PI and LI: logarithms, but for the grading (as it is) and LI
(asinh). Ridge and the Gaussian process get gaps filled by IterativeImputer, fitted inside each
fold; the trees take gaps as they are. All predict ln(target).
"""

import json
import subprocess
import warnings
from pathlib import Path

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct, Matern, WhiteKernel
from sklearn.impute import IterativeImputer
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.accuracy_data import TWO_INPUTS, RealTable
from benchmarks.harness import peer_python
from optim.arrays import Floats
from service.soil.quantities import GRADING, INPUTS, MOISTURE

TWO_INPUT_RIDGE = "Ridge fitted on depth and moisture"
_CATBOOST = """
import json, sys, time
import numpy as np
from catboost import CatBoostRegressor

job = json.load(sys.stdin)
X, y, folds = (np.array(job[name]) for name in ("X", "y", "folds"))
def fit(rows):
    options = dict(thread_count=1, verbose=False, allow_writing_files=False)
    return CatBoostRegressor(random_seed=job["seed"], **options).fit(X[rows], y[rows])
predicted, started = np.empty(len(y)), time.process_time()
for fold in np.unique(folds):
    predicted[folds == fold] = fit(folds != fold).predict(X[folds == fold])
fit(folds > 0)
json.dump({"predicted": predicted.tolist(), "seconds": time.process_time() - started}, sys.stdout)
"""


def catboost_python() -> Path:
    return peer_python("catboost", "catboost==1.2.10")


def run_catboost(python: Path, table: RealTable, seed: int) -> tuple[Floats, float]:
    """Held-out predictions, and the CPU seconds of five folds and a final fit on one thread."""
    arrays = {"X": _features(table), "y": table.logs, "folds": table.folds}
    job = json.dumps({"seed": seed} | {name: array.tolist() for name, array in arrays.items()})
    run = subprocess.run(
        [python, "-c", _CATBOOST], input=job, stdout=subprocess.PIPE, text=True, check=True
    )
    result = json.loads(run.stdout)
    return np.array(result["predicted"]), result["seconds"]


def run_peers(python: Path, table: RealTable, seed: int) -> dict[str, Floats]:
    """Each peer's held-out ln(target). Those that draw no random numbers run for seed 0 alone."""
    X, split = _features(table), PredefinedSplit(table.folds)
    ridge = RidgeCV(np.logspace(-2, 3, 20))
    kernel = ConstantKernel() * Matern(nu=1.5) + ConstantKernel() * DotProduct() + WhiteKernel()
    process = GaussianProcessRegressor(kernel, normalize_y=True)
    forest = RandomForestRegressor(300, min_samples_leaf=5, max_features=0.4, random_state=seed)
    filling = (IterativeImputer(random_state=0), StandardScaler())
    two_inputs = np.log(np.column_stack([table.column(name) for name in TWO_INPUTS]))
    fixed = {
        "Training mean": (DummyRegressor(), X),
        "Ridge": (make_pipeline(*filling, ridge), X),
        "Gaussian process": (make_pipeline(*filling, process), X),
        TWO_INPUT_RIDGE: (make_pipeline(StandardScaler(), ridge), two_inputs),
    }
    peers = (fixed if seed == 0 else {}) | {"Random forest": (forest, X)}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        predictions = {
            name: cross_val_predict(model, inputs, table.logs, cv=split)
            for name, (model, inputs) in peers.items()
        }
    return predictions | {"CatBoost": run_catboost(python, table, seed)[0]}


def _features(table: RealTable) -> Floats:
    columns = {name: table.column(name) for name in INPUTS}
    plastic = columns["plastic_limit_pct"]
    columns["plasticity_index_pct"] = index = columns["liquid_limit_pct"] - plastic
    del columns["liquidity_index"]
    scaled = [column if name in GRADING else np.log(column) for name, column in columns.items()]
    scaled.append(np.arcsinh((columns[MOISTURE] - plastic) / index))
    return np.column_stack([column for column in scaled if np.isfinite(column).any()])
