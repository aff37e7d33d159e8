"""How the model's errors at two places of a site are alike.

The covariance is a sum of terms. Each has a shape (which places it links), a reach (which kinds of
evidence share it) and a size, a standard deviation of ln(value) in `constants.json`.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from optim.arrays import Floats, Integers
from service.site.adaptation import Adaptation
from service.site.points import SPT_KIND, Points

_NEARBY_M, _BOREHOLE_FADE_M, _STRATUM_FADE_M = 150.0, 3.0, 6.0
_CELLS_AT_ONCE = 1 << 16  # stays in the cache


class Pairs:
    """Every place of `a` with every place of `b`. With no `b`, each place with itself."""

    def __init__(self, a: Points, b: Points | None = None) -> None:
        self._a, self._b = a, b

    def sides(self, field: str) -> tuple[Any, Any]:
        left = getattr(self._a, field)
        return (left, left) if self._b is None else (left[:, None], getattr(self._b, field))

    def product(self, field: str) -> Any:
        left = getattr(self._a, field)
        if left.ndim == 1:
            return np.multiply(*self.sides(field))
        return (left**2).sum(axis=1) if self._b is None else left @ getattr(self._b, field).T

    @cached_property
    def stratum(self) -> Any:
        return np.equal(*self.sides("stratum"))

    @cached_property
    def borehole(self) -> Any:
        return np.equal(*self.sides("borehole"))

    @cached_property
    def depth_apart(self) -> Any:
        return np.abs(np.subtract(*self.sides("depth")))

    @cached_property
    def along_stratum(self) -> Any:
        return self.stratum * np.exp(self.depth_apart / -_STRATUM_FADE_M)

    @cached_property
    def nearby(self) -> Any:
        squared = np.subtract(*self.sides("east")) ** 2 + np.subtract(*self.sides("north")) ** 2
        return np.fmax(np.exp(np.sqrt(squared) / -_NEARBY_M), self.borehole)

    def closeness(self, *fields: str) -> Any:
        """It fades over two usual differences."""
        if self._b is None:
            return 1.0
        left, right = (
            np.column_stack([getattr(each, field) for field in fields])
            for each in (self._a, self._b)
        )
        squared = (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * left @ right.T
        return np.exp(squared / -8)


SHAPES: dict[str, Callable[[Pairs], Any]] = {
    "site": lambda pairs: 1.0,
    "stratum": lambda pairs: pairs.stratum,
    "site_trend": lambda pairs: pairs.product("site_depth"),
    "stratum_trend": lambda pairs: pairs.stratum * pairs.product("stratum_depth"),
    "along_stratum": lambda pairs: pairs.along_stratum,
    "nearby": lambda pairs: pairs.nearby,
    "nearby_in_stratum": lambda pairs: pairs.nearby * pairs.along_stratum,
    "borehole": lambda pairs: pairs.borehole * np.exp(pairs.depth_apart / -_BOREHOLE_FADE_M),
    "log_weight": lambda pairs: pairs.product("logged"),
    "spt_weight": lambda pairs: pairs.product("blows"),
    "index_weights": lambda pairs: pairs.product("index"),
    "model_weight": lambda pairs: pairs.product("expected"),
    "stratum_model_weight": lambda pairs: pairs.stratum * pairs.product("expected"),
    "within_weights": lambda pairs: pairs.product("within"),
    "stratum_weights": lambda pairs: pairs.stratum * pairs.product("within"),
    "similar_soil": lambda pairs: pairs.closeness("index", "logged", "blows", "site_depth"),
    "similar_within": lambda pairs: pairs.stratum * pairs.closeness("within"),
}

# Whether two kinds of evidence share a term
REACHES: dict[str, Callable[[Integers, Integers], Any]] = {
    "all": lambda a, b: np.ones(np.broadcast_shapes(a.shape, b.shape)),
    "tests": lambda a, b: (a != SPT_KIND) & (b != SPT_KIND),
    "spts": lambda a, b: (a == SPT_KIND) & (b == SPT_KIND),
    "kind": lambda a, b: (a == b) & (a > SPT_KIND),
}


# The ground's roughness, which a stratum's own tests can show to be more or less than usual. The
# other shapes are broad: they set a level, a trend or a weight.
_ROUGH = frozenset({"along_stratum", "nearby", "nearby_in_stratum", "borehole", "similar_within"})


class Covariance:
    def __init__(self, sizes: Mapping[str, float], kinds: int) -> None:
        """`sizes` is by term, named `shape.reach`."""
        numbers = np.arange(kinds)
        self._tables: dict[str, Floats] = {}  # each shape's variance, for every two kinds
        for term, size in sizes.items():
            shape, reach = term.split(".")
            table = size**2 * REACHES[reach](numbers[:, None], numbers)
            self._tables[shape] = self._tables.get(shape, 0.0) + table

    def parts(self, points: Points) -> tuple[Floats, Floats]:
        """The broad part and the rough part, before any adaptation."""
        broad, rough = np.empty((2, len(points), len(points)))
        for rows in _blocks(len(points), len(points)):
            broad[rows], rough[rows] = self._parts(Pairs(points[rows], points))
        return broad, rough

    def between(self, a: Points, b: Points, adaptation: Adaptation) -> Floats:
        matrix = np.empty((len(a), len(b)))
        for rows in _blocks(len(a), len(b)):
            matrix[rows] = self._adapted(Pairs(a[rows], b), adaptation)
        matrix += adaptation.loadings(a) @ adaptation.loadings(b).T
        return matrix

    def variances(self, points: Points, adaptation: Adaptation) -> Floats:
        surprise: Floats = (adaptation.loadings(points) ** 2).sum(axis=1)
        return self._adapted(Pairs(points), adaptation) + surprise

    def _parts(self, pairs: Pairs) -> tuple[Floats, Floats]:
        left, right = pairs.sides("kind")
        if len(right) and (right == right[0]).all():
            right = right[:1]  # a column of sizes costs less than a matrix of them
        broad, rough = np.zeros((2, *pairs.stratum.shape))
        for shape, table in self._tables.items():
            part = rough if shape in _ROUGH else broad
            part += table[left, right] * SHAPES[shape](pairs)
        spread = pairs.product("spread")
        return broad * spread + unknown_part(pairs), rough * spread

    def _adapted(self, pairs: Pairs, adaptation: Adaptation) -> Floats:
        broad, rough = self._parts(pairs)
        kinds, strata = pairs.sides("kind"), pairs.sides("stratum")
        rough *= np.multiply(*map(adaptation.roughness_at, kinds, strata))
        return broad + rough


def unknown_part(pairs: Pairs) -> Floats:
    """What a stratum's tests share because the whole stratum lacks index tests."""
    part: Floats = pairs.product("unknown") * (
        pairs.stratum & REACHES["tests"](*pairs.sides("kind"))
    )
    return part


def _blocks(rows: int, columns: int) -> list[slice]:
    step = max(_CELLS_AT_ONCE // max(columns, 1), 1)
    return [slice(start, start + step) for start in range(0, rows, step)]
