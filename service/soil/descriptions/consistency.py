"""A soil description → its consistency.

Terms such as "high strength" are never read: they are assigned from test results.
"""

import functools
import re

from service.soil.descriptions.principal import COARSE, principal
from service.soil.quantities import CONSISTENCY, INPUTS

_LEVELS = INPUTS[CONSISTENCY].levels
# One for each level
_SPELLINGS = (
    r"(?:very|v|extremely)[\s_-]*soft",
    "soft",
    # The American "medium stiff", or just "medium" beside its neighbours
    r"firm|(?:medium|med|m|moderately|mod)[\s_-]*stiff|medium(?= to stiff)"
    r"|(?<=soft to )medium(?! (?:dense|plast|grained))",
    "stiff",
    r"(?:very|v|extremely)[\s_-]*stiff",
    "(?:very )?hard",
)
_TERM = re.compile(r"\b(?:{})\b".format("|".join(f"({spelling})" for spelling in _SPELLINGS)))
_ANY = f"(?:{'|'.join(_SPELLINGS)})"
_RANGE = rf"\b{_ANY}(?:\s*(?:to|and|or|/|-)\s*{_ANY})?\b"
_PARTS = (
    r"(?:pocket|band|lens|layer|spot|zone|patch|horizon|lump|seam|parting|nodule|fragment|clast)"
)
# Terms that tell of a small part of the layer, or of something else
_NOT_OF_THE_LAYER = re.compile(
    rf"\b(?:locally|occasionally|occ|rarely|sometimes|in places|in parts?)\s+(?:becoming )?{_RANGE}"
    rf"|\b{_PARTS}\w* of {_RANGE}"
    rf"|\b{_ANY}\s+(?:in places|in parts?|{_PARTS}|drill|dig|boring|stand|strata|obstruct|landscap)"
)
_LESSER_PART = re.compile(r"(?:\bwith\b|\bw/|\bcontaining\b)[^,]*")
_UP_TO_LAST_TERM = re.compile(r".*(?:soft|firm|stiff|hard)\S*(?: (?:in |to )?\S+)?")
_ONLY_TERMS = re.compile(rf"\s*{_RANGE}(?:,? becoming {_RANGE})?\s*")


@functools.lru_cache(maxsize=4096)
def logged_consistency(description: str) -> str | None:
    """A value for a sample's `consistency`, such as `soft_to_firm`.

    "Firm becoming stiff" spans both terms; "soft locally firm" is soft.
    """
    material, before, after = principal(description)
    if material in (*COARSE, "rock", "made_ground"):
        return None
    levels = _levels(before) or _levels(_trailing_terms(after))
    if not levels:
        return None
    # Of peat, "firm" says that the fibres are pressed together. Of an unnamed material, "hard"
    # is more often rock or an obstruction than clay.
    if material == "peat" and max(levels) > _LEVELS.index("soft"):
        return None
    if material is None and _LEVELS[min(levels)] == "hard" and before.strip().lower() != "hard":
        return None
    return "_to_".join(_LEVELS[level] for level in sorted({min(levels), max(levels)}))


def _levels(phrase: str) -> list[int]:
    spaced = " ".join(phrase.lower().replace("_", " ").split())
    return _levels_up_to_last_term(last[0]) if (last := _UP_TO_LAST_TERM.match(spaced)) else []


@functools.lru_cache(maxsize=4096)  # few texts differ before their colours
def _levels_up_to_last_term(spaced: str) -> list[int]:
    own = _LESSER_PART.sub(" ", _NOT_OF_THE_LAYER.sub(" ", spaced))
    return [(term.lastindex or 1) - 1 for term in _TERM.finditer(own)]


def _trailing_terms(after: str) -> str:
    """American and Australian logs list it after the noun: "Lean CLAY, brown, stiff, moist"."""
    if "," not in after:
        return ""
    items = re.split(r",| and (?=moist|wet|dry)", after.lower())
    return next((item for item in items if _ONLY_TERMS.fullmatch(item)), "")
