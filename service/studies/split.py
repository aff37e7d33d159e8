"""Training, validation and test rows.

The test rows are the same in every repeat. Were they drawn again, one repeat's test rows would be
another's validation rows, and would help to choose the winner that they score.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from service.soil.sample import Sample
from service.studies.results import Grouping

Rows = NDArray[np.intp]

_HELD_OUT = 0.2
# Groups are too few or too uneven when a part falls below its share.
_LEAST_HELD_OUT, _LEAST_TRAINING = 0.05, 0.3


class Split(NamedTuple):
    training: Rows
    validation: Rows
    test: Rows


def group_numbers(samples: Sequence[Sample], grouping: Grouping) -> Rows:
    numbers: dict[Hashable, int] = {}
    keys = (_group_key(sample, row, grouping) for row, sample in enumerate(samples))
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


def split_rows(groups: Rows, seed: int, repeat: int) -> Split:
    rest, test = _hold_out(np.arange(len(groups)), groups, np.random.default_rng([seed, 0]))
    training, validation = _hold_out(rest, groups, np.random.default_rng([seed, 1, repeat]))
    return Split(training, validation, test)


def widest_grouping(samples: Sequence[Sample], seed: int, repeats: int) -> Grouping:
    """Sites, unless too few or too uneven to fill three parts; then boreholes; then rows."""
    for grouping in ("site", "borehole"):
        if any(grouping in sample.labels for sample in samples):
            groups = group_numbers(samples, grouping)
            if all(_is_balanced(split_rows(groups, seed, repeat)) for repeat in range(repeats)):
                return grouping
    return "row"


def _group_key(sample: Sample, row: int, grouping: Grouping) -> Hashable:
    site, borehole = sample.labels.get("site"), sample.labels.get("borehole")
    if grouping == "site" and site is not None:
        return str(site)
    if grouping != "row" and borehole is not None:
        return (str(site), str(borehole))
    return row


def _hold_out(rows: Rows, groups: Rows, rng: np.random.Generator) -> tuple[Rows, Rows]:
    """(kept, held out): random whole groups, until they are nearest a fifth of the rows."""
    if not len(rows):
        return rows, rows
    names, sizes = np.unique(groups[rows], return_counts=True)
    wanted = _HELD_OUT * len(rows)
    order = rng.permutation(len(names))
    # A group far above a fifth is taken only for want of any other.
    order = order[np.maximum(sizes[order], 1.5 * wanted).argsort(kind="stable")]
    count = np.abs(sizes[order].cumsum() - wanted).argmin() + 1
    held = np.isin(groups[rows], names[order[:count]])
    return rows[~held], rows[held]


def _is_balanced(split: Split) -> bool:
    training, validation, test = map(len, split)
    rows = training + validation + test
    enough_held_out = min(validation, test) >= max(2, _LEAST_HELD_OUT * rows)
    return enough_held_out and training >= _LEAST_TRAINING * rows
