"""Predictions against measurements."""

import numpy as np

from optim.arrays import Floats
from service.model.history import Scores

_WILDEST = 1e9  # an unpenalised fit can give anything; its scores must still be numbers


def score(predicted: Floats, measured: Floats) -> Scores:
    predicted = np.clip(np.nan_to_num(predicted, nan=_WILDEST), -_WILDEST, _WILDEST)
    errors = predicted - measured
    squared = float(np.mean(errors**2))
    positive = predicted > 0
    logs = np.log(predicted[positive]) - np.log(measured[positive])
    return Scores(
        rows=len(measured),
        rmse=squared**0.5,
        mae=float(np.mean(np.abs(errors))),
        r2=1 - squared / float(np.var(measured)) if np.ptp(measured) > 1e-5 else None,
        rmse_ln=float(np.sqrt(np.mean(logs**2))) if len(logs) else None,
        non_positive=int((~positive).sum()),
    )
