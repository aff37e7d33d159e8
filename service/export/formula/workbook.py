"""A model as a workbook without macros: type a soil, and read the service's answer."""

import io
from typing import Any

from xlsxwriter import Workbook

from service.export.formula.checks import INVALID
from service.export.formula.interval_sheets import write_checks, write_interval
from service.export.formula.sheet import Cell, Formula, Sheet
from service.export.formula.value_sheets import write_model, write_scaling, write_soil
from service.export.wording import CAUTION, identity, short, typical_moisture, with_unit
from service.model.document import ModelDocument
from service.prediction.plausibility import OUTSIDE
from service.prediction.predictor import BEYOND_POSSIBLE
from service.soil.quantities import INPUTS, MOISTURE, SOIL_TYPES
from service.soil.targets import TARGETS

_COVERAGES = (0.5, 0.8, 0.9, 0.95)
_TYPED = {"bg_color": "#FFF8DC", "border": 1, "border_color": "#BFBFBF", "locked": False}
_QUIET = {"font_color": "#566570", "indent": 1}
_NOTE_CHARACTERS = 70  # in a line across the front sheet's last three columns


def formula_workbook(document: ModelDocument, model_id: str) -> bytes:
    highest = document.intervals.coverages[-1]
    coverages = [each for each in _COVERAGES if each <= highest] or [highest]
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        front = Sheet(book, "Predict", 34, 16, 24, 24)
        _write_inputs(front, document, coverages)
        _write_answer(front, document)
        _write_notes(front, document, model_id)
        write_checks(Sheet(book, "Checks", 90, 20), document)
        write_soil(Sheet(book, "Soil", 48, 14), document.equation)
        write_scaling(Sheet(book, "Scaling", 32, 12), document.equation)
        write_model(Sheet(book, "Model", 24, 12), document.equation)
        write_interval(Sheet(book, "Interval", 46, 12), document, coverages)
        front.sheet.hide_gridlines(2)
        front.sheet.fit_to_pages(1, 1)
        # With no password: it only keeps a slip from overwriting a formula or a weight.
        for sheet in book.worksheets():
            sheet.protect("", {"format_columns": True, "format_rows": True})
    return content.getvalue()


def _field(
    sheet: Sheet, label: str, name: str, value: Cell, hint: str, choices: list[Any] | None = None
) -> None:
    row = sheet.row
    sheet.put(0, label)
    sheet.put(1, value, align="right", **_TYPED)
    sheet.put(2, hint, **_QUIET)
    sheet.define(name, sheet.area(row, 1, row, 1))
    if choices:
        sheet.sheet.data_validation(row, 1, row, 1, {"validate": "list", "source": choices})
    sheet.row += 1


def _write_inputs(sheet: Sheet, document: ModelDocument, coverages: list[float]) -> None:
    ranges = {span.input: span.usual for span in document.domain.ranges}
    sheet.add(TARGETS[document.target].quantity.label, bold=True, font_size=15)
    sheet.add("Type in the shaded cells, and leave empty what was not measured.")
    sheet.heading("Soil", "", "Most training rows have", "")
    for name, quantity in INPUTS.items():
        hint = " to ".join(map(short, ranges[name])) if name in ranges else "Not a model input"
        example = None
        if name == MOISTURE:
            hint, example = f"{hint}; required", typical_moisture(document)
        _field(sheet, with_unit(quantity), f"typed_{name}", example, hint)
    kinds = [kind.replace("_", " ") for kind in SOIL_TYPES]
    _field(sheet, "Non-plastic", "typed_non_plastic", None, "", ["yes", "no"])
    _field(sheet, "Soil type", "typed_soil_type", None, "For applicability only", kinds)
    sheet.heading("Options", "", "", "")
    coverage = min(coverages, key=lambda each: abs(each - 0.9))
    # A list of numbers written out would be misread where the decimal mark is a comma.
    _field(
        sheet,
        "Coverage of the interval",
        "coverage",
        coverage,
        "One of " + "; ".join(map(str, coverages)),
    )
    row = sheet.row - 1
    sheet.sheet.data_validation(row, 1, row, 1, {"validate": "list", "source": "=coverages"})
    _field(sheet, "Extrapolate", "extrapolate", "no", "Answer even if outside", ["yes", "no"])


def _write_answer(sheet: Sheet, document: ModelDocument) -> None:
    target = TARGETS[document.target]
    quantity = target.quantity
    low, high = quantity.lowest / BEYOND_POSSIBLE, quantity.highest * BEYOND_POSSIBLE
    refusals = {
        f"verdict={INVALID}": "reason",
        "ISNA(MATCH(coverage,coverages,0))": '"Choose a coverage from the list."',
        f'AND(verdict={OUTSIDE},TRIM(extrapolate)<>"yes")': "reason",
        f"IFERROR(OR(model_value<={low!r},model_value>={high!r}),TRUE)": (
            '"The model gives a value here that no soil has."'
        ),
    }
    refusal = "".join(f"IF({test},{why}," for test, why in refusals.items())
    refusal += '""' + ")" * len(refusals)

    sheet.heading("Answer", "Value", "Interval, from", "to")
    for unit, factor in quantity.units.items():
        value, own = f"model_value/{factor!r}", unit == quantity.unit
        numbers = (value, f"{value}/interval_factor", f"{value}*interval_factor")
        sheet.add(
            f"{quantity.label} ({unit})",
            [Formula(f'IF(refusal="",{number},"")') for number in numbers],
            "answer" if own else "",
            bold=own,
            num_format="[<0.1]0.0000;[<10]0.000;#,##0",
            align="left",
        )
    if target.gives_mv:
        mv = 'IF(AND(refusal="",ISNUMBER(typed_void_ratio)),model_value/(1+typed_void_ratio),"")'
        sheet.add(
            "mv (m2/MN), given the void ratio", [Formula(mv)], num_format="0.000", align="left"
        )
    verdict = Formula('CHOOSE(verdict+1,"inside","edge","outside","invalid input")')
    sheet.add("Applicability", [verdict], "applicability", bold=True)
    warning = Formula('IF(refusal="",reason,"")')
    sheet.add("Main warning (all are in Checks)", [warning], "warning", font_color="#7D5400")
    sheet.add("Why there is no answer", [Formula(refusal)], "refusal", font_color="#A82A22")


def _write_notes(sheet: Sheet, document: ModelDocument, model_id: str) -> None:
    sheet.heading("About", "", "", "")
    for name, fact in [("Use", CAUTION), *identity(document, model_id)]:
        sheet.sheet.merge_range(sheet.row, 1, sheet.row, 3, "")
        sheet.sheet.set_row(sheet.row, 15 * (len(fact) // _NOTE_CHARACTERS + 1))
        sheet.add(name, [fact], text_wrap=True, valign="top")
