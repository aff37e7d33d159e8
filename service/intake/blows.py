"""How people write an SPT's result."""

import re

from service.intake.spelling import fold

_STATED = re.compile(r"\bN\s*(?:=\s*|(?=>))([^(),;]+)", re.IGNORECASE)
_DRIVE = re.compile(
    r"(?P<blows>\d{1,4})\s*(?:/|for|@|blows for)\s*(?P<length>\d+(?:[.,]\d+)?)\s*"
    r"(?P<unit>mm|cm|m|\"|''|in(?:ch(?:es)?)?\.?|ft|')?",
    re.IGNORECASE,
)
_BOUND = re.compile(r"[>≥]\s*(\d{1,4})|(\d{1,4})\s*(?:\+|\*|R|ref\.?|refusal)", re.IGNORECASE)
_NO_BLOWS = re.compile(r"wo[hr]|w[hr]|weight of (?:hammer|rods?)|self weight")
_MILLIMETRES = {"mm": 1, "cm": 10, "m": 1000, "ft": 304.8, "'": 304.8}
_FULL_DRIVE_MM = 300


def read_blows(text: str) -> tuple[float, bool] | None:
    """N, and whether the drive stopped short, so that N is only a lower bound."""
    stated = _STATED.search(text)
    text = stated[1].strip() if stated else re.sub(r"(?<=.)\(.*", "", text).strip()
    if _NO_BLOWS.fullmatch(fold(text)):
        return 0.0, False
    if re.fullmatch(r"\d{1,4}", text, re.ASCII):
        return float(text), False
    if bound := _BOUND.fullmatch(text):
        return float(bound[1] or bound[2]), True
    if drive := _DRIVE.fullmatch(text):
        return float(drive["blows"]), not _is_full(drive)
    return _increments(text)


def _is_full(drive: re.Match[str]) -> bool:
    length, unit = float(drive["length"].replace(",", ".")), (drive["unit"] or "").lower()
    if not unit:
        return length in (12, 30, 300) and int(drive["blows"]) < 50
    return length * _MILLIMETRES.get(unit, 25.4) >= _FULL_DRIVE_MM


def _increments(text: str) -> tuple[float, bool] | None:
    """Of 150 mm, as "3-5-8", or of 75 mm, as "2,3/3,4,4,5". The first 150 mm seat the sampler."""
    if re.fullmatch(r"\d{1,3}(?:\s*[-,/ ]\s*\d{1,3}){5}", text):
        return float(sum(map(int, re.findall(r"\d+", text)[2:]))), False
    *whole, last = re.split(r"\s*[-,;]\s*", text.replace("/", "-") if text.count("/") > 1 else text)
    short = _DRIVE.fullmatch(last)
    counts = [*whole, short["blows"] if short else last]
    if not all(re.fullmatch(r"\d{1,3}", count) for count in counts):
        return None
    if len(counts) not in ((2, 3, 4) if short else (3, 4)):
        return None
    return float(sum(map(int, counts[1:3]))), bool(short) and len(counts) < 4
