"""An engineer's edit of a site, in words."""

from service.site.definition import Edit, Exclude, Include, Merge, Rename, Split
from service.soil import units


def edit_in_words(edit: Edit, length_unit: str = "m") -> str:
    match edit:
        case Rename():
            return f"“{edit.stratum}” was renamed “{edit.name}”."
        case Merge():
            merged = ", ".join(f"“{name}”" for name in edit.strata)
            return f"{merged} were merged as “{edit.name}”."
        case Split():
            return f"The part of “{edit.stratum}” {_where(edit, length_unit)} became “{edit.name}”."
        case Exclude():
            return f"A test was excluded: {edit.reason}"
        case Include():
            return "An excluded test was taken back."


def _where(split: Split, unit: str) -> str:
    limits = {"depth": split.below_depth_m, "level": split.below_level_m}
    parts = [
        f"below a {name} of {round(metres / units.LENGTH[unit], 2):g} {unit}"
        for name, metres in limits.items()
        if metres is not None
    ]
    if split.boreholes:
        parts.append(f"in {', '.join(split.boreholes)}")
    return " and ".join(parts)
