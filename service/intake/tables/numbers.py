"""Settles each numeric column's unit and decimal mark, and converts its values."""

from statistics import median

from service.intake.journal import Log, quoted
from service.intake.options import ImportOptions
from service.intake.spelling import (
    FRACTION,
    PLACEHOLDERS,
    density_unit,
    factors,
    find_unit,
    squash,
)
from service.intake.tables.cells import Unusable, Written, decimal_marks
from service.intake.tables.columns import Column
from service.intake.tables.headings import names_of
from service.soil.fields import QUANTITIES
from service.soil.quantities import GRADING, MOISTURE

_SI_UNITS = {"kPa", "MPa", "kgf/cm2", "g/cm3", "kg/m3", "kN/m3", "1/MPa", "cm2/kgf"}
_US_UNITS = {"pcf", "psf", "ksf", "tsf", "psi", "ft2/ton"}
_FRACTIONS_BELOW = 1.5
_RATIOS_BELOW = 5
_SOIL_MOISTURE_PCT = 10
ZERO = Unusable("0 is taken as not tested.")


def drop_false_symbols(columns: list[Column]) -> None:
    """E may be an easting, and "From" a supplier."""
    for column in columns:
        name, numbers = column.report.field, _bare_numbers(column)
        if name in QUANTITIES and column.meaning.symbol and not column.meaning.unit and numbers:
            quantity = QUANTITIES[name]
            if median(numbers) * min(factors(name).values()) > quantity.highest:
                column.leave_out(f"Its values are far too high for {quantity.label.lower()}.")


def convert(
    columns: dict[str, Column], lines: list[int], header: int, options: ImportOptions, log: Log
) -> str:
    """Leaves only floats in Soilcast's units, Unusable and None. Returns the decimal mark."""
    marks = {name: decimal_marks(column.cells, column.values) for name, column in columns.items()}
    table_marks = set().union(*marks.values())
    # Depth comes last, as the other columns may show the system of units.
    for name in sorted(columns, key=lambda name: name == "depth_m"):
        column = columns[name]
        shown: set[str] = {options.decimal} if options.decimal else marks[name] or table_marks
        _settle_marks(name, column, shown, lines, log)
        column.report.unit_choices = [choice or "-" for choice in factors(name)]
        unit = column.report.unit = _unit(name, column, columns, header, options, log) or None
        if unit and unit != QUANTITIES[name].unit:
            message = f"Column {column.name} is converted from {unit}."
            log.add("converted", header, message, name)
        _scale(name, column, unit or QUANTITIES[name].unit)
    _drop_stray_fractions(columns[MOISTURE])
    return options.decimal or ("," if table_marks == {","} else ".")


def _settle_marks(name: str, column: Column, marks: set[str], lines: list[int], log: Log) -> None:
    for index, value in enumerate(column.values):
        if not isinstance(value, Written):
            continue
        text = quoted(column.cells[index])
        if value.note:
            log.add("converted", lines[index], value.note, name)
        if not value.ambiguous:
            continue
        mark = _decimal_mark(name, column, value, marks, "." in text)
        if mark is None:
            low, high = sorted(value.readings.values())
            message = (
                f"{text} in column {column.name} may be {low:g} or {high:g}. "
                'State the decimal mark with the option decimal: "." or ",".'
            )
            log.add("error", lines[index], message, name)
        number = value.readings[mark or "."]
        if mark and mark not in text:
            message = f"{text} is read as {number:g}, as the decimal mark is {quoted(mark)}."
            log.add("converted", lines[index], message, name)
        column.values[index] = Written({".": number}, value.unit)


def _decimal_mark(
    name: str, column: Column, value: Written, marks: set[str], has_point: bool
) -> str | None:
    if len(marks) == 1:
        return next(iter(marks))
    if has_point and not marks and column.meaning.unit not in ("psf", "Pa", "kg/m3", "mm"):
        return "."
    quantity = QUANTITIES[name]
    factor = factors(name)[value.unit or column.meaning.unit or quantity.unit]
    possible = [
        mark
        for mark, number in value.readings.items()
        if quantity.lowest <= number * factor <= quantity.highest
    ]
    return possible[0] if len(possible) == 1 else None


def _bare_numbers(column: Column) -> list[float]:
    """The values that depend on the column's unit."""
    numbers = (
        min(value.readings.values()) if isinstance(value, Written) and not value.unit else value
        for value in column.values
    )
    return [number for number in numbers if isinstance(number, float) and number > 0]


def _unit(
    name: str,
    column: Column,
    columns: dict[str, Column],
    line: int,
    options: ImportOptions,
    log: Log,
) -> str | None:
    quantity, stated, numbers = QUANTITIES[name], column.meaning.unit, _bare_numbers(column)
    if (given := _given_unit(name, column, options)) is not None:
        if (unit := find_unit(name, given)) is not None:
            return unit
        doubt = f"cannot be in {quoted(given)}"
    elif not numbers:
        return stated
    elif not quantity.unit:
        if not stated or median(numbers) > _RATIOS_BELOW:
            return stated
        doubt = "is headed as a percentage, but its values look like plain ratios"
    elif column.meaning.unknown_unit:
        doubt = f"is in {quoted(column.meaning.unknown_unit)}, which is not a known unit for it"
    elif quantity.unit == "%":
        if stated == FRACTION or not _holds_fractions(name, numbers, columns):
            return stated or "%"
        doubt = (
            f"holds values such as {median(numbers):.3g}, which look like fractions or cells "
            "formatted as percentages"
        )
    elif quantity.unit == "g/cm3":
        typical = median(numbers)
        if stated and quantity.lowest <= typical * factors(name)[stated] <= quantity.highest:
            return stated
        if unit := density_unit(typical):
            message = f"Column {column.name} is read in {unit}: no other unit fits its values."
            log.add("note", line, message, name)
        if unit or stated:
            return unit or stated
        doubt = "has no unit"
    elif stated:
        return stated
    elif name == "depth_m" and _is_metric(columns):
        log.add("note", line, f"Column {column.name} is read in m, as the table is metric.", name)
        return "m"
    else:
        doubt = "has no unit"
    choices = column.report.unit_choices
    example = FRACTION if quantity.unit == "%" else choices[0]
    column.report.needs_unit = True
    message = (
        f"Column {column.name} ({quantity.label.lower()}) {doubt}. State its unit, one of "
        f"{', '.join(choices)}: in brackets in the heading, or with the option units, as "
        f'{{{column.name}: "{example}"}}.'
    )
    log.add("error", line, message, name)
    return None


def _given_unit(name: str, column: Column, options: ImportOptions) -> str | None:
    spelled = {squash(key): unit for key, unit in options.units.items()}
    for key in (column.report.heading, *names_of(column.parts)):
        if squash(key) in spelled:
            return options.units.get(key, spelled[squash(key)])
    # A unit given for a field serves many files, so it yields to a heading that states its own.
    own = column.meaning.unit not in (None, "%")
    return None if own else options.units.get(name)


def _holds_fractions(name: str, numbers: list[float], columns: dict[str, Column]) -> bool:
    if name not in GRADING:
        return median(numbers) < _FRACTIONS_BELOW
    # A few samples of clay may well hold under 1% of sand each.
    others = [_bare_numbers(columns[other]) for other in GRADING if other in columns]
    return max(numbers) <= 1 and (len(numbers) > 4 or all(max(n, default=0) <= 1 for n in others))


def _drop_stray_fractions(moisture: Column) -> None:
    """A lone 0.35 among percentages is a cell that a spreadsheet showed as 35%."""
    numbers = _bare_numbers(moisture)
    if moisture.report.heading != MOISTURE and numbers and median(numbers) > _SOIL_MOISTURE_PCT:
        for index, value in enumerate(moisture.values):
            if isinstance(value, float) and 0 < value < 1:
                reason = f"{value:g} looks like a fraction, in a column of percentages."
                moisture.values[index] = Unusable(reason)


def _is_metric(columns: dict[str, Column]) -> bool:
    units = {column.report.unit for column in columns.values()}
    return not units.isdisjoint(_SI_UNITS) and units.isdisjoint(_US_UNITS)


def _scale(name: str, column: Column, unit: str) -> None:
    by_unit, zero_is_possible = factors(name), QUANTITIES[name].lowest <= 0
    for index, value in enumerate(column.values):
        if isinstance(value, Written):
            number, factor = next(iter(value.readings.values())), by_unit[value.unit or unit]
        elif isinstance(value, float):
            number, factor = value, by_unit[unit]
        else:
            continue
        if number == 0 and not zero_is_possible:
            column.values[index] = ZERO
        elif number in PLACEHOLDERS:
            column.values[index] = Unusable(f"{number:g} is taken as not tested.")
        else:
            column.values[index] = number if factor == 1 else float(f"{number * factor:.12g}")
