"""How headings, cells and sheets name a kind of strength test."""

import functools
import re

from service.intake.spelling import fold

OTHER_TEST = "other"

# Matched against folded text. The first that fits is taken.
_PATTERNS = {
    OTHER_TEST: r"(?<!un )consolidated|(?<!non )(?<!un )drained|direct shear|simple shear"
    r"|shear ?box|ring shear|remou?lded|residual|pressuremeter|dilatometer|estimated|correlat\w+"
    r"|cat truc tiep"
    r"|直剪|^(?:c[ia]?[ud]m?|ck0?u|c[ia]u[ce]|ds[st]?|cptu?|dmt|pmt|spt)(?: triaxial| test)?$",
    "field_vane": r"(?:field|in ?situ|borehole) (?:shear )?vane(?: shear)?|fvt?|vst|ivan|d ?2573"
    r"|feldflugel\w*|scissometre|cat canh(?: hien truong)?|十字板",
    "hand_vane": r"(?:(?:hand|held|lab|laboratory|pocket|mini|miniature|pilcon|shear) ?)*vane"
    r"(?: shear)?|tor ?vane|tv|hs?vp?|lvt?|lvan|d ?4648|\w*flugel\w*|veleta|palheta",
    "fall_cone": r"(?:fall|falling|drop|swedish) ?cone|fct?|17892 6|fallkegel|fallkon",
    "penetrometer": r"(?:(?:pocket|hand) ?)?penetrometer|(?:pocket|hand) pen|ppt?|hp"
    r"|taschenpenetrometer",
    "unconfined": r"unconfined(?: compress\w+)?|uc[st]?|d ?2166|17892 7|einaxial\w*"
    r"|compres+ion simple|nen no hong|无侧限抗压强度|无侧限|一軸圧縮強さ",
    "triaxial": r"(?:un ?consolidated|quick) undrained(?: triaxial)?|(?:uu )?triaxial(?: uu)?"
    r"|(?:tx ?)?uu[mt]?|qu[tm]|d ?2850|17892 8|三轴",
}
# In capitals, CU is a consolidated test and not a strength.
_CONSOLIDATED = re.compile(r"(?<![A-Za-z])C(?:[IA]|K[0o])?[UD][CEM]?(?![A-Za-z])")
_TESTS = {
    test: re.compile(rf"(?<![a-z0-9])(?:{pattern})(?![a-z0-9])")
    for test, pattern in _PATTERNS.items()
}


@functools.lru_cache(maxsize=1024)
def split_test(text: str) -> tuple[str | None, str]:
    """The kind of test that a text names, and the rest of the text, folded."""
    folded = fold(text)
    if _CONSOLIDATED.search(text) and not (text.isupper() and "(" in text):
        return OTHER_TEST, _CONSOLIDATED.sub(" ", folded.upper()).lower().strip()
    for test, pattern in _TESTS.items():
        if pattern.search(folded):
            return test, pattern.sub(" ", folded).strip()
    return None, folded


def named_test(text: str) -> str | None:
    """OTHER_TEST for one that gives no undrained strength of natural soil."""
    return split_test(text)[0]
