"""How the model's errors at two places of a site are alike.

The covariance is a sum of terms. Each has a shape (which places it links), a reach (which kinds of
evidence share it) and a size, a standard deviation of ln(value) in `constants.json`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from optim.arrays import Floats, Integers

REFERENCE, SPT_KIND = 0, 1  # further kinds of test are numbered on from these
NEARBY_M, BOREHOLE_FADE_M, STRATUM_FADE_M = 150.0, 3.0, 6.0
_CELLS_AT_ONCE = 1 << 16  # stays in the cache


@dataclass(frozen=True, slots=True)
class Points:
    """Places as arrays."""

    mean: Floats  # the model's ln(value)
    kind: Integers
    stratum: Integers
    borehole: Integers  # a place in no borehole has a number to itself
    east: Floats  # NaN if unknown
    north: Floats
    depth: Floats
    site_depth: Floats  # ln(1 + depth), about the site's middle
    stratum_depth: Floats  # and about its stratum's
    logged: Floats  # consistency, about the site's middle
    blows: Floats  # ln N, likewise
    index: Floats  # (places, features) from the index tests, likewise
    within: Floats  # all those features, about its stratum's middle
    spread: Floats  # how much more this soil varies than natural mineral soil
    unknown: Floats  # the standard deviation that inputs lacking all over its stratum add
    own: Floats  # the variance that its own lacking inputs add

    def __len__(self) -> int:
        return len(self.mean)

    def __getitem__(self, rows: slice | NDArray[Any]) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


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
        return self.stratum * np.exp(self.depth_apart / -STRATUM_FADE_M)

    @cached_property
    def nearby(self) -> Any:
        squared = np.subtract(*self.sides("east")) ** 2 + np.subtract(*self.sides("north")) ** 2
        return np.fmax(np.exp(np.sqrt(squared) / -NEARBY_M), self.borehole)

    @cached_property
    def alike(self) -> Any:
        if self._b is None:
            return 1.0
        left, right = (
            np.column_stack([each.index, each.logged, each.blows, each.site_depth])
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
    "borehole": lambda pairs: pairs.borehole * np.exp(pairs.depth_apart / -BOREHOLE_FADE_M),
    "log_weight": lambda pairs: pairs.product("logged"),
    "spt_weight": lambda pairs: pairs.product("blows"),
    "index_weights": lambda pairs: pairs.product("index"),
    "stratum_weights": lambda pairs: pairs.stratum * pairs.product("within"),
    "similar_soil": lambda pairs: pairs.alike,
}

# Whether two kinds of evidence share a term
REACHES: dict[str, Callable[[Integers, Integers], Any]] = {
    "all": lambda a, b: np.ones(np.broadcast_shapes(a.shape, b.shape)),
    "tests": lambda a, b: (a != SPT_KIND) & (b != SPT_KIND),
    "spts": lambda a, b: (a == SPT_KIND) & (b == SPT_KIND),
    "kind": lambda a, b: (a == b) & (a > SPT_KIND),
}


@dataclass(frozen=True, slots=True)
class Surprise:
    """Variances that are added where the tests are further from the model than sites usually are."""

    site: float
    strata: Floats  # by number


def covariance(
    sizes: Mapping[str, float], a: Points, b: Points, surprise: Surprise | None = None
) -> Floats:
    """`sizes` is by term, named `shape.reach`."""
    tables = _tables(sizes, max(a.kind.max(initial=0), b.kind.max(initial=0)))
    matrix = np.empty((len(a), len(b)))
    step = max(_CELLS_AT_ONCE // max(len(b), 1), 1)
    for start in range(0, len(a), step):
        rows = slice(start, start + step)
        matrix[rows] = _sum(tables, Pairs(a[rows], b), surprise)
    return matrix


def variance(sizes: Mapping[str, float], points: Points, surprise: Surprise | None) -> Floats:
    return _sum(_tables(sizes, points.kind.max(initial=0)), Pairs(points), surprise)


def term_matrix(term: str, points: Points) -> Floats:
    """One term at unit size, for fitting the sizes."""
    pairs, (shape, reach) = Pairs(points, points), term.split(".")
    matrix: Floats = SHAPES[shape](pairs) * REACHES[reach](*pairs.sides("kind"))
    return matrix * pairs.product("spread")  # type: ignore[no-any-return]


def _tables(sizes: Mapping[str, float], last_kind: int) -> dict[str, Floats]:
    """Each shape's variance for every two kinds."""
    kinds = np.arange(last_kind + 1)
    tables: dict[str, Floats] = {}
    for term, size in sizes.items():
        shape, reach = term.split(".")
        tables[shape] = tables.get(shape, 0.0) + size**2 * REACHES[reach](kinds[:, None], kinds)
    return tables


def _sum(tables: dict[str, Floats], pairs: Pairs, surprise: Surprise | None) -> Floats:
    left, right = pairs.sides("kind")
    if not right.any():
        right = right[:1]  # a column of sizes costs less than a matrix of them
    total = np.zeros(pairs.stratum.shape)
    for shape, table in tables.items():
        total += table[left, right] * SHAPES[shape](pairs)
    total *= pairs.product("spread")
    shared = pairs.product("unknown")
    if surprise:
        shared += surprise.strata[pairs.sides("stratum")[0]]
    shared = shared * pairs.stratum + (surprise.site if surprise else 0.0)
    total += REACHES["tests"](left, right) * shared
    return total
