"""Makes the synthetic site from invented trends and noise. It supports no claim about accuracy.

python -m service.examples.synthetic_site
"""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import log10

import numpy as np

from service.examples import SYNTHETIC_SITE
from service.soil import phases

Row = tuple[str, list[object]]  # a group, and its cells

_SAMPLE = "LOCA_ID SAMP_TOP:m SAMP_REF SAMP_TYPE SAMP_ID"
_SPECIMEN = f"{_SAMPLE} SPEC_REF SPEC_DPTH:m"
_GROUPS = {
    "PROJ": "PROJ_ID PROJ_NAME",
    "LOCA": "LOCA_ID LOCA_NATE:m LOCA_NATN:m LOCA_GL:m",
    "GEOL": "LOCA_ID GEOL_TOP:m GEOL_BASE:m GEOL_DESC",
    "WSTG": "LOCA_ID WSTG_DPTH:m",
    "ISPT": "LOCA_ID ISPT_TOP:m ISPT_NVAL",
    "IVAN": "LOCA_ID IVAN_DPTH:m IVAN_TESN IVAN_IVAN:kPa",
    "SAMP": _SAMPLE,
    "LNMC": f"{_SPECIMEN} LNMC_MC:%",
    "LLPL": f"{_SPECIMEN} LLPL_LL:% LLPL_PL:%",
    "TRIG": f"{_SPECIMEN} TRIG_TYPE",
    "TRIT": f"{_SPECIMEN} TRIT_TESN TRIT_BDEN:Mg/m3 TRIT_CU:kPa",
    "CONG": f"{_SPECIMEN} CONG_TYPE CONG_IVR",
    "CONS": f"{_SPECIMEN} CONS_INCN CONS_IVR CONS_INCF:kPa CONS_INCE",
}


@dataclass(frozen=True, slots=True)
class _Clay:
    strength_kpa: float  # at ground level
    gain_kpa_a_metre: float
    moisture_pct: float
    limits_pct: tuple[float, float]
    compression_index: float
    yield_kpa: float


_ALLUVIUM = _Clay(13, 2.2, 52, (66, 28), 0.48, 45)
_TILL = _Clay(55, 4.5, 17, (36, 16), 0.10, 160)
# Each layer's usual base in metres, its description, and how it behaves
_LAYERS = (
    (1.1, "MADE GROUND: brown sandy gravel with brick fragments", None),
    (5.6, "Soft grey silty CLAY (ALLUVIUM)", _ALLUVIUM),
    (7.8, "Medium dense brown sandy GRAVEL (RIVER TERRACE DEPOSITS)", None),
    (18.0, "Stiff brown sandy gravelly CLAY (GLACIAL TILL)", _TILL),
)


def synthetic_site(boreholes: int = 8, seed: int = 0) -> bytes:
    rng = np.random.default_rng(seed)
    groups: dict[str, list[list[object]]] = defaultdict(list)
    groups["PROJ"].append(["SYNTHETIC", "Synthetic site"])
    for number in range(boreholes):
        for group, cells in _borehole(number, rng):
            groups[group].append(cells)
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
    for group, columns in _GROUPS.items():
        headings, _, units = zip(*(each.partition(":") for each in columns.split()), strict=True)
        writer.writerows([["GROUP", group], ["HEADING", *headings], ["UNIT", *units]])
        writer.writerows([["TYPE", *"X" * len(units)], *(["DATA", *row] for row in groups[group])])
        writer.writerow([])
    return text.getvalue().encode()


def _borehole(number: int, rng: np.random.Generator) -> Iterator[Row]:
    hole = f"BH{number + 1}"
    place = np.array([1000 + 60 * (number % 4), 2000 + 70 * (number // 4)]) + rng.normal(0, 9, 2)
    yield "LOCA", [hole, *place.round(1).tolist(), round(rng.normal(12, 0.5), 2)]
    top = 0.0
    for usual_base, description, clay in _LAYERS:
        base = round(usual_base * rng.uniform(0.92, 1.08), 1)
        yield "GEOL", [hole, top, base, description]
        if "GRAVEL" in description:
            yield "WSTG", [hole, top]
        for turn, depth in enumerate(np.arange(top + 0.5, base - 0.3, 1.2).round(1).tolist()):
            if clay:
                yield from _clay_tests(hole, depth, clay, turn + number, rng)
            else:
                yield "ISPT", [hole, depth, int(rng.integers(10, 28))]
        top = base


def _clay_tests(
    hole: str, depth: float, clay: _Clay, turn: int, rng: np.random.Generator
) -> Iterator[Row]:
    wetness = rng.normal()
    moisture = clay.moisture_pct * np.exp(0.08 * wetness)
    strength = (clay.strength_kpa + clay.gain_kpa_a_metre * depth) * np.exp(-0.14 * wetness)
    measured = round(strength * np.exp(rng.normal(0, 0.2)))
    if turn % 2:
        in_situ: Row = ("ISPT", [hole, depth, round(measured / 4.8)])
        yield ("IVAN", [hole, depth, 1, measured]) if clay is _ALLUVIUM else in_situ
        return
    sample: list[object] = [hole, depth, turn + 1, "U", f"{hole}-{depth}"]
    specimen = [*sample, 1, depth]
    voids = phases.PARTICLE_DENSITY * moisture / 100
    limits = np.array(clay.limits_pct) * np.exp(rng.normal(0, 0.06, 2))
    yield "SAMP", sample
    yield "LNMC", [*specimen, round(moisture, 1)]
    yield "LLPL", [*specimen, *map(round, limits)]
    if rng.random() < 0.45:
        density = phases.wet_density(phases.PARTICLE_DENSITY / (1 + voids), moisture)
        yield "TRIG", [*specimen, "UU"]
        yield "TRIT", [*specimen, 1, round(density, 2), measured]
    elif rng.random() < 0.4:
        yield from _oedometer(specimen, voids, clay, np.exp(0.1 * wetness + rng.normal(0, 0.12)))


def _oedometer(specimen: list[object], voids: float, clay: _Clay, scatter: float) -> Iterator[Row]:
    yield "CONG", [*specimen, "OEDOMETER", f"{voids:.3f}"]
    start = voids
    for step, stress in enumerate((25, 50, 100, 200, 400, 800), 1):
        end = voids - scatter * clay.compression_index * log10(1 + stress / clay.yield_kpa)
        yield "CONS", [*specimen, step, f"{start:.3f}", stress, f"{end:.3f}"]
        start = end


if __name__ == "__main__":
    SYNTHETIC_SITE.write_bytes(synthetic_site())
