"""The two tables of real tests, with their sites and folds."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from optim.arrays import Floats, Integers
from service.soil.checking import check_samples
from service.soil.fields import QUANTITIES
from service.soil.quantities import MOISTURE
from service.soil.sample import Record, Sample
from service.soil.targets import TARGETS

DENSITIES = ("wet_density_g_cm3", "dry_density_g_cm3", "void_ratio")
TWO_INPUTS = ("depth_m", MOISTURE)
# What a model is given of each unseen row
VIEWS = ("as given", "no densities", "depth and moisture")


@dataclass(frozen=True)
class RealTable:
    target: str
    records: list[Record]
    folds: Integers

    def column(self, name: str) -> Floats:
        return np.array([record.get(name, np.nan) for record in self.records])

    def labels(self, name: str) -> np.ndarray:
        return np.array([record[name] for record in self.records])

    @property
    def logs(self) -> Floats:
        return np.log(self.column(TARGETS[self.target].field))

    def samples(self, rows: np.ndarray, view: str = VIEWS[0]) -> list[Sample]:
        def is_kept(name: str) -> bool:
            if view == "depth and moisture":
                return name in TWO_INPUTS
            return view == "as given" or name not in DENSITIES

        records = [self.records[row] for row in np.arange(len(self.records))[rows]]
        return check_samples({k: v for k, v in each.items() if is_kept(k)} for each in records)


def load_table(folder: Path, target: str) -> RealTable:
    with (folder / f"{target.replace('-', '_')}.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    records = [
        {"site": row["site"], "borehole": row["borehole"]}
        | {name: float(cell) for name, cell in row.items() if name in QUANTITIES and cell}
        for row in rows
    ]
    return RealTable(target, records, np.array([int(row["fold"]) for row in rows]))


def root_mean_square(errors: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))
