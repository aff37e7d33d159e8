"""Joins index properties to each test, and to each untested sample with a moisture content."""

import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from service.errors import InvalidInput
from service.intake.ags.index_tests import LIQUID, PLASTIC
from service.intake.ags.rows import AgsRow
from service.intake.ags.specimens import DRY, MOISTURE, WET, Specimen
from service.intake.journal import Log
from service.intake.parsed import Row
from service.soil import phases
from service.soil.checking import check_sample
from service.soil.descriptions.soil_type import principal_soil
from service.soil.fields import RESULTS
from service.soil.sample import Record
from service.text import storable

_SETS = ("moisture", "density", "limits", "grading")
_BORROW_WITHIN_M = 1.0
_SEARCH_WITHIN_M = 4.0  # a sample's specimens lie up to 3 m apart
_NEIGHBOURS = 100  # on each side; bounds the work on a file with thousands of samples at one depth
_HIGHEST_BORROWED_LI = 5


@dataclass(frozen=True, slots=True)
class _Stratum:
    top: float
    base: float
    description: str


class Ground:
    """A file's strata and specimens, by hole and depth."""

    def __init__(self, geology: list[AgsRow], specimens: list[Specimen]) -> None:
        self._strata: dict[str, list[_Stratum]] = defaultdict(list)
        for row in geology:
            top, base = row.number("GEOL_TOP", "depth_m"), row.number("GEOL_BASE", "depth_m")
            if top is not None and base is not None and base > top:
                stratum = _Stratum(top, base, row.text("GEOL_DESC"))
                self._strata[row.text("LOCA_ID")].append(stratum)
        for strata in self._strata.values():
            strata.sort(key=lambda stratum: stratum.top)
        self._lenders: dict[tuple[str, str], list[Specimen]] = defaultdict(list)
        for specimen in sorted(specimens, key=_depth):
            for name in specimen.sets:
                self._lenders[specimen.key.sample.hole, name].append(specimen)

    def stratum(self, specimen: Specimen) -> _Stratum | None:
        strata, depth = self._strata[specimen.key.sample.hole], specimen.key.depth
        above = bisect.bisect_right(strata, depth, key=lambda stratum: stratum.top)
        return strata[above - 1] if above and depth <= strata[above - 1].base else None

    def source(self, specimen: Specimen, name: str) -> Specimen | None:
        """Itself, its sample, a sample with the same top, or the nearest in the same stratum."""
        if name in specimen.sets:
            return specimen
        own, stratum = specimen.key, self.stratum(specimen)
        lenders = self._lenders[own.sample.hole, name]
        middle = bisect.bisect_left(lenders, own.depth, key=_depth)
        best, best_rank = None, (4, 0.0)
        for lender in lenders[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS]:
            key = lender.key
            if (distance := abs(key.depth - own.depth)) > _SEARCH_WITHIN_M:
                continue
            if key.sample == own.sample:
                rank = (0 if key == own else 1, distance)
            elif key.sample.top == own.sample.top:
                rank = (2, distance)
            elif round(distance, 6) <= _BORROW_WITHIN_M and self.stratum(lender) is stratum:
                rank = (3, round(distance, 6))
            else:
                continue
            if rank < best_rank:
                best, best_rank = lender, rank
        return best


def _depth(specimen: Specimen) -> float:
    return specimen.key.depth


def join(specimens: list[Specimen], ground: Ground, site: str, log: Log) -> Iterator[Row]:
    """One row for each test, and one for each other sample and depth with a moisture content."""
    tests = [specimen for specimen in specimens if not RESULTS.keys().isdisjoint(specimen.own)]
    tested = {specimen.key.sample for specimen in tests}
    untested = {
        (specimen.key.sample, specimen.key.depth): specimen
        for specimen in reversed(specimens)
        if "moisture" in specimen.sets and specimen.key.sample not in tested
    }
    for specimen in sorted([*tests, *untested.values()], key=_place):
        sample = specimen.key.sample
        labels = {"id": sample.label, "site": site, "borehole": sample.hole}
        record: Record = {name: storable(text) for name, text in labels.items()}
        record |= {"depth_m": specimen.key.depth, **specimen.own}
        borrowed, notes = _fill(record, specimen, ground, log)
        stratum = ground.stratum(specimen)
        if stratum and (soil := principal_soil(stratum.description)):
            record["soil_type"] = soil
        try:
            outcome = check_sample(record)
        except InvalidInput as problem:
            reason = problem.detail if MOISTURE in record else _NO_MOISTURE
            log.add("skipped", specimen.line, reason, next(iter(RESULTS.keys() & record), None))
        else:
            yield Row(specimen.line, record, outcome, borrowed=borrowed, notes=notes)


_NO_MOISTURE = "No moisture content was measured on the test's sample, or within 1 m of it."


def _place(specimen: Specimen) -> tuple[str, float, int]:
    return specimen.key.sample.hole, specimen.key.depth, specimen.line


def _fill(
    record: Record, specimen: Specimen, ground: Ground, log: Log
) -> tuple[dict[str, str], list[str]]:
    """Adds the index properties. Returns where the borrowed ones came from, and notes."""
    borrowed: dict[str, str] = {}
    notes = []
    sources = {name: ground.source(specimen, name) for name in _SETS}
    for name, source in sources.items() if sources["moisture"] else ():
        if source is None:
            continue
        values = source.sets[name]
        if WET in values and DRY in values and source is not sources["moisture"]:
            values = {WET: values[WET]}  # that dry density belongs to another moisture content
        if source.key == specimen.key:
            record |= values
            continue
        lender = f"{storable(source.key.sample.label)} (line {source.line})"
        if name != "moisture" and (misfit := _misfit(record[MOISTURE], values)):
            notes.append(f"Not taken from {lender}: its {name} would give {misfit}.")
            log.add("dropped", specimen.line, notes[-1], next(iter(values)))
            continue
        record |= values
        if source.key.sample != specimen.key.sample:
            borrowed |= dict.fromkeys(values, lender)
            distance = abs(source.key.depth - specimen.key.depth)
            reason = f"{record['id']} takes its {name} from {lender}, {distance:.2f} m away."
            log.add("borrowed", specimen.line, reason, next(iter(values)))
    return borrowed, notes


def _misfit(moisture: float, lent: Record) -> str | None:
    """Why another specimen's values cannot belong with this moisture content."""
    if LIQUID in lent and PLASTIC in lent and lent[LIQUID] > lent[PLASTIC]:
        index = (moisture - lent[PLASTIC]) / (lent[LIQUID] - lent[PLASTIC])
        if index > _HIGHEST_BORROWED_LI:
            return f"a liquidity index of {index:.1f}"
    if dry := lent.get(DRY) or (WET in lent and phases.dry_density(lent[WET], moisture)):
        saturation = phases.saturation_pct(moisture, max(phases.void_ratio(dry), 1e-3))
        if saturation > phases.PLAUSIBLE_SATURATION_PCT:
            return f"a saturation of {saturation:.0f}%"
    return None
