"""What Soilcast predicts. A new target is one entry here."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, WithJsonSchema

from service.soil import units
from service.soil.quantity import Quantity


@dataclass(frozen=True, slots=True)
class Target:
    name: str
    quantity: Quantity
    default_algorithm: str
    paper_inputs: tuple[str, ...]
    paper_unit: str
    # Sand, gravel and non-plastic soil drain as they are loaded: they have no undrained value.
    cohesive_only: bool = False
    # Whether the value over 1 + e is the coefficient of volume compressibility, m_v
    gives_mv: bool = False

    @property
    def field(self) -> str:
        return self.quantity.name


_BEFORE_DENSITIES = ("depth_m", "sand_pct", "silt_pct", "clay_pct", "moisture_content_pct")
_PLASTICITY = ("liquid_limit_pct", "plastic_limit_pct", "plasticity_index_pct", "liquidity_index")

TARGETS = {
    target.name: target
    for target in (
        Target(
            name="shear-strength",
            quantity=Quantity(
                "shear_strength_kpa",
                "Shear strength",
                units.STRESS,
                0.1,
                5000,
                "Undrained: triaxial or vane test",
                symbol="su",
                headings="shear strength, undrained shear strength, undrained strength, "
                "undrained cohesion, soil shear strength, strength",
                abbreviations="su, cu, sss",
            ),
            default_algorithm="alo-ann",
            paper_inputs=(*_BEFORE_DENSITIES, "wet_density_g_cm3", *_PLASTICITY),
            paper_unit="kgf/cm2",
            cohesive_only=True,
        ),
        Target(
            name="compression-coefficient",
            quantity=Quantity(
                "compression_coefficient_per_mpa",
                "Compression coefficient",
                units.COMPRESSIBILITY,
                0.001,
                200,
                "Oedometer: −Δe/Δp on first loading, about 100 to 200 kPa",
                symbol="a_v",
                headings="compression coefficient, coefficient of compression, "
                "coefficient of compressibility, compressibility coefficient, "
                "soil compression coefficient",
                abbreviations="av, a1-2, av1-2, a100-200, scc",
            ),
            default_algorithm="lca-anfis",
            paper_inputs=(
                *_BEFORE_DENSITIES,
                *("wet_density_g_cm3", "dry_density_g_cm3", "void_ratio"),
                *_PLASTICITY,
            ),
            paper_unit="cm2/kgf",
            gives_mv=True,
        ),
    )
}


def _known_target(name: str) -> str:
    if name not in TARGETS:
        raise ValueError(f"Unknown target. Use one of: {', '.join(TARGETS)}.")
    return name


TargetName = Annotated[
    str, AfterValidator(_known_target), WithJsonSchema({"type": "string", "enum": list(TARGETS)})
]
