"""Format 1 → format 2. The constants that decided a format 1 model's answers were in the code of
its release. They are written out here, and never change."""

from math import log
from typing import Any

_TOLERANCES = {
    "fraction_below": {
        "moisture_content_pct": 1.5,
        "liquid_limit_pct": 5.0,
        "plastic_limit_pct": 2.0,
        "plasticity_index_pct": 1.0,
    },
    "driest_peat_pct": 20.0,
    "saturation_pct": (120.0, 150.0),
    "density_mismatch": (0.05, 0.15),
    "organic_above_moisture_pct": 100.0,
    "organic_particle_density": 1.5,
    "mineral_solids": (1.8, 2.3, 3.1, 3.7),
    "organic_solids": (1.0, 1.2, 3.1, 3.7),
    "coarse_below_fines_pct": 15.0,
    "refuses_coarse_soil": False,
    "sensitive_above_liquidity": None,
    "contradictions": None,
}
_DOUBT = {
    "edge": 1.1,
    "outside": 1.4,
    "contradiction": 1.1,
    "distance_power": 0.25,
    "widest": log(1e6),
}
_POSSIBLE = {"shear-strength": (1e-3, 5e5), "compression-coefficient": (1e-5, 2e4)}
# It knows one load step. Another is outside, and follows the usual fall of a_v with stress.
_STRESS_LAW = {"seating_kpa": 10.0, "exponent": -0.5, "curvature": 0.0}
_LOAD_STEPS = {"seen": (-0.1, 0.1), "allowed": (-0.3, 0.3), "scatter": (0.3, 0.3)}


def upgraded(old: dict[str, Any]) -> dict[str, Any]:
    """Raises KeyError or TypeError where the content is not shaped as format 1 is."""
    equation = old["equation"] | {"refusal_factor": 1.0, "extra_inputs": []}
    domain = {"needs_one_of": ["moisture_content_pct"], "possible": _POSSIBLE[old["target"]]}
    new = old | {
        "format_version": 2,
        "equation": equation,
        "intervals": old["intervals"] | {"doubt": _DOUBT},
        "domain": old["domain"] | domain,
        "tolerances": _TOLERANCES,
    }
    if old["target"] == "compression-coefficient":
        equation["stress_law"] = _STRESS_LAW | {"slopes": [0.0] * len(equation["features"])}
        new["load_steps"] = _LOAD_STEPS
    return new
