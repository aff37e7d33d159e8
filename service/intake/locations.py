"""Every file's boreholes → one list: each name means one hole, and each stratum has a unit."""

from collections import Counter, defaultdict
from pathlib import PurePosixPath
from typing import NamedTuple

from service.ground.boreholes import absorb, is_same_hole
from service.ground.geological_units import propose_units
from service.ground.investigation import Location, UnitSource
from service.intake.journal import quoted
from service.intake.parsed import ParsedFile
from service.intake.report import UnitReport
from service.soil.descriptions import logged_consistency, principal_soil
from service.soil.sample import Sample, same_name
from service.text import storable

Key = tuple[str, str]


class _File:
    def __init__(self, parsed: ParsedFile) -> None:
        self.parsed = parsed
        self.locations = [location for table in parsed.tables for location in table.locations]
        self.is_surveyed = any(location.position for location in self.locations)
        numbers = (location.project_id for location in self.locations)
        self.project = next(numbers, None) or parsed.log.file.project


class _Known(NamedTuple):
    location: Location
    file: _File


def join_locations(files: list[ParsedFile]) -> dict[Key, Location]:
    namesakes: dict[Key, list[_Known]] = defaultdict(list)
    joined: dict[Key, Location] = {}
    # A file with no coordinates, such as a laboratory's, finds its holes among the others'.
    for file in sorted(map(_File, files), key=lambda file: not file.is_surveyed):
        names: dict[Key, str] = {}
        for location in file.locations:
            if not file.parsed.log.file.format.startswith("AGS"):
                _read_descriptions(location)
            key = location.key
            if same := _same_hole(location, file, namesakes[key]):
                absorb(same, location)
                names[key] = same.name
                continue
            if key in joined:
                names[key] = _set_apart(location, file, joined)
            namesakes[key].append(_Known(location, file))
            joined[location.key] = location
        _rename_boreholes(
            file.parsed, {k: new for k, new in names.items() if same_name(new) != k[1]}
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


def _read_descriptions(location: Location) -> None:
    for stratum in location.strata:
        stratum.soil_type = stratum.soil_type or principal_soil(stratum.description)
        stratum.consistency = stratum.consistency or logged_consistency(stratum.description)


def _same_hole(location: Location, file: _File, namesakes: list[_Known]) -> Location | None:
    for known, its_file in sorted(namesakes, key=lambda each: each.file.project != file.project):
        same = its_file is file or is_same_hole(location, known)
        if same is None:
            # Two projects that each surveyed their own holes each numbered them from 1.
            same = its_file.project == file.project or not (
                file.is_surveyed and its_file.is_surveyed
            )
        if same:
            return known
    return None


def _set_apart(location: Location, file: _File, joined: dict[Key, Location]) -> str:
    name, log = location.name, file.parsed.log
    phase = file.project or PurePosixPath(log.file.name).stem
    count = 1
    while location.key in joined:
        tag = phase[:40] if count == 1 else f"{phase[:40]}, {count}"
        location.name, count = storable(f"{name[:150]} ({tag})"), count + 1
    reason = f"Another file has a different hole named {quoted(name)} at this site."
    log.add("note", None, f"{reason} This one is called {quoted(location.name)}.", "borehole")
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
