"""A ridge plane's values. It stands in for the model while the offsets of other kinds of test, the
law of load steps and the cap on soft clay are fitted."""

from optim.arrays import Floats
from optim.models.rows import Rows
from optim.models.scaling import ridge_scaling


def plane_values(rows: Rows, at: Floats) -> Floats:
    ridge = ridge_scaling(rows)
    values: Floats = ridge.y_centre + (at - ridge.x_centre) / ridge.x_scale @ ridge.trend
    return values
