"""Mirrors `service.prediction.applicability`."""

from collections.abc import Iterator

from service.export.formula.checks.check import Check, graded
from service.export.formula.names import variables
from service.export.wording import usual_range
from service.model.document import ModelDocument
from service.model.findings import EDGE, OUTSIDE
from service.model.inputs import quantity_of


def domain_checks(document: ModelDocument) -> Iterator[Check]:
    names = variables(document.equation)
    for span in document.domain.ranges:
        quantity, name = quantity_of(span.input), names[span.input]
        usual = f"{usual_range(span)} {quantity.unit}".strip()
        yield Check(
            f"{quantity.label} is beyond what most training rows have, {usual}.",
            f"IF(ISNUMBER({name}),{graded(name, span.usual, span.allowed)},0)",
        )
    if steps := document.load_steps:
        message = "The load step is beyond those that the model has seen."
        yield Check(message, graded("stress_position", steps.seen, steps.allowed))
    yield Check(
        "The inputs together are rare among the training rows.",
        f"IF(distance>outside_distance,{OUTSIDE},IF(distance>edge_distance,{EDGE},0))",
    )
