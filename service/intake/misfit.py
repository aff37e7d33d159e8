"""Whether index values from one specimen can be lent to another."""

from service.intake.measures import DRY, LIQUID, PLASTIC, WET
from service.soil import phases
from service.soil.sample import Record

_HIGHEST_BORROWED_LI = 5


def misfit(moisture: float, lent: Record) -> str | None:
    """Why another specimen's values cannot belong with this moisture content."""
    if LIQUID in lent and PLASTIC in lent and lent[LIQUID] > lent[PLASTIC]:
        index = (moisture - lent[PLASTIC]) / (lent[LIQUID] - lent[PLASTIC])
        if index > _HIGHEST_BORROWED_LI:
            return f"a liquidity index of {index:.1f}"
    if dry := lent.get(DRY) or (WET in lent and phases.dry_density(lent[WET], moisture)):
        saturation = phases.saturation_pct(moisture, max(phases.void_ratio(dry), 1e-3))
        if saturation > phases.PLAUSIBLE_SATURATION_PCT:
            return f"a saturation of {saturation:.0f}%"
    return None
