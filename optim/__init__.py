"""Optimizers and the models they train: arrays in, arrays out.

The exports load on first use, so that serving a model imports neither numba nor scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from optim.models.anfis import AnfisRegressor
    from optim.models.ann import AnnRegressor
    from optim.search.minimize import minimize

__all__ = ["AnfisRegressor", "AnnRegressor", "minimize"]

_MODULES = {
    "AnfisRegressor": "optim.models.anfis",
    "AnnRegressor": "optim.models.ann",
    "minimize": "optim.search.minimize",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
