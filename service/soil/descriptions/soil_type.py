"""A soil description → its principal soil type."""

import functools
import re
import unicodedata

_TYPES = {
    **{name: name for name in ("clay", "silt", "peat", "sand", "gravel")},
    "cobble": "gravel",
    "boulder": "gravel",
}
_NOUN = f"({'|'.join(_TYPES)})"
_CAPITALISED = re.compile(rf"\b{_NOUN.upper()}S?\b")
_ANY_CASE = re.compile(rf"\b{_NOUN}s?\b")
_MADE_GROUND = re.compile(r"\bmade[\s_-]*ground\b|^\W*fill\b|\(fill\)", re.IGNORECASE)
_ROCK = re.compile(
    r"\b(?:(?:BED)?ROCK|\w{3,}STONE|CHALK|COAL|SHALE|CONGLOMERATE|BRECCIA|DOLOMITE"
    r"|SLATE|SCHIST|GNEISS|PSAMMITE|PELITE|QUARTZITE|BASALT|DOLERITE|GRANITE|ANDESITE|TUFF)\b"
    r"(?!(?i:\s(?:fragment|clast|lump|band|gravel|cobble|boulder|fill)))"
)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_MINOR_PARTS = re.compile(r"\b(?:with|containing|trace|some)\b|\.\s|;", re.IGNORECASE)
_GROUP_SYMBOL = re.compile(r"(?:([CMSG])[LIHVEWPMC]|PT)(?:[-/ ]+[CMSG][LIHVEWPMC])?")
_GROUP_TYPES = {"C": "clay", "M": "silt", "S": "sand", "G": "gravel", None: "peat"}


@functools.lru_cache(maxsize=4096)
def principal_soil(description: str) -> str | None:
    """None for topsoil, and for a mixture of fine and coarse soil such as "SAND and CLAY"."""
    description = unicodedata.normalize("NFKC", description)
    if symbol := _GROUP_SYMBOL.fullmatch(description.strip().upper()):
        return _GROUP_TYPES[symbol[1]]
    if _MADE_GROUND.search(description):
        return "made_ground"
    # Brackets name the formation, as in "dense SAND (LONDON CLAY)".
    parts = _MINOR_PARTS.split(_ASIDE.sub(" ", description))
    # BS 5930 puts the principal name in capitals; otherwise it ends the first phrase.
    for part in parts if not description.isupper() else ():
        if names := _CAPITALISED.findall(part):
            types = [_TYPES[name.lower()] for name in names]
            mixed = len({name in ("sand", "gravel") for name in types}) > 1
            return None if mixed else types[0]
        if "TOPSOIL" in part:
            return None
        if _ROCK.search(part) and (part is parts[0] or not _ANY_CASE.search(parts[0].lower())):
            return "rock"
    if names := _ANY_CASE.findall(parts[0].lower()):
        return _TYPES[names[-1]]
    return "rock" if _ROCK.search(parts[0].upper()) else None
