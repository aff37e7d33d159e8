"""American logs use the British terms of consistency for weaker soil.

Their "stiff" is 50 to 100 kPa (Terzaghi and Peck), and that of BS 5930 is 75 to 150. The models
learned the British terms.
"""

import re
from collections.abc import Iterable

from service.soil.quantities import CONSISTENCY, INPUTS

AMERICAN_TERMS = (
    "The log is taken as American, from its wording or its depths in feet. Its terms of "
    "consistency then stand for weaker soil than British ones, so each is read one term softer: "
    '"medium stiff" as soft, and "stiff" as firm.'
)

_WORDING = re.compile(r"\b(?:med(?:ium|\.)?[\s_-]*stiff|(?:lean|fat)\s+clay|elastic\s+silt)")
_UNIFIED_SYMBOL = re.compile(r"\b[CM][LH]\b")


def is_american(descriptions: Iterable[str], in_feet: bool = False) -> bool:
    """Whether it has a sign of that, and no more descriptions say "firm", as British logs do."""
    american = british = 0
    for text in descriptions:
        lower = text.lower()
        if _WORDING.search(lower) or (in_feet and _UNIFIED_SYMBOL.search(text)):
            american += 1
        elif "firm" in lower:
            british += 1
    return american >= british and (american > 0 or in_feet)


def british_term(american: str) -> str:
    """One term softer: that British band begins and ends lower than the American one."""
    consistency = INPUTS[CONSISTENCY]
    return consistency.term_of((consistency.level_of(american) or 0) - 1)
