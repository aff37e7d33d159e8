"""A soil description → its principal soil type."""

import re

from service.soil.descriptions.principal import MIXED, principal
from service.soil.descriptions.words import TOPSOIL

_MADE_GROUND = re.compile(
    r"\bmade[\s_-]*(?:up )?ground\b|^\W*(?:\w+ )?(?:back)?fill\b|\bfill\s*[)\]]|(?-i:\bFILL\b)"
    r"|\b(?:clay|silt|sand|gravel|ash|rubble|stone|granular|cohesive|embankment) fill\b",
    re.IGNORECASE,
)


def principal_soil(description: str) -> str | None:
    """None for topsoil, and for a mixture of fine and coarse soil such as "SAND and CLAY"."""
    material = principal(description).material
    lowered = description.lower()
    # A rock's joints may have "clay fill".
    may_be_made = "made" in lowered or ("fill" in lowered and material != "rock")
    if may_be_made and _MADE_GROUND.search(description):
        return "made_ground"
    return None if material in (MIXED, TOPSOIL) else material
