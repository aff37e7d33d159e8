"""One borehole in two files is joined. Two boreholes with one name are kept apart."""

import math
from operator import attrgetter

from service.ground.investigation import Location

_SAME_HOLE_M = 5.0  # a hole is often surveyed again
_SAME_DEPTH_M = 0.3  # and its log revised


def is_same_hole(one: Location, other: Location) -> bool | None:
    """Of two with the same name, at the same site. None where nothing tells."""
    if one.position and other.position:
        return math.dist(one.position, other.position) <= _SAME_HOLE_M
    if not (one.strata and other.strata):
        return None
    if one.strata[-1].base_m <= other.strata[0].top_m:
        return None  # a log that another file continues
    shorter, longer = sorted((one.strata, other.strata), key=len)
    bases = {round(stratum.base_m / _SAME_DEPTH_M) for stratum in longer}
    return 2 * sum(round(s.base_m / _SAME_DEPTH_M) in bases for s in shorter) > len(shorter)


def absorb(location: Location, other: Location) -> None:
    """Adds what `location` lacks. Of two logs, the one with more geology codes leads."""
    if location.position is None:
        location.easting_m, location.northing_m = other.easting_m, other.northing_m
    if location.ground_level_m is None:
        location.ground_level_m = other.ground_level_m
    leading, second = sorted(
        (location.strata, other.strata),
        key=lambda strata: -sum(bool(stratum.code or stratum.unit) for stratum in strata),
    )
    top, base = (leading[0].top_m, leading[-1].base_m) if leading else (0, 0)
    beyond = [stratum for stratum in second if stratum.base_m <= top or stratum.top_m >= base]
    location.strata = sorted(leading + beyond, key=attrgetter("top_m"))
    spts = {spt.depth_m: spt for spt in other.spts + location.spts}
    location.spts = [spts[depth] for depth in sorted(spts)]
    strikes = {strike.depth_m: strike for strike in other.water_strikes + location.water_strikes}
    location.water_strikes = [strikes[depth] for depth in sorted(strikes)]
