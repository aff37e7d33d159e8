"""Tested samples as arrays, in an order that depends neither on the file's nor on any label."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from optim.arrays import Floats, Integers
from service.errors import refusal
from service.model.inputs import EXTRA, columns_of, extra_inputs, input_matrix
from service.soil.details import MOST_EXTRA_INPUTS
from service.soil.phases import PARTICLE_DENSITY
from service.soil.quantities import GRADING, INPUTS, MOISTURE
from service.soil.sample import Sample
from service.soil.targets import TARGETS
from service.training.features import usable_inputs
from service.training.outcome import RowResult

# A checksum covers these even where they are empty, and any other input only where it has a value.
_FIRST_INPUTS = (
    *("depth_m", *GRADING, MOISTURE, "wet_density_g_cm3", "dry_density_g_cm3", "void_ratio"),
    *("liquid_limit_pct", "plastic_limit_pct", "plasticity_index_pct", "liquidity_index"),
)


@dataclass(frozen=True, slots=True)
class TrainingRows:
    samples: list[Sample]
    positions: Integers  # of each row among the tested samples as they were given
    extras: list[str]  # the user's own inputs, whose columns come last
    matrix: Floats
    measured: Floats
    sites: Integers
    boreholes: Integers  # numbered across sites, since ids repeat between them

    def __len__(self) -> int:
        return len(self.samples)

    def columns(self, names: Sequence[str]) -> Floats:
        return self.matrix[:, columns_of(names, self.extras)]

    def usable_inputs(self, wanted: Sequence[str]) -> list[str]:
        return usable_inputs(self.matrix, wanted, self.extras)

    def checksum(self) -> str:
        later = sorted({*INPUTS, *self.extras} - {*_FIRST_INPUTS})
        given = [name for name in later if np.isfinite(self.columns([name])).any()]
        inputs = self.columns([*_FIRST_INPUTS, *given])
        numbers = np.column_stack([inputs, self.measured, self.sites, self.boreholes])
        # NaN has many bit patterns, and zero has two.
        plain = np.nan_to_num(numbers, nan=np.inf) + 0.0
        return hashlib.sha256(plain.astype("<f8").tobytes() + "".join(given).encode()).hexdigest()

    def copies(self) -> Integers:
        """Equal rows share a number: a test entered twice must not be scored against its copy."""
        tests = np.nan_to_num(np.column_stack([self.matrix, self.measured]), nan=np.inf)
        return np.concatenate(([0], (tests[1:] != tests[:-1]).any(axis=1).cumsum()))

    def named(self, label: str) -> int:
        """How many sites or boreholes have a name."""
        groups = self.sites if label == "site" else self.boreholes
        return len(np.unique(groups[self.has(label)]))

    def has(self, label: str) -> list[bool]:
        return [bool(sample.label(label)) for sample in self.samples]

    def results(self, fitted: Floats, held_out: Floats, folds: Integers) -> list[RowResult]:
        """In the order given. NaN marks a prediction that was not made; folds count from 0."""
        return [
            RowResult(
                labels=self.samples[row].labels,
                inputs=stated_inputs(self.samples[row]),
                measured=float(self.measured[row]),
                fitted=float(fitted[row]) if np.isfinite(fitted[row]) else None,
                held_out=float(held_out[row]) if np.isfinite(held_out[row]) else None,
                fold=int(folds[row]) + 1 if np.isfinite(held_out[row]) else None,
            )
            for row in np.argsort(self.positions).tolist()
        ]


def training_rows(target: str, tested: Sequence[Sample]) -> TrainingRows:
    extras = extra_inputs(tested)
    if len(extras) > MOST_EXTRA_INPUTS:
        message = f"The samples name {len(extras)} inputs of your own; {MOST_EXTRA_INPUTS} may be."
        raise refusal("too_many_inputs", "extra_inputs", message)
    matrix = input_matrix(tested, PARTICLE_DENSITY, extras)
    measured = np.array([sample.measured[TARGETS[target].field] for sample in tested])
    order = np.lexsort([*matrix.T, measured])
    samples = [tested[position] for position in order.tolist()]
    sites = [sample.label("site") for sample in samples]
    boreholes = [sample.label("borehole") for sample in samples]
    return TrainingRows(
        samples,
        order,
        extras,
        matrix[order],
        measured[order],
        numbered(sites),
        numbered(list(zip(sites, boreholes, strict=True))),
    )


def evenly(count: int, most: int) -> list[int]:
    """Up to `most` evenly spaced places among `count`, with both ends."""
    places: list[int] = np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()
    return places


def stated_inputs(sample: Sample) -> dict[str, float]:
    """With the user's own, under the names that a model gives them."""
    own = sample.details.get("extra_inputs")
    return sample.values | {EXTRA + n: v for n, v in own.items()} if own else sample.values


def numbered(keys: Sequence[Hashable]) -> Integers:
    """Equal keys share a number, in the order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)
