"""A stratum's values in the order in which every format's table gives them."""

from service.site.results import StratumParameters

TOO_WIDE = "Too wide"


def mean_values(stratum: StratumParameters) -> list[float | None]:
    """The mean, and the ends of its interval."""
    mean = stratum.mean
    return [mean.value, mean.lower, mean.upper] if mean else [None] * 3


def characteristic_values(stratum: StratumParameters) -> list[float | None]:
    bounds = stratum.characteristic
    return [bounds.mean, bounds.local] if bounds else [None] * 2


def textbook_values(stratum: StratumParameters) -> list[float | str | None]:
    if stratum.tests_alone is None:
        return [None] * 2
    withheld = stratum.tests_alone_too_wide
    return [TOO_WIDE if name in withheld else bound for name, bound in stratum.tests_alone]
