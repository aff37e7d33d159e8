"""Which rows are held out together, and what that lets the figures claim."""

from dataclasses import dataclass

import numpy as np

from optim.arrays import Integers
from optim.validation.splits import group_folds
from service.model.history import SplitKind, Validation
from service.training.rows import TrainingRows
from service.training.spec import FOLDS

_FEWEST_LEFT_TO_FIT = 10
_MEANINGS: dict[SplitKind, str] = {
    "site": "Whole sites were held out, so the figures hold for a new site of similar soils.",
    "borehole": (
        "Whole boreholes were held out, for want of sites. The figures hold for a new borehole in "
        "the same ground; at another site expect larger errors."
    ),
    "row": (
        "Single tests were held out, for want of sites and boreholes. The figures hold for more "
        "samples from the same boreholes; elsewhere expect larger errors."
    ),
    "random-80-20": (
        "A random fifth of the tests was held out, as in the papers. The figures hold for more "
        "samples from the same boreholes; at another site expect larger errors."
    ),
}


@dataclass(frozen=True, slots=True)
class Holdout:
    kind: SplitKind
    groups: Integers
    folds: Integers

    def describe(self) -> Validation:
        return Validation(
            split=self.kind,
            folds=1 if self.kind == "random-80-20" else int(self.folds.max()) + 1,
            groups=int(self.groups.max()) + 1,
            meaning=_MEANINGS[self.kind],
        )


def plan_holdout(table: TrainingRows, preset: str, seed: int) -> Holdout:
    rng = np.random.default_rng(seed)
    if preset == "paper":
        # Fold 0 is the smallest, which gives the papers' 63 of 315 and 99 of 496.
        folds = FOLDS - 1 - rng.permutation(len(table)) % FOLDS
        return Holdout("random-80-20", np.arange(len(table)), folds)
    kind, groups = _widest_groups(table)
    return Holdout(kind, groups, group_folds(groups, FOLDS, rng))


def _widest_groups(table: TrainingRows) -> tuple[SplitKind, Integers]:
    """Rows without a label stay together, since they may all come from one place."""
    if np.mean(table.has("site")) >= 0.5 and table.named("site") > 1 and _can_split(table.sites):
        return "site", table.sites
    if np.mean(table.has("borehole")) >= 0.5 and _can_split(table.boreholes):
        return "borehole", table.boreholes
    copies = table.copies()
    return "row", copies if _can_split(copies) else np.arange(len(table))


def _can_split(groups: Integers) -> bool:
    left = len(groups) - np.bincount(groups).max()
    return bool(left >= max(_FEWEST_LEFT_TO_FIT, 0.05 * len(groups)))
