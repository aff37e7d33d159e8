"""Synthetic soil, for trying Soilcast out and for tests. It supports no claim about accuracy.

Means, spreads and ranges are those of Table 1 in the two papers; densities and void ratio follow
from the phase relations. The results come from invented trends plus noise.

    python -m service.soil.synthetic > service/soil/synthetic-example.csv
"""

import csv
import sys
from pathlib import Path

import numpy as np

from service.soil import phases
from service.soil.correlations import BAND_MIDDLES_KPA, STROUD_KPA_PER_BLOW
from service.soil.quantities import CONSISTENCY, INPUTS
from service.soil.sample import Record

EXAMPLE_FILE = Path(__file__).with_name("synthetic-example.csv")

_BOREHOLES_A_SITE = 5
_EXAMPLE_SITES, _EXAMPLE_SAMPLES, _EXAMPLE_BOREHOLES = 12, 40, 8


def synthetic_records(count: int, seed: int = 0, sites: int = 8) -> list[Record]:
    rng = np.random.default_rng(seed)
    site = np.arange(count) % sites
    borehole = np.arange(count) // sites % _BOREHOLES_A_SITE

    fineness = rng.normal(size=count)
    clay = np.clip(37.3 + 11.7 * fineness, 10.4, 63.9)
    sand = np.minimum(rng.exponential(8.4, count) * np.exp(-0.4 * fineness), 80 - clay)
    liquid = np.clip(54.5 + 14.9 * (0.8 * fineness + 0.6 * rng.normal(size=count)), 21.4, 79.9)
    plastic = np.clip(24.7 + 0.33 * (liquid - 54.5) + rng.normal(0, 2, count), 12.9, liquid - 6.6)
    depth = np.clip(rng.gamma(1.66, 9.75, count), 1, 52)
    liquidity = np.clip(0.7 - 0.018 * (depth - 16.2) + rng.normal(0, 0.4, count), 0.01, 1.73)
    moisture = np.clip(plastic + liquidity * (liquid - plastic), 17.1, 90.3)
    voids = moisture * phases.PARTICLE_DENSITY / rng.uniform(94, 100, count)
    dry = phases.PARTICLE_DENSITY / (1 + voids)

    def scatter(between_sites: float, within_site: float) -> np.ndarray:
        return np.exp(rng.normal(0, between_sites, sites)[site] + rng.normal(0, within_site, count))

    columns = {
        "depth_m": depth.round(1),
        "sand_pct": sand.round(1),
        "silt_pct": (100 - sand - clay).round(1),
        "clay_pct": clay.round(1),
        "moisture_content_pct": moisture.round(1),
        "wet_density_g_cm3": phases.wet_density(dry, moisture).round(2),
        "void_ratio": voids.round(3),
        "liquid_limit_pct": liquid.round(1),
        "plastic_limit_pct": plastic.round(1),
        "shear_strength_kpa": (
            (8 + 95 * np.exp(-2.1 * liquidity)) * (depth / 13) ** 0.15 * scatter(0.12, 0.2)
        ).round(1),
        "compression_coefficient_per_mpa": (
            0.6 * (voids / 1.15) ** 1.3 * np.exp(0.3 * (liquidity - 0.8)) * scatter(0.08, 0.15)
        ).round(3),
        "compression_index": (0.32 * (voids / 1.15) ** 1.4 * scatter(0.08, 0.15)).round(3),
    }
    return [
        {
            "id": f"synthetic-{row + 1}",
            "site": f"Synthetic site {site[row] + 1}",
            "borehole": f"BH{site[row] + 1}-{borehole[row] + 1}",
            **{name: float(column[row]) for name, column in columns.items()},
        }
        for row in range(count)
    ]


def example_records() -> list[Record]:
    """Sites of two strata, soft over stiff. As in a real investigation, most samples have a log
    and index tests alone."""
    records = synthetic_records(_EXAMPLE_SITES * _EXAMPLE_SAMPLES, sites=_EXAMPLE_SITES)
    rng = np.random.default_rng(1)
    for site in range(_EXAMPLE_SITES):
        _lay_out(records[site::_EXAMPLE_SITES], site, rng)
    for record in records:
        for share_missing, names in (
            (0.5, ("shear_strength_kpa",)),
            (0.6, ("compression_coefficient_per_mpa", "compression_index", "void_ratio")),
            (0.5, ("sand_pct", "silt_pct", "clay_pct")),
            (0.2, ("liquid_limit_pct", "plastic_limit_pct")),
            (0.4, ("spt_n",)),
        ):
            if rng.random() < share_missing:
                record.update(dict.fromkeys(names))
    return sorted(records, key=lambda row: (row["site"], row["borehole"], row["depth_m"]))


def _lay_out(records: list[Record], site: int, rng: np.random.Generator) -> None:
    """Puts one site's samples in boreholes, the weakest on top, and logs them."""
    count = _EXAMPLE_BOREHOLES
    plan = rng.uniform(0, 1, (count, 2)) * (240, 120) + (10_000 * (site + 1), 50_000)
    levels = 12 + (plan[:, 1] - 50_000) / 40 + rng.normal(0, 0.3, count)
    for rank, record in enumerate(sorted(records, key=lambda row: row["shear_strength_kpa"])):
        layer, hole = divmod(rank, count)
        strength, is_upper = record["shear_strength_kpa"], rank < len(records) * 0.6
        logged = np.log(strength) + rng.normal(0, 0.25)
        level = round(float(np.interp(logged, np.log(BAND_MIDDLES_KPA), range(6))))
        term = INPUTS[CONSISTENCY].term_of(level).replace("_", " ").capitalize()
        record |= {
            "borehole": f"BH{site + 1}-{hole + 1}",
            "depth_m": round(2 + 4 * layer + rng.uniform(0, 3), 1),
            "stratum": "Estuarine clay" if is_upper else "Older clay",
            "description": f"{term} {'grey silty' if is_upper else 'brown'} CLAY",
            "spt_n": float(round(strength / STROUD_KPA_PER_BLOW * rng.lognormal(0, 0.3))),
            "easting_m": round(float(plan[hole, 0]), 1),
            "northing_m": round(float(plan[hole, 1]), 1),
            "ground_level_m": round(float(levels[hole]), 2),
        }


if __name__ == "__main__":
    example = example_records()
    writer = csv.DictWriter(sys.stdout, list(example[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(example)
