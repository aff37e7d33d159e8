"""From raw rows to those a model trains on, and from its weights back to raw units."""

from dataclasses import dataclass, replace

import numpy as np

from optim.arrays import Flags, Floats
from optim.models.fuzzy import FuzzySystem
from optim.models.linear import ridge_slopes
from optim.models.network import Network
from optim.models.rows import Rows


@dataclass(frozen=True, eq=False)
class Scaling:
    """With z = (x - x_centre) / x_scale: y = y_centre + trend · z + y_scale × model(z)."""

    x_centre: Floats
    x_scale: Floats
    y_centre: float
    y_scale: float
    trend: Floats

    def apply(self, rows: Rows) -> Rows:
        z = (rows.x - self.x_centre) / self.x_scale
        return replace(rows, x=z, y=(rows.y - self.y_centre - z @ self.trend) / self.y_scale)

    def raw_network(self, network: Network) -> Network:
        hidden = network.hidden_weights / self.x_scale
        linear = (self.y_scale * network.linear_weights + self.trend) / self.x_scale
        return Network(
            hidden,
            network.hidden_bias - hidden @ self.x_centre,
            self.y_scale * network.output_weights,
            float(self.y_centre + self.y_scale * network.output_bias - linear @ self.x_centre),
            linear,
        )

    def raw_system(self, system: FuzzySystem) -> FuzzySystem:
        slopes = (self.y_scale * system.slopes + self.trend) / self.x_scale
        return FuzzySystem(
            self.x_centre + system.centres * self.x_scale,
            system.widths * self.x_scale,
            slopes,
            self.y_centre + self.y_scale * system.intercepts - slopes @ self.x_centre,
        )


def no_scaling(rows: Rows) -> Scaling:
    zeros = np.zeros(rows.x.shape[1])
    return Scaling(zeros, zeros + 1, 0.0, 1.0, zeros)


def min_max_scaling(rows: Rows) -> Scaling:
    """Every column to [-1, 1]."""
    table = np.column_stack((rows.x, rows.y))
    low, high = table.min(axis=0), table.max(axis=0)
    return _column_scaling((low + high) / 2, (high - low) / 2)


def ridge_scaling(rows: Rows) -> Scaling:
    """Standardised inputs, and as target the standardised residual of a ridge plane."""
    table = np.column_stack((rows.x, rows.y))
    centre = np.average(table, axis=0, weights=rows.weights)
    variance = np.average((table - centre) ** 2, axis=0, weights=rows.weights)
    scaling = _column_scaling(centre, np.sqrt(variance))
    scaling = replace(scaling, trend=scaling.y_scale * ridge_slopes(scaling.apply(rows)))
    left = rows.rmse(float(rows.weights @ scaling.apply(rows).y ** 2))
    return replace(scaling, y_scale=scaling.y_scale * max(left, 1e-6))


def is_constant(centre: Floats, spread: Floats) -> Flags:
    """Whether a column's spread is no more than rounding."""
    return spread <= 1e-12 * np.abs(centre)


def _column_scaling(centre: Floats, spread: Floats) -> Scaling:
    scale = np.where(is_constant(centre, spread), np.maximum(np.abs(centre), 1), spread)
    trend = np.zeros(len(centre) - 1)
    return Scaling(centre[:-1], scale[:-1], float(centre[-1]), float(scale[-1]), trend)
