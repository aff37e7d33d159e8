"""What a heading may say besides a name: a unit, a multiplier, a load step."""

import re
from typing import NamedTuple

from service.intake.measures import STRENGTH
from service.intake.spelling import squash
from service.intake.unit_spellings import factors, find_unit, unit_spellings

Step = tuple[float, float]

BRACKETS = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")
_SUPERSCRIPTS = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹−–", "-+0123456789--")
_TIMES = r"(?:(?<![a-z])x|[×*·])\s*"
_MULTIPLIER = re.compile(
    rf"(?:{_TIMES}|(?<![\d.,-]))(?:10\s*(?:\^|\*\*|e|(?=[-−–⁻⁰¹²³⁴⁵⁶⁷⁸⁹]))"
    r"\s*[({]?(?P<power>[-+−–⁻⁺]?\s?[\d¹²³⁴⁵⁶⁷⁸⁹])(?:(?<=[({]..)[)}]|(?<=[({].)[)}])?"
    r"|(?:1(?:[.,]0+)?|(?<!\w))e(?P<exponent>[-+]0?\d)|1e(?P<plain>\d))(?![\d.,])"
    rf"|(?:{_TIMES}|(?<=[(\[])|^)(?P<number>0[.,]0*1|1[, ]?000|10+)(?![\d.,])(?!\s*[-–~÷]\s*\d)"
    r"|(?:(?<=[(\[ ])|^)1?/(?P<divisor>10+)(?!\d)",
    re.IGNORECASE,
)
_NUMBER = r"\d+(?:[.,]\d+)?"
_STEP = re.compile(
    rf"(?:(?:at|for|over|@)\s*)?({_NUMBER})\s*(?:-|–|to|~|÷|_)\s*({_NUMBER})"
    r"(?:\s*([kM]Pa|kN/m[2²]|kgf?/cm[2²]|[ptk]sf)(?![-⁻^]))?",
    re.IGNORECASE,
)


class Multiplier(NamedTuple):
    factor: float
    # "10² kPa" is a unit. "e × 100" may as well say that the numbers have been multiplied.
    is_unit: bool


def split_multiplier(text: str) -> tuple[Multiplier | None, str]:
    found = _MULTIPLIER.search(text)
    if not found:
        return None, text
    if found["number"]:
        digits = found["number"]
        factor = float(digits.replace(",", ".") if digits[0] == "0" else re.sub("[, ]", "", digits))
    elif found["divisor"]:
        factor = 1 / int(found["divisor"])
    else:
        power = found["power"] or found["exponent"] or found["plain"]
        factor = 10.0 ** int(power.translate(_SUPERSCRIPTS).replace(" ", ""))
    before, after = text[: found.start()], text[found.end() :]
    rest = re.sub(r"[(\[]\s*[)\]]", "", f"{before} {after}").strip()
    return Multiplier(factor, factor < 1 or after.strip()[:1].isalpha()), rest


def split_step(text: str) -> tuple[Step | None, str]:
    """In kPa. Without a unit, a1-2 counts in hundreds of kPa and a0.1-0.2 in MPa."""
    found = _STEP.search(text)
    if not found:
        return None, text
    start, end = (float(number.replace(",", ".")) for number in found.groups()[:2])
    if found[3]:
        factor = factors(STRENGTH)[find_unit(STRENGTH, found[3]) or "kPa"]
    elif (end <= 0.4 or (start, end) == (0.4, 0.8)) and "cm" not in text:
        factor = 1000
    else:
        factor = 1 if end >= 20 else 100
    rest = f"{text[: found.start()]} {text[found.end() :]}"
    return ((round(start * factor, 1), round(end * factor, 1)) if end > start else None), rest


def stated_unit(field: str, heading: str) -> str | None:
    """The unit in brackets, or at the end, of a heading whose name is unknown."""
    words = re.split(r"[\s_,]+", heading)
    endings = [" ".join(words[-count:]) for count in (3, 2, 1) if count < len(words)]
    spelled = map(squash, (*BRACKETS.findall(heading), *endings))
    return next(filter(None, map(unit_spellings(field).get, spelled)), None)


def without_unit(field: str, heading: str) -> str:
    bare = BRACKETS.sub(lambda inside: "" if find_unit(field, inside[1]) else inside[0], heading)
    ending = re.search(r"[\s_,]+(?:in )?([^\s_,]+)$", bare.strip())
    return (bare[: ending.start()] if ending and find_unit(field, ending[1]) else bare).strip()
