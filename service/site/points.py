"""Places in a site, as the arrays that its Gaussian process reads."""

from dataclasses import dataclass, fields
from typing import Any, Self

from numpy.typing import NDArray

from optim.arrays import Floats, Integers

REFERENCE, SPT_KIND = 0, 1  # further kinds of test are numbered on from these


@dataclass(frozen=True, slots=True)
class Points:
    mean: Floats  # the model's ln(value)
    kind: Integers
    stratum: Integers
    borehole: Integers  # a place in no borehole has a number to itself
    east: Floats  # NaN if unknown
    north: Floats
    depth: Floats
    site_depth: Floats  # ln(1 + depth), about the site's middle
    stratum_depth: Floats  # and about its stratum's
    expected: Floats  # the model's ln(value), about its stratum's middle
    logged: Floats  # consistency, about the site's middle
    blows: Floats  # ln N, likewise
    index: Floats  # (places, features) from the index tests, likewise
    within: Floats  # all those features, about its stratum's middle and over its own scatter
    spread: Floats  # how much more this soil varies than natural mineral soil
    unknown: Floats  # the standard deviation that inputs lacking all over its stratum add
    own: Floats  # the variance that its own lacking inputs add

    def __len__(self) -> int:
        return len(self.mean)

    def __getitem__(self, rows: slice | NDArray[Any]) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))
