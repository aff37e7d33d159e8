"""What the formula and the report both say of a model."""

from math import exp

from service.model.document import ModelDocument
from service.soil.quantity import Quantity
from service.soil.targets import TARGETS

CAUTION = (
    "A prediction estimates one laboratory test. Neither it nor its interval's lower end is a "
    "characteristic value, and it does not replace testing for design."
)


def with_unit(quantity: Quantity) -> str:
    return f"{quantity.label} ({quantity.unit})" if quantity.unit else quantity.label


def short(number: float | None) -> str:
    """Three significant digits, and no exponent at the sizes that soil has."""
    if number is None:
        return "–"
    return f"{number:,.0f}" if 999 < abs(number) < 1e7 else f"{number:.3g}"


def typical_moisture(document: ModelDocument) -> float:
    return float(f"{exp(document.intervals.widening.centre):.3g}")


def identity(document: ModelDocument, model_id: str) -> list[tuple[str, str]]:
    provenance = document.provenance
    facts = [
        ("Model", model_id),
        ("Predicts", with_unit(TARGETS[document.target].quantity)),
        ("Test", document.measurement),
        ("Algorithm", f"{document.algorithm}, {document.preset} preset"),
        ("Trained on", f"{provenance.rows:,} tests, with Soilcast {provenance.product_version}"),
    ]
    if document.lineage:
        tests = sum(step.tests for step in document.lineage)
        facts.append(("Calibrated", f"On {tests:,} local tests, and valid for their site alone"))
    if provenance.attribution:
        facts.append(("Data", provenance.attribution))
    return facts
