"""Synthetic rows for the tests of the models."""

import numpy as np

from optim.models.rows import Rows


def curved_rows(count=150, inputs=4, seed=0, noise=0.1):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, inputs))
    y = x[:, 0] + np.abs(x[:, -1]) + noise * rng.normal(size=count)
    return Rows(x, y, rng.uniform(0.2, 2, count), np.arange(count))


def rmse(model, rows):
    return np.sqrt(np.average((model.predict(rows.x) - rows.y) ** 2, weights=rows.weights))
