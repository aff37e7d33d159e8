"""Which part of an investigation is a site's, and what later tests add to it."""

from dataclasses import replace

import orjson

from service.errors import refusal
from service.ground.investigation import Investigation, Location
from service.site.refusals import check_among, check_one_site
from service.soil.checking import restore_sample
from service.soil.sample import Sample, same_name


def one_site(investigation: Investigation, wanted: str | None) -> Investigation:
    """Samples that name no site belong to the only site that there is."""
    found = investigation.sites
    if wanted is None:
        check_one_site(found)
    else:
        check_among(wanted, found)
        if len(found) > 1:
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
