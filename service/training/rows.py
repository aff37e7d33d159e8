"""Tested samples as arrays, in an order that depends neither on the file's nor on any label."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from optim.arrays import Floats, Integers
from service.model.inputs import input_matrix
from service.soil.phases import PARTICLE_DENSITY
from service.soil.sample import Sample
from service.soil.targets import TARGETS
from service.training.outcome import RowResult


@dataclass(frozen=True, slots=True)
class TrainingRows:
    samples: list[Sample]
    positions: Integers  # of each row among the tested samples as they were given
    matrix: Floats
    measured: Floats
    sites: Integers
    boreholes: Integers  # numbered across sites, since ids repeat between them

    def __len__(self) -> int:
        return len(self.samples)

    def checksum(self) -> str:
        numbers = np.column_stack([self.matrix, self.measured, self.sites, self.boreholes])
        # NaN has many bit patterns, and zero has two.
        plain = np.nan_to_num(numbers, nan=np.inf) + 0.0
        return hashlib.sha256(plain.astype("<f8").tobytes()).hexdigest()

    def copies(self) -> Integers:
        """Equal rows share a number: a test entered twice must not be scored against its copy."""
        tests = np.nan_to_num(np.column_stack([self.matrix, self.measured]), nan=np.inf)
        return np.concatenate(([0], (tests[1:] != tests[:-1]).any(axis=1).cumsum()))

    def named(self, label: str) -> int:
        """How many sites or boreholes have a name."""
        groups = self.sites if label == "site" else self.boreholes
        return len(np.unique(groups[self.has(label)]))

    def has(self, label: str) -> list[bool]:
        return [bool(_label(sample, label)) for sample in self.samples]

    def results(self, fitted: Floats, held_out: Floats, folds: Integers) -> list[RowResult]:
        """In the order given. NaN marks a prediction that was not made; folds count from 0."""
        return [
            RowResult(
                labels=self.samples[row].labels,
                inputs=self.samples[row].values,
                measured=float(self.measured[row]),
                fitted=float(fitted[row]) if np.isfinite(fitted[row]) else None,
                held_out=float(held_out[row]) if np.isfinite(held_out[row]) else None,
                fold=int(folds[row]) + 1 if np.isfinite(held_out[row]) else None,
            )
            for row in np.argsort(self.positions).tolist()
        ]


def training_rows(target: str, tested: Sequence[Sample]) -> TrainingRows:
    matrix = input_matrix(tested, PARTICLE_DENSITY)
    measured = np.array([sample.measured[TARGETS[target].field] for sample in tested])
    order = np.lexsort([*matrix.T, measured])
    samples = [tested[position] for position in order.tolist()]
    sites = [_label(sample, "site") for sample in samples]
    boreholes = [_label(sample, "borehole") for sample in samples]
    return TrainingRows(
        samples,
        order,
        matrix[order],
        measured[order],
        _numbered(sites),
        _numbered(list(zip(sites, boreholes, strict=True))),
    )


def _label(sample: Sample, name: str) -> str:
    """One site typed two ways must not fall on both sides of a split."""
    return " ".join(str(sample.labels.get(name, "")).casefold().split())


def _numbered(keys: Sequence[Hashable]) -> Integers:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)
