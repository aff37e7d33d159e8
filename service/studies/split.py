"""Training, validation and test rows.

The test rows are the same in every repeat. Were they drawn again, one repeat's test rows would be
another's validation rows, and would help to choose the winner that they score.
"""

from typing import NamedTuple

import numpy as np

from optim.arrays import Integers
from service.studies.results import Grouping
from service.training.rows import TrainingRows

_HELD_OUT = 0.2
# Groups are too few or too uneven when a part falls below its share.
_LEAST_HELD_OUT, _LEAST_TRAINING = 0.05, 0.3


class Split(NamedTuple):
    training: Integers
    validation: Integers
    test: Integers


def groups_of(table: TrainingRows, grouping: Grouping) -> Integers:
    if grouping == "row":
        return table.copies()
    return table.sites if grouping == "site" else table.boreholes


def split_rows(groups: Integers, seed: int, repeat: int) -> Split:
    rest, test = _hold_out(np.arange(len(groups)), groups, np.random.default_rng([seed, 0]))
    training, validation = _hold_out(rest, groups, np.random.default_rng([seed, 1, repeat]))
    return Split(training, validation, test)


def choose_grouping(table: TrainingRows, preset: str, seed: int, repeats: int) -> Grouping | None:
    """The widest that fills all three parts in every repeat. The papers split by row."""
    groupings: tuple[Grouping, ...] = ("row",) if preset == "paper" else ("site", "borehole", "row")
    for grouping in groupings:
        groups = groups_of(table, grouping)
        if all(_is_usable(split_rows(groups, seed, repeat), table) for repeat in range(repeats)):
            return grouping
    return None


def _hold_out(
    rows: Integers, groups: Integers, rng: np.random.Generator
) -> tuple[Integers, Integers]:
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


def _is_usable(split: Split, table: TrainingRows) -> bool:
    training, validation, test = map(len, split)
    enough_held_out = min(validation, test) >= max(2, _LEAST_HELD_OUT * len(table))
    enough_training = training >= _LEAST_TRAINING * len(table)
    return enough_held_out and enough_training and bool(np.ptp(table.measured[split.training]))
