"""The ridge plane, by which the parts of a model around its network are fitted."""

from optim.arrays import Floats
from optim.models.rows import Rows
from optim.models.scaling import ridge_scaling


def plane_values(rows: Rows, at: Floats) -> Floats:
    ridge = ridge_scaling(rows)
    values: Floats = ridge.y_centre + (at - ridge.x_centre) / ridge.x_scale @ ridge.trend
    return values
