"""Tables of boreholes, logs and SPTs → locations."""

import itertools
import re
from collections import defaultdict
from typing import Literal

from service.ground.investigation import Location, Spt, Stratum, WaterStrike
from service.intake.tables.cells import Written
from service.intake.tables.measures import (
    BASE,
    COORDINATES,
    DEPTH,
    GROUND_LEVEL,
    LENGTHS,
    LEVEL,
    MEASURES,
    WATER_STRIKE,
)
from service.intake.tables.table import Entry, Table
from service.soil.quantities import MOISTURE, SPT_N
from service.soil.sample import Origin, same_name

Subject = Literal["samples", "boreholes", "log", "spts"]
Locations = dict[tuple[str, str], Location]

_LOG_TEXTS = {"description", "soil_type", "stratum", "consistency"}
_LOG_SHEET = re.compile(r"(?i)\blogs?\b|strat|geol|litho|layers|schicht")
_TOUCHING_M = 0.011


def subject_of(table: Table) -> Subject:
    """What the table lists, going by its columns."""
    fields = table.fields
    measured = {name for name in fields if name in MEASURES} - LENGTHS
    if table.column(MOISTURE):
        return "samples"
    has_depth = not fields.isdisjoint((DEPTH, BASE))
    if measured == {SPT_N} and has_depth and not table.is_verbatim:
        return "log" if _LOG_TEXTS & fields and _is_continuous(table) else "spts"
    if measured:
        return "samples"
    if _LOG_TEXTS & fields and has_depth:
        is_named_so = _LOG_SHEET.search(table.sheet.name or "") or DEPTH not in fields
        if is_named_so or _is_continuous(table):
            return "log"
    is_placed = not fields.isdisjoint((*COORDINATES, LEVEL, WATER_STRIKE))
    return "boreholes" if is_placed and not (has_depth and _LOG_TEXTS & fields) else "samples"


def _is_continuous(table: Table) -> bool:
    """Layers touch each other. Samples do not."""
    tops, bases = table.column(DEPTH), table.column(BASE)
    if tops is None:
        return False
    spans = []
    for index, top in enumerate(tops.values):
        base = bases.values[index] if bases else top.base if isinstance(top, Written) else None
        spans.append([v.least if isinstance(v, Written) else v for v in (top, base)])
    layers = [(t, b) for t, b in spans if isinstance(t, float) and isinstance(b, float)]
    touching = sum(
        abs(upper[1] - lower[0]) < _TOUCHING_M or lower[0] == 0
        for upper, lower in itertools.pairwise(layers)
    )
    return bool(layers) and (2 * touching >= len(layers) or (len(layers) == 1 and not layers[0][0]))


def add_locations(table: Table, subject: Subject, locations: Locations) -> None:
    by_hole: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in table.live:
        site, name = entry.record.get("site", ""), entry.record.get("borehole")
        if name and (subject != "samples" or WATER_STRIKE in entry.record):
            key = same_name(site), same_name(name)
            locations.setdefault(key, Location(site, name, origin=_origin(table, entry)))
            by_hole[key].append(entry)
        elif subject != "samples" and not table.gives_samples and entry.record:
            table.log.add("skipped", entry.line, "The row names no borehole.", "borehole")
    for key, entries in by_hole.items():
        location = locations[key]
        for entry in entries:
            _add_points(location, entry, subject, _origin(table, entry))
        if subject == "log":
            location.strata += _strata(table, entries)
        location.strata.sort(key=lambda stratum: stratum.top_m)
        location.spts.sort(key=lambda spt: spt.depth_m)
        location.water_strikes.sort(key=lambda strike: strike.depth_m)


def _origin(table: Table, entry: Entry) -> Origin:
    origin = Origin(file=table.log.file.name, line=entry.line)
    if table.sheet.name:
        origin["sheet"] = table.sheet.name
    return origin


def _add_points(location: Location, entry: Entry, subject: Subject, origin: Origin) -> None:
    record = entry.record
    if subject == "boreholes" and LEVEL in record:
        record.setdefault(GROUND_LEVEL, record[LEVEL])
    for name in COORDINATES:
        if getattr(location, name) is None:
            setattr(location, name, record.get(name))
    strikes = [strike.depth_m for strike in location.water_strikes]
    if WATER_STRIKE in record and record[WATER_STRIKE] not in strikes:
        location.water_strikes.append(WaterStrike(record[WATER_STRIKE], origin))
    if SPT_N in record and subject != "samples" and _is_depth(record.get(DEPTH)):
        refusal = record.get("spt_refusal", False)
        location.spts.append(Spt(record[DEPTH], record[SPT_N], refusal, origin=origin))


def _is_depth(value: float | None) -> bool:
    return value is not None and MEASURES[DEPTH].lowest <= value <= MEASURES[DEPTH].highest


def _strata(table: Table, entries: list[Entry]) -> list[Stratum]:
    """A missing base is the next layer's top, and a missing top the last layer's base."""
    strata: list[Stratum] = []
    for entry, below in zip(entries, [*entries[1:], None], strict=True):
        record = entry.record
        top = record.get(DEPTH, strata[-1].base_m if strata else 0.0)
        base = record.get(BASE, below.record.get(DEPTH) if below else None)
        if base is None or not _is_depth(top) or not _is_depth(base) or base <= top:
            table.log.add("skipped", entry.line, "The layer has no base below its top.", DEPTH)
            continue
        soil, consistency = record.get("soil_type"), record.get("consistency")
        text = record.get("description") or " ".join(filter(None, (consistency, soil)))
        unit, origin = record.get("stratum", ""), _origin(table, entry)
        description = text if "description" in record else text.replace("_", " ")
        strata.append(Stratum(top, base, description, unit, "code", soil, consistency, origin))
    return strata
