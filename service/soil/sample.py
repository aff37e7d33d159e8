"""A record as users send it → a checked sample, with what follows from it derived."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from typing_extensions import TypedDict

from service import limits
from service.errors import FieldError, InvalidInput
from service.soil import causes, phases
from service.soil.fields import RESULTS
from service.soil.quantities import ALIASES, GRADING, INPUTS, LABELS, REQUIRED, SOIL_TYPES
from service.text import storable, text_fault

Record = dict[str, Any]

_INPUT_RANGES = {name: (quantity.lowest, quantity.highest) for name, quantity in INPUTS.items()}
GRADING_SUM = 102  # three rounded percentages may pass 100 a little
# Laboratories round the limits to whole numbers, so a stated index is off by this much unremarked.
_INDEX_ROUNDING = {"plasticity_index_pct": 1.0, "liquidity_index": 0.05}


class Notice(TypedDict):
    """Something to know about an answer that was still given."""

    code: str
    field: str
    message: str


@dataclass(slots=True)
class Sample:
    """Absent means not measured. Non-plastic soil has no plastic limit, PI or LI in `values`."""

    values: dict[str, float]  # inputs, stated and derived
    derived: dict[str, float]
    measured: dict[str, float]
    labels: dict[str, str | int]
    warnings: list[Notice]
    non_plastic: bool = False
    soil_type: str | None = None


def check_sample(record: object) -> Sample:
    """Raises InvalidInput, naming every field at fault and the likely cause."""
    if not isinstance(record, dict):
        raise _refusal([FieldError("sample", "A sample is a JSON object of names and values.")])
    values: dict[str, float] = {}
    sample = Sample(values, {}, {}, {}, [])
    errors: list[FieldError] = []
    for name, value in record.items():
        # Nearly every field is an input within its range, so that case costs least.
        bounds = _INPUT_RANGES.get(name)
        if bounds and type(value) is float and bounds[0] <= value <= bounds[1]:
            values[name] = value
        elif message := _take_field(sample, name, value, record):
            errors.append(FieldError(storable(name), message))
            if len(errors) == limits.REPORTED_ERRORS:
                break
    if record.get(REQUIRED) is None:
        errors.append(FieldError(REQUIRED, "Moisture content is required, in percent."))
    if not errors:
        _check_grading(values, errors)
        _derive_densities(sample, errors)
        _derive_plasticity(sample, errors)
    if errors:
        raise _refusal(errors)
    return sample


def check_samples(records: Iterable[object]) -> list[Sample]:
    """All or nothing: raises InvalidInput with the index of each row at fault."""
    samples: list[Sample] = []
    errors: list[FieldError] = []
    for row, record in enumerate(records):
        try:
            samples.append(check_sample(record))
        except InvalidInput as problem:
            errors += [FieldError(error.field, error.message, row) for error in problem.errors]
            if len(errors) >= limits.REPORTED_ERRORS:
                break
    if errors:
        raise _refusal(errors[: limits.REPORTED_ERRORS])
    return samples


def labels_of(record: object) -> dict[str, str | int]:
    """Whichever labels are sound, so that a refused row can still be told apart."""
    sample = Sample({}, {}, {}, {}, [])
    if isinstance(record, dict):
        for name in LABELS:
            _take_field(sample, name, record.get(name), record)
    return sample.labels


def _refusal(errors: list[FieldError]) -> InvalidInput:
    first = errors[0]
    row = "" if first.row is None else f"Row {first.row}, "
    more = f" ({len(errors) - 1} more in `errors`.)" if len(errors) > 1 else ""
    return InvalidInput("invalid_sample", f"{row}{first.field}: {first.message}{more}", errors)


def _take_field(sample: Sample, given: str, value: Any, record: Mapping[str, Any]) -> str | None:
    """Puts one field into the sample, or says why it cannot."""
    name = ALIASES.get(given, given)
    if quantity := INPUTS.get(name) or RESULTS.get(name):
        if value is None:
            return None
        if type(value) is bool or not isinstance(value, (int, float)):
            return causes.not_a_number(quantity, value)
        if not quantity.lowest <= value <= quantity.highest:
            return causes.out_of_range(quantity, value)
        if name != given and record.get(name) not in (None, value):
            return f"This is another name for {name}, and the two differ. Give one."
        (sample.values if name in INPUTS else sample.measured)[name] = float(value)
    elif name not in (*LABELS, "non_plastic", "soil_type"):
        return causes.unknown_field(name)
    elif value is None:
        return None
    elif name == "non_plastic":
        if type(value) is not bool:
            return "Give true or false."
        sample.non_plastic = value
    elif name == "soil_type":
        spelled = value.strip().lower().replace(" ", "_") if isinstance(value, str) else None
        if spelled not in SOIL_TYPES:
            return f"Use one of: {', '.join(SOIL_TYPES)}."
        sample.soil_type = spelled
    elif type(value) is int and abs(value) < 2**53:
        sample.labels[name] = value
    elif not isinstance(value, str):
        return "A label is text or a whole number."
    elif fault := text_fault(value):
        return fault
    else:
        sample.labels[name] = value
    return None


def _check_grading(values: Mapping[str, float], errors: list[FieldError]) -> None:
    total = values.get("sand_pct", 0) + values.get("silt_pct", 0) + values.get("clay_pct", 0)
    if total > GRADING_SUM:
        message = (
            f"Sand, silt and clay sum to {total:g}%. Give each fraction by itself: "
            "percentages passing a sieve, or fines, include the finer fractions."
        )
        errors += [FieldError(name, message) for name in GRADING if name in values]


def _derive_densities(sample: Sample, errors: list[FieldError]) -> None:
    values = sample.values
    wet, dry = values.get("wet_density_g_cm3"), values.get("dry_density_g_cm3")
    if wet and dry:
        if dry > wet:
            message = f"Dry density {dry:g} is above wet density {wet:g}. Are they swapped?"
            errors.append(FieldError("dry_density_g_cm3", message))
    elif wet:
        _derive(sample, "dry_density_g_cm3", phases.dry_density(wet, values[REQUIRED]))
    elif dry:
        _derive(sample, "wet_density_g_cm3", phases.wet_density(dry, values[REQUIRED]))


def _derive_plasticity(sample: Sample, errors: list[FieldError]) -> None:
    values = sample.values
    liquid, plastic = values.get("liquid_limit_pct"), values.get("plastic_limit_pct")
    index = values.get("plasticity_index_pct")
    if liquid and plastic:
        if plastic > liquid:
            message = f"Plastic limit {plastic:g} is above liquid limit {liquid:g}."
            errors.append(FieldError("plastic_limit_pct", f"{message} Are they swapped?"))
            return
        index = _derive(sample, "plasticity_index_pct", liquid - plastic)
    elif index and liquid:
        if index > liquid - INPUTS["plastic_limit_pct"].lowest:
            message = f"Plasticity index {index:g} must be below the liquid limit, {liquid:g}."
            errors.append(FieldError("plasticity_index_pct", f"{message} Are they swapped?"))
            return
        plastic = _derive(sample, "plastic_limit_pct", liquid - index)
    elif index and plastic:
        _derive(sample, "liquid_limit_pct", plastic + index)

    if index and sample.non_plastic:
        message = f"The soil has a plasticity index of {index:g}, so it is not non-plastic."
        errors.append(FieldError("non_plastic", message))
    elif index == 0 or sample.non_plastic:
        _mark_non_plastic(sample)
    elif index and plastic:
        _derive(sample, "liquidity_index", (values[REQUIRED] - plastic) / index)


def _mark_non_plastic(sample: Sample) -> None:
    if not sample.non_plastic:
        message = "With a plasticity index of zero, the soil is taken as non-plastic."
        sample.warnings.append(Notice(code="non_plastic", field="non_plastic", message=message))
    sample.non_plastic = True
    for name in ("plastic_limit_pct", "plasticity_index_pct", "liquidity_index"):
        sample.values.pop(name, None)


def _derive(sample: Sample, name: str, value: float) -> float:
    stated = sample.values.get(name)
    if stated is not None and abs(stated - value) > _INDEX_ROUNDING[name]:
        message = f"{INPUTS[name].label} {stated:g} disagrees with the limits; {value:.4g} is used."
        sample.warnings.append(Notice(code="recomputed", field=name, message=message))
    # Nine decimals hide binary noise such as 30.499999999999996; round() is several times slower.
    sample.values[name] = sample.derived[name] = value = (value * 1e9 + 0.5) // 1 / 1e9
    return value
