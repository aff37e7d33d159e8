"""Whether a specimen was still the soil that is in the ground."""

import re
from collections.abc import Iterable

from service.intake.ags.rows import AgsRow
from service.intake.spelling import means_missing

_NOT = r"(?<!not )(?<!non-)(?<!un)"
_TREATED = rf"{_NOT}\b(?:stabili[sz]ed|(?:lime|cement)[ -](?:treated|added|modified))"
_COMPACTED = rf"{_NOT}\b(?:re-?)?compacted"
_ALTERED = re.compile(f"{_TREATED}|{_COMPACTED}", re.IGNORECASE)
_REMADE = re.compile(rf"{_TREATED}|{_COMPACTED}|{_NOT}\b(?:re-?mou?ld|reconstitut)", re.IGNORECASE)
_REMADE_CODE = re.compile(r"rem|recomp|disturbed", re.IGNORECASE)
# Every such test breaks the soil up first, so remoulding takes nothing from its result.
_BROKEN_UP = ("LLPL", "CLSS", "GRAG")


def natural(rows: list[AgsRow], field: str | None = None) -> list[AgsRow]:
    """The others are reported."""
    return [row for row in rows if not is_left_out([row], field)]


def is_left_out(rows: Iterable[AgsRow], field: str | None = None) -> bool:
    """Reports the first row that shows the specimen not to be natural soil."""
    for row in rows:
        if reason := _why_not_natural(row):
            row.report("skipped", reason, field)
            return True
    return False


def _why_not_natural(row: AgsRow) -> str | None:
    group = row.group
    if row.text("LNMC_ISNT").upper() in ("N", "NO", "FALSE"):
        return "The laboratory says that this is not a natural moisture content."
    if _is_stabilised(row.text(f"{group}_STAB"), row.text(f"{group}_STYP")):
        return "A stabiliser was added to the specimen."
    heading = "LUCT_TYPE" if group == "LUCT" else f"{group}_COND"
    code = row.text(heading)
    # A remark counts only where the condition is not stated.
    condition = f"{code} {row.meaning(heading)}" if code else row.text(f"{group}_REM")
    pattern = _ALTERED if group in _BROKEN_UP else _REMADE
    said = f"{condition} {row.text('SPEC_PREP')}"
    if pattern.search(said) or (code and _REMADE_CODE.match(row.meaning(heading) or code)):
        return "The specimen was remoulded, recompacted or treated."
    return None


def _is_stabilised(amount: str, kind: str) -> bool:
    if amount and not means_missing(amount):
        return bool(amount.strip("0.,% "))
    return bool(kind) and not means_missing(kind)
