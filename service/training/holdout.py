"""Which rows are held out together, and what that lets the figures claim."""

from dataclasses import dataclass

import numpy as np

from optim.arrays import Integers
from optim.validation.splits import group_folds
from service.model.history import SplitKind, Validation
from service.training.presets import Preset
from service.training.rows import TrainingRows

FOLDS = 5
# Fewer sites than this cannot show how far sites differ. One of a few tests counts in part.
ENOUGH_SITES = 8
_TESTS_OF_A_SITE = 3
_FEWEST_LEFT_TO_FIT = 10
_FEW_SITES = (
    "Whole sites were held out, but so few say little about others. The figures are for these "
    "sites; elsewhere expect larger errors."
)
_WIDENED = (
    "For a sample from another site, the interval allows for the usual scatter between sites."
)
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
    "column": (
        "The tests that your own split marks were held out. The figures hold for samples that "
        "differ from the training tests as those do."
    ),
}


@dataclass(frozen=True, slots=True)
class Holdout:
    kind: SplitKind
    groups: Integers
    folds: Integers
    kept_fold: int | None  # the one that is scored, if the model is fitted on the others alone
    sites: float  # how many the named ones are worth

    def describe(self) -> Validation:
        is_few = self.sites < ENOUGH_SITES
        meaning = _FEW_SITES if is_few and self.kind == "site" else _MEANINGS[self.kind]
        return Validation(
            split=self.kind,
            folds=int(self.folds.max()) + 1 if self.kept_fold is None else 1,
            groups=int(self.groups.max()) + 1,
            meaning=f"{meaning} {_WIDENED}" if is_few else meaning,
        )


def plan_holdout(
    table: TrainingRows, preset: Preset, seed: int, split: str | None = None
) -> Holdout:
    rng, rows = np.random.default_rng(seed), np.arange(len(table))
    sizes = np.bincount(table.sites[table.has("site")])
    sites = float(np.minimum(sizes / _TESTS_OF_A_SITE, 1).sum())
    kind, groups = _widest_groups(table) if preset.holds_out_groups else ("random-80-20", rows)
    if split:
        is_test = np.array([sample.details["split"] == "test" for sample in table.samples])
        folds = np.where(is_test, 0, 1 + rng.permutation(len(table)) % (FOLDS - 1))
        return Holdout("column", groups, folds, 0, sites)
    if preset.holds_out_groups:
        folds = group_folds(groups, FOLDS, rng)
    else:
        # Fold 0 is the smallest, which gives the papers' 63 of 315 and 99 of 496.
        folds = FOLDS - 1 - rng.permutation(len(table)) % FOLDS
    return Holdout(kind, groups, folds, None if preset.cross_validates else 0, sites)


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
