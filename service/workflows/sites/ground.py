"""Which part of an investigation is a site's, and what later tests add to it."""

from dataclasses import replace

import orjson

from service import limits
from service.errors import FieldError, InvalidInput, refusal
from service.ground.investigation import Investigation, Location
from service.soil.checking import restore_sample
from service.soil.sample import Sample, same_name

_NAMED_IN_A_MESSAGE = 5


def one_site(investigation: Investigation, wanted: str | None) -> Investigation:
    """Samples that name no site belong to the only site that there is."""
    found = investigation.sites
    if wanted is None and len(found) > 1:
        message = f"These are {len(found)} sites: {_listed(found)}. Choose one, or merge them."
        raise _naming_sites("several_sites", message, found)
    if wanted is not None and found and same_name(wanted) not in map(same_name, found):
        message = f"No sample is from “{wanted}”. They are from: {_listed(found)}."
        raise _naming_sites("other_site", message, found)
    if wanted is not None and len(found) > 1:
        return investigation.at_site(wanted)
    name = found[0] if found else wanted
    return investigation if name is None else _labelled(investigation, name)


def with_additions(ground: Investigation, added: Investigation) -> Investigation:
    """What is there keeps its place, since exclusions refer to it. A log is never overwritten."""
    site = next(iter(ground.sites), None)
    added = one_site(added, site)
    if site is None:
        added = _labelled(added, "")
    known = set(map(_content, ground.samples))
    fresh = [sample for sample in added.samples if _content(sample) not in known]
    locations = {location.key: location for location in ground.locations}
    for location in added.locations:
        locations[location.key] = _completed(locations.get(location.key, location), location)
    if not fresh and list(locations.values()) == ground.locations:
        raise refusal("nothing_new", "samples", "The site already holds all of these.")
    return Investigation([*ground.samples, *fresh], list(locations.values()))


def _content(sample: Sample) -> bytes:
    return orjson.dumps(sample.record, option=orjson.OPT_SORT_KEYS)


def _completed(known: Location, later: Location) -> Location:
    gaps = {
        name: getattr(later, name)
        for name in ("easting_m", "northing_m", "ground_level_m", "strata", "spts", "water_strikes")
        if getattr(known, name) in (None, [])
    }
    return replace(known, **gaps)


def _labelled(investigation: Investigation, site: str) -> Investigation:
    key = same_name(site)
    samples = [
        sample
        if sample.label("site") == key
        else restore_sample({**sample.record, "site": site or None}, sample.origin)
        for sample in investigation.samples
    ]
    locations: dict[tuple[str, str], Location] = {}
    for location in (replace(each, site=site) for each in investigation.locations):
        locations[location.key] = _completed(locations.get(location.key, location), location)
    return Investigation(samples, list(locations.values()))


def _listed(sites: list[str]) -> str:
    more = "; …" if len(sites) > _NAMED_IN_A_MESSAGE else ""
    return "; ".join(sites[:_NAMED_IN_A_MESSAGE]) + more


def _naming_sites(code: str, message: str, sites: list[str]) -> InvalidInput:
    errors = [FieldError("site", message)]
    return InvalidInput(code, message, errors, {"sites": sites[: limits.PAGE_ROWS]})
