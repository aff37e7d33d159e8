"""Which part of an investigation is a site's, and what later tests add to it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import orjson

from service.errors import refusal
from service.ground.boreholes import completed, is_same_hole
from service.ground.investigation import Investigation, Location, LocationKey, location_key
from service.ground.placing import place_record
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
    """What is there keeps its place, since exclusions refer to it. A log is never overwritten.

    Samples and logs that come apart are joined as if they had come together.
    """
    site = next(iter(ground.sites), None)
    added = one_site(added, site)
    if site is None:
        added = _labelled(added, "")
    before = {location.key: location for location in ground.locations}
    _check_same_holes(before, added.locations)
    locations = _joined([*ground.locations, *added.locations])
    changed = {key: location for key, location in locations.items() if location != before.get(key)}
    samples = [_placed(sample, changed) for sample in ground.samples]
    known = set(map(_content, (*ground.samples, *samples)))
    unseen = (_placed(each, locations) for each in added.samples if _content(each) not in known)
    fresh = [sample for sample in unseen if _content(sample) not in known]
    if not fresh and not changed:
        raise refusal("nothing_new", "samples", "The site already holds all of these.")
    return Investigation([*samples, *fresh], list(locations.values()))


def _joined(locations: Iterable[Location]) -> dict[LocationKey, Location]:
    joined: dict[LocationKey, Location] = {}
    for location in locations:
        known = joined.get(location.key)
        joined[location.key] = completed(known, location) if known else location
    return joined


def _check_same_holes(known: Mapping[LocationKey, Location], later: list[Location]) -> None:
    for location in later:
        if location.key in known and is_same_hole(known[location.key], location) is False:
            message = (
                f"The site already has a borehole “{location.name}”, in another place or with "
                "another log. Give the new one another name."
            )
            raise refusal("other_borehole", "borehole", message)


def _placed(sample: Sample, locations: Mapping[LocationKey, Location]) -> Sample:
    """With what its borehole's log and SPTs add to it."""
    record = dict(sample.record)
    if location := locations.get(location_key(record)):
        place_record(record, location)
    return sample if record == sample.record else restore_sample(record, sample.origin)


def _content(sample: Sample) -> bytes:
    return orjson.dumps(sample.record, option=orjson.OPT_SORT_KEYS)


def _labelled(investigation: Investigation, site: str) -> Investigation:
    key = same_name(site)
    samples = [
        sample
        if sample.label("site") == key
        else restore_sample({**sample.record, "site": site or None}, sample.origin)
        for sample in investigation.samples
    ]
    locations = _joined(replace(each, site=site) for each in investigation.locations)
    return Investigation(samples, list(locations.values()))
