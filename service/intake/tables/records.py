"""One row of converted columns → a record."""

import re

from service.errors import InvalidInput, refusal
from service.intake.journal import quoted
from service.intake.spelling import means_non_plastic, squash
from service.intake.tables.cells import NON_PLASTIC, Unusable
from service.intake.tables.columns import STRENGTH, Column
from service.intake.tables.numbers import ZERO
from service.intake.tables.sheet import text_of
from service.soil import causes
from service.soil.checking import check_sample
from service.soil.descriptions.soil_type import principal_soil
from service.soil.fields import RESULTS
from service.soil.quantities import GRADING, LABELS, MOISTURE
from service.soil.sample import Record, Sample
from service.text import storable

Dropped = dict[str, str]

_LIMITS = ("liquid_limit_pct", "plastic_limit_pct")
_INDICES = ("plasticity_index_pct", "liquidity_index")
_LOWEST_LIMIT_PCT = 2
_YES = {"true", "yes", "y", "1", "x", "wahr", "vrai"}
_TESTS = {
    "vane": re.compile(r"vane|^(hv|hsv|lv|fv|vst|fvt)$"),
    "triaxial": re.compile(r"^(uu|qu[tm])|unconsolidated|^(quick|undrained)*triaxial$"),
    "consolidated": re.compile(r"^(c[ia]?[ud]|consolidated)"),
    "shear box": re.compile(r"directshear|shearbox|^ds$"),
    "penetrometer": re.compile(r"penetrometer|^pp$"),
}
_GUARDED_FORMULA = re.compile(r"'+[=+\-@]")


def make_record(columns: dict[str, Column], index: int, test: str) -> tuple[Record, Dropped]:
    """The row's record, and the reason for each value that was left out of it."""
    record: Record = {}
    dropped: Dropped = {}
    for name, column in columns.items():
        if column.values:
            value = column.values[index]
            if isinstance(value, float):
                record[name] = value
            elif value is NON_PLASTIC:
                record["non_plastic"] = True
            elif isinstance(value, Unusable):
                dropped[name] = value.reason
        elif text := text_of(column.cells[index]):
            _take_text(record, name, text)
    stated_test = record.pop("strength_test", test)
    if stated_test != test and record.pop(STRENGTH, None):
        dropped[STRENGTH] = (
            f"This is a {stated_test} test, and strength_test is {quoted(test)}. To take every "
            f"row, ignore column {columns['strength_test'].name} in the mapping."
        )
    _drop_placeholders(record, dropped)
    return record, dropped


def _take_text(record: Record, name: str, text: str) -> None:
    if name in LABELS:
        record[name] = storable(text[1:] if _GUARDED_FORMULA.match(text) else text)
    elif name == "soil_type":
        if soil := principal_soil(text):
            record[name] = soil
    elif name == "non_plastic":
        if squash(text) in _YES or means_non_plastic(text):
            record[name] = True
    elif test := named_test(text):
        record[name] = test


def named_test(text: str) -> str | None:
    spelled = squash(text)
    return next((test for test, pattern in _TESTS.items() if pattern.search(spelled)), None)


def _drop_placeholders(record: Record, dropped: Dropped) -> None:
    for name in _LIMITS:
        if 0 < record.get(name, 0) < _LOWEST_LIMIT_PCT:
            dropped[name] = f"{record.pop(name):g} looks like a fraction, not a percentage."
    # A spreadsheet goes on computing the indices from limits that are zero or blank.
    liquid, plastic = (record.get(name) for name in _LIMITS)
    index = record.get(_INDICES[0])
    untested = ZERO.reason in map(dropped.get, _LIMITS) or not (liquid or plastic)
    if index is not None and not plastic and (index == liquid or (index <= 0 and untested)):
        for name in _INDICES:
            if record.pop(name, None) is not None:
                dropped[name] = "It was computed from limits that were not tested."
    grading = [name for name in GRADING if name in record]
    if len(grading) > 1 and not any(record[name] for name in grading):
        for name in grading:
            del record[name]
            dropped[name] = ZERO.reason
    for name, quantity in RESULTS.items():
        if name in record and not quantity.lowest <= record[name] <= quantity.highest:
            dropped[name] = causes.out_of_range(quantity, record.pop(name))


def checked(record: Record, dropped: Dropped) -> Sample | InvalidInput:
    if MOISTURE not in record:
        reason = f"No moisture content. {dropped.pop(MOISTURE, '')}".strip()
        return refusal("invalid_sample", MOISTURE, reason)
    try:
        return check_sample(record)
    except InvalidInput as problem:
        reasons = dict.fromkeys(error.message for error in problem.errors)
        return InvalidInput(problem.code, " ".join(reasons), problem.errors)
