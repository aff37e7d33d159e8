"""Recognises a sample that an earlier file gave, perhaps rounded or under another project."""

import math
from collections import defaultdict

from service.intake.parsed import ParsedTable
from service.soil.fields import RESULTS
from service.soil.quantities import MOISTURE
from service.soil.sample import Record

_WET = "wet_density_g_cm3"
_COMPARED = 50  # bounds the work on a file with thousands of rows at one depth
_FEWEST_FIELDS = 4  # rows with fewer may be equal by chance


class Repeats:
    def __init__(self) -> None:
        self._seen: dict[object, list[tuple[Record, ParsedTable, str]]] = defaultdict(list)

    def earlier(self, record: Record, table: ParsedTable, source: str) -> str | None:
        """The source that already gave this sample. If none did, the sample is remembered."""
        results = tuple(name for name in RESULTS if name in record)
        if "borehole" in record and "depth_m" in record:
            # Borehole names repeat between projects, so only a result can tell across sites.
            key: object = (record["borehole"], record["depth_m"], results or record.get("site"))
        elif (
            len(key := frozenset(str(i) for i in record.items() if i[0] != "site")) < _FEWEST_FIELDS
        ):
            return None
        # A table's rows are its author's choice; an AGS export may list one test twice.
        within = bool(results) and not table.headings
        for other, its_table, its_source in self._seen[key][:_COMPARED]:
            if (within or its_table is not table) and _same(record, other, its_table is table):
                return its_source
        self._seen[key].append((record, table, source))
        return None


def _same(one: Record, other: Record, exactly: bool) -> bool:
    if exactly:
        return all(one.get(name) == other.get(name) for name in (MOISTURE, *RESULTS))
    weighed = _WET in one and _WET in other
    if not _rounds_to(one.get(MOISTURE, 0), other.get(MOISTURE, 0)):
        return False
    if weighed and not math.isclose(one[_WET], other[_WET], abs_tol=0.0101):
        return False
    return all(_agree(name, one.get(name, 0), other.get(name, 0), weighed) for name in RESULTS)


def _agree(result: str, one: float, other: float, weighed: bool) -> bool:
    if result == "shear_strength_kpa":
        return _rounds_to(one, other)
    # Void ratios cut to two decimals move an oedometer's result by up to a fifth.
    return math.isclose(one, other, rel_tol=0.2 if weighed else 0.02)


def _rounds_to(one: float, other: float) -> bool:
    whole = float(one).is_integer() or float(other).is_integer()
    return abs(one - other) <= (0.501 if whole else 0.051)
