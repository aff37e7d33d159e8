"""The refusals that need no analysis."""

from service import limits
from service.errors import InvalidInput, TooLarge
from service.ground.investigation import Investigation
from service.site.measurements import results_of
from service.site.parameters import PARAMETERS


def check_site(investigation: Investigation) -> None:
    """Quick enough to run before any work is queued."""
    samples, locations = investigation.samples, investigation.locations
    check_count(len(samples), limits.SITE_SAMPLES, "samples")
    boreholes = {sample.label("borehole") for sample in samples} | {e.key[1] for e in locations}
    check_count(len(boreholes - {""}), limits.SITE_BOREHOLES, "boreholes")
    check_count(sum(len(each.strata) for each in locations), limits.SITE_LAYERS, "logged layers")
    check_count(sum(len(each.spts) for each in locations), limits.SITE_SPTS, "SPTs")
    for parameter in PARAMETERS.values():
        tests = sum(1 for sample in samples for _ in results_of(sample, parameter))
        check_count(tests, limits.SITE_TESTS, f"tests of {parameter.label.lower()}")
    check_one_site(investigation.sites)
    if not samples and not any(each.strata for each in locations):
        raise InvalidInput("empty_site", "A site needs at least one sample or one log.")


def check_one_site(sites: list[str]) -> None:
    if len(sites) > 1:
        named = ", ".join(sites[:5]) + (", …" if len(sites) > 5 else "")
        detail = f"These samples are from {len(sites)} sites: {named}. Give those of one."
        raise InvalidInput("several_sites", detail, extra={"sites": sites[: limits.PAGE_ROWS]})


def check_count(count: int, most: int, things: str) -> None:
    if count > most:
        detail = f"A site may have {most} {things}, and this has {count}. Divide it into areas."
        raise TooLarge("site_too_large", detail)
