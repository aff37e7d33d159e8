"""How a site's own results may change the usual covariance. `Process` learns by how much."""

from dataclasses import dataclass

import numpy as np

from optim.arrays import Floats, Integers
from service.site.points import SPT_KIND, Points


@dataclass(frozen=True, slots=True)
class Adaptation:
    """How a site has shown itself to be unusual."""

    surprises: Floats  # further variance in each of `directions`, where the tests call for it
    roughness: Floats  # by stratum, as a multiple of the usual standard deviation

    def loadings(self, points: Points) -> Floats:
        found = self.surprises > 0
        return directions(points, len(self.roughness))[:, found] * np.sqrt(self.surprises[found])

    def roughness_at(self, kind: Integers, stratum: Integers) -> Floats:
        return np.where(kind == SPT_KIND, 1.0, self.roughness[stratum])


def directions(points: Points, strata: int) -> Floats:
    """The ways in which a site may overrule the model by far more than sites usually do. First the
    levels, of the site and of each stratum; then each stratum's trend, and the weights of the log,
    of N, of the model itself, and of each feature within the strata."""
    members = points.stratum[:, None] == np.arange(strata)
    trends = members * points.stratum_depth[:, None]
    weights = points.logged, points.blows, points.expected, points.within
    columns = np.column_stack([np.ones(len(points)), members, trends, *weights])
    columns[points.kind == SPT_KIND] = 0
    return np.hstack([columns, trends])  # SPTs too can overrule a trend
