"""Every file's boreholes → one list: each name means one hole, and each stratum has a unit."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from service.ground.boreholes import absorb, is_same_hole
from service.ground.geological_units import propose_units
from service.ground.investigation import Location, Stratum, UnitSource
from service.intake.journal import quoted
from service.intake.parsed import ParsedFile
from service.intake.report import UnitReport
from service.soil.descriptions import logged_consistency, principal_soil
from service.soil.sample import Sample, same_name
from service.text import storable

Key = tuple[str, str]


class _Known(NamedTuple):
    location: Location
    parsed: ParsedFile


def join_locations(files: list[ParsedFile]) -> dict[Key, Location]:
    namesakes: dict[Key, list[_Known]] = defaultdict(list)
    joined: dict[Key, Location] = {}
    # A file with no coordinates, such as a laboratory's, finds its holes among the others'.
    for parsed in sorted(files, key=lambda parsed: not _has_positions(parsed)):
        names: dict[Key, str] = {}
        for location in (location for table in parsed.tables for location in table.locations):
            if not parsed.log.file.format.startswith("AGS"):
                location.strata = [_described(stratum) for stratum in location.strata]
            key = location.key
            if same := _same_hole(location, parsed, namesakes[key]):
                absorb(same, location)
                names[key] = same.name
                continue
            if key in joined:
                names[key] = _set_apart(location, parsed, joined)
            namesakes[key].append(_Known(location, parsed))
            joined[location.key] = location
        _rename_boreholes(
            parsed, {key: new for key, new in names.items() if same_name(new) != key[1]}
        )
    return joined


def name_units(locations: list[Location]) -> list[UnitReport]:
    sites: dict[str, list[Location]] = defaultdict(list)
    for location in locations:
        sites[same_name(location.site)].append(location)
    units = []
    for site in sites.values():
        propose_units(site)
        sources: dict[str, Counter[UnitSource]] = defaultdict(Counter)
        for stratum in (stratum for location in site for stratum in location.strata):
            sources[stratum.unit][stratum.unit_source] += 1
        units += [
            UnitReport(site=site[0].site, name=name, source=n.most_common()[0][0], strata=n.total())
            for name, n in sources.items()
        ]
    return units


def _described(stratum: Stratum) -> Stratum:
    return replace(
        stratum,
        soil_type=stratum.soil_type or principal_soil(stratum.description),
        consistency=stratum.consistency or logged_consistency(stratum.description),
    )


def _has_positions(parsed: ParsedFile) -> bool:
    return any(location.position for table in parsed.tables for location in table.locations)


def _same_hole(location: Location, parsed: ParsedFile, namesakes: list[_Known]) -> Location | None:
    for known in sorted(namesakes, key=lambda known: not _is_one_project(parsed, known.parsed)):
        same = known.parsed is parsed or is_same_hole(location, known.location)
        if same is None:
            # Two projects that each surveyed their own holes each numbered them from 1.
            both_surveyed = _has_positions(parsed) and _has_positions(known.parsed)
            same = _is_one_project(parsed, known.parsed) or not both_surveyed
        if same:
            return known.location
    return None


def _is_one_project(one: ParsedFile, other: ParsedFile) -> bool:
    references = [{t.reference for t in parsed.tables if t.reference} for parsed in (one, other)]
    if all(references):
        return not references[0].isdisjoint(references[1])
    return one.log.file.project == other.log.file.project


def _set_apart(location: Location, parsed: ParsedFile, joined: dict[Key, Location]) -> str:
    name, file = location.name, parsed.log.file
    phase = parsed.tables[0].reference or file.project or PurePosixPath(file.name).stem
    count = 1
    while location.key in joined:
        tag = phase[:40] if count == 1 else f"{phase[:40]}, {count}"
        location.name, count = storable(f"{name[:150]} ({tag})"), count + 1
    reason = f"Another file has a different hole named {quoted(name)} at this site."
    parsed.log.add(
        "note", None, f"{reason} This one is called {quoted(location.name)}.", "borehole"
    )
    return location.name


def _rename_boreholes(parsed: ParsedFile, names: dict[Key, str]) -> None:
    for table in parsed.tables if names else ():
        for record in table.records:
            old = record.get("borehole", "")
            if new := names.get((same_name(record.get("site", "")), same_name(old))):
                record["borehole"] = new
        for row in table.rows:
            if isinstance(row.outcome, Sample) and "borehole" in row.record:
                row.outcome.labels["borehole"] = row.record["borehole"]
