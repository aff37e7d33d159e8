"""A model as equations and rules. Each line of the form `name = ...` can be run as it stands."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from service.export.memberships import membership_word, peak
from service.export.wording import CAUTION, identity, short, with_unit
from service.model.document import ModelDocument
from service.model.equation import (
    Adjustment,
    Equation,
    Feature,
    FuzzyComponent,
    LinearComponent,
    NetworkComponent,
)
from service.soil.quantities import INPUTS
from service.soil.targets import TARGETS

_FUNCTIONS = {"identity": "", "log": "ln", "asinh": "asinh"}


def formula_text(document: ModelDocument, model_id: str) -> str:
    equation = document.equation
    # A line break in a user's text could pass for an equation.
    lines = [f"{name}: {' '.join(fact.split())}" for name, fact in identity(document, model_id)]
    lines += _paragraph(
        f"{CAUTION} These equations give the value alone. The workbook (format=xlsx) adds its "
        "interval, and checks that the model applies."
    )
    lines += _scaling(document)
    for number, part in enumerate(equation.components, 1):
        if isinstance(part, NetworkComponent):
            lines += _network(part, number)
        elif isinstance(part, FuzzyComponent):
            lines += _rules(document, part, number)
        else:
            lines += _plane(part, number)
    lines += _result(document)
    lines += _gaps(equation)
    return "\n".join(lines) + "\n"


def _heading(title: str) -> list[str]:
    return ["", title, "-" * len(title)]


def _paragraph(text: str) -> list[str]:
    return ["", *textwrap.wrap(text, 100)]


def _signed(number: float) -> str:
    return f"{'-' if number < 0 else '+'} {abs(number):.9g}"


def _sum(constant: float, weights: Iterable[float], name: str = "z") -> str:
    terms = (f" {_signed(weight)}*{name}{i}" for i, weight in enumerate(weights, 1) if weight)
    return f"{constant:.9g}{''.join(terms)}"


def _scaling(document: ModelDocument) -> Iterator[str]:
    yield from _heading("Inputs, and the range that most training rows have")
    for span in document.domain.ranges:
        low, high = map(short, span.usual)
        yield f"{span.input:<22}{with_unit(INPUTS[span.input]):<25}{low} to {high}"
    yield from _heading("Scaling")
    for i, feature in enumerate(document.equation.features, 1):
        yield f"z{i} = {_scaled(feature)}"


def _scaled(feature: Feature) -> str:
    quantity, term = INPUTS[feature.input], feature.input
    if (feature.lowest, feature.highest) != (quantity.lowest, quantity.highest):
        term = f"min(max({term}, {feature.lowest:.9g}), {feature.highest:.9g})"
    if feature.shift:
        term += f" {_signed(feature.shift)}"
    if function := _FUNCTIONS[feature.transform]:
        term = f"{function}({term})"
    return f"({term} {_signed(-feature.centre)}) / {feature.scale:.9g}"


def _plane(part: LinearComponent, number: int) -> Iterator[str]:
    yield from _heading(f"Part {number}: a plane")
    yield f"y{number} = {_sum(part.intercept, part.slopes)}"


def _network(part: NetworkComponent, number: int) -> Iterator[str]:
    yield from _heading(f"Part {number}: a network of {part.units} hidden neurons")
    neurons = zip(part.hidden_bias, part.hidden_weights, strict=True)
    for i, (bias, weights) in enumerate(neurons, 1):
        yield f"h{number}_{i} = tanh({_sum(bias, weights)})"
    output = _sum(part.output_bias, part.output_weights, f"h{number}_")
    if any(part.linear_weights):
        output += _sum(0, part.linear_weights).removeprefix("0")
    yield f"y{number} = {output}"


def _rules(document: ModelDocument, part: FuzzyComponent, number: int) -> Iterator[str]:
    yield from _heading(f"Part {number}: a fuzzy system of {part.units} rules")
    names = [f"{number}_{i}" for i in range(1, part.units + 1)]
    rules = zip(names, part.centres, part.widths, part.intercepts, part.slopes, strict=True)
    for name, centres, widths, intercept, slopes in rules:
        yield f"Rule {name}"
        yield from _conditions(document, centres, widths)
        yield f"  THEN the rule proposes p{name}, with the strength exp(-d{name}/2)."
        yield f"p{name} = {_sum(intercept, slopes)}"
        squares = (
            f"((z{i} {_signed(-centre)})/{width:.9g})^2"
            for i, (centre, width) in enumerate(zip(centres, widths, strict=True), 1)
        )
        yield f"d{name} = {' + '.join(squares)}"
        yield ""
    yield "The strengths, relative to the strongest, weigh the proposals."
    distances = ", ".join(f"d{name}" for name in names)
    yield f"d{number} = {f'min({distances})' if part.units > 1 else distances}"
    yield from (f"s{name} = exp((d{number} - d{name})/2)" for name in names)
    weighted = " + ".join(f"s{name}*p{name}" for name in names)
    yield f"y{number} = ({weighted}) / ({' + '.join(f's{name}' for name in names)})"


def _conditions(
    document: ModelDocument, centres: Sequence[float], widths: Sequence[float]
) -> Iterator[str]:
    terms = zip(document.equation.features, centres, widths, strict=True)
    conditions = []
    for i, (feature, centre, width) in enumerate(terms):
        quantity = INPUTS[feature.input]
        if word := membership_word(document, i, centre, width):
            at = f"{short(peak(feature, centre))} {quantity.unit}".strip()
            conditions.append(f"{quantity.label.lower()} is {word} (fullest at {at})")
    first, *rest = conditions or ["the soil is any usual one"]
    yield f"  IF   {first}"
    yield from (f"  AND  {condition}" for condition in rest)


def _result(document: ModelDocument) -> Iterator[str]:
    equation, quantity = document.equation, TARGETS[document.target].quantity
    yield from _heading(with_unit(quantity))
    weights = (part.weight for part in equation.components)
    yield f"y = {_sum(0, weights, 'y').removeprefix('0 + ')}"
    is_log, adjustment = equation.output == "log", equation.adjustment
    if adjustment == Adjustment():
        yield f"{quantity.name} = {'exp(y)' if is_log else 'y'}"
    else:
        slope = f"{_signed(adjustment.slope)}*{'y' if is_log else 'ln(y)'}"
        yield f"{quantity.name} = exp({adjustment.intercept:.9g} {slope})"
    if not is_log:
        yield "Where y is zero or negative, the model has no answer."


def _gaps(equation: Equation) -> Iterator[str]:
    yield from _heading("Inputs that were not measured")
    yield "First derive what you can, with the moisture content w in percent:"
    yield "  PI is LL - PL, and LI is (w - PL) / PI."
    yield "  Dry density is wet density / (1 + w/100)."
    yield f"  Void ratio is {equation.particle_density:g} / dry density - 1."
    yield from _paragraph(
        "Each z that is still missing is m[missing] + C[missing, given] C[given, given]^-1 "
        "(z[given] - m[given]), with this mean m and covariance C."
    )
    yield ""
    rows = [(f"C{i}", row) for i, row in enumerate(equation.gaps.covariance, 1)]
    for name, row in [("m", equation.gaps.mean), *rows]:
        yield f"{name:<4}{''.join(f'{number:>17.9g}' for number in row)}"
