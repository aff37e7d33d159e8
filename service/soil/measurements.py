"""The kinds of test that a sample's results come from. They are never mistaken for each other."""

from dataclasses import dataclass

from service.soil import units
from service.soil.quantity import Quantity


@dataclass(frozen=True, slots=True)
class StrengthTest:
    """One way to measure undrained strength. Its field holds strength, never q_u."""

    name: str
    label: str
    quantity: Quantity


def _strength(name: str, label: str, field: str, source: str) -> StrengthTest:
    quantity = Quantity(field, f"{label} strength", units.STRESS, 0.1, 5000, source, symbol="su")
    return StrengthTest(name, label, quantity)


STRENGTH_TESTS = {
    test.name: test
    for test in (
        _strength(
            "triaxial",
            "Triaxial",
            "triaxial_strength_kpa",
            "Unconsolidated undrained triaxial test, first stage",
        ),
        _strength(
            "unconfined",
            "Unconfined",
            "unconfined_strength_kpa",
            "Half the unconfined compressive strength",
        ),
        _strength("field_vane", "Field vane", "field_vane_strength_kpa", "Vane in situ, peak"),
        _strength(
            "hand_vane", "Hand vane", "hand_vane_strength_kpa", "Hand or laboratory vane, peak"
        ),
        _strength("fall_cone", "Fall cone", "fall_cone_strength_kpa", "Fall cone, undisturbed"),
        _strength(
            "penetrometer",
            "Penetrometer",
            "penetrometer_strength_kpa",
            "Hand penetrometer, as undrained strength",
        ),
    )
}

COMPRESSION_INDEX = Quantity(
    "compression_index",
    "Compression index",
    units.RATIO,
    0.005,
    20,
    "Oedometer: −Δe/Δlog₁₀ p on the virgin line",
    symbol="Cc",
    headings="compression index, virgin compression index",
    abbreviations="cc",
)
