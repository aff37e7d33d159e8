"""Request bodies of synthetic samples."""

from service.soil.synthetic import synthetic_records


def tiny_training(**changes):
    """The body of a POST /train that takes a moment, on synthetic samples."""
    options = {"population": 8, "iterations": 5, "hidden": 2, "rules": 2, "members": 1}
    body = {"target": "shear-strength", "samples": synthetic_records(40), "options": options}
    return {**body, **changes}


def tiny_site(**changes):
    """The body of a POST /sites: three synthetic boreholes, each tested at two of three depths."""
    samples = [
        {"borehole": f"BH{hole}", "stratum": "Till", "depth_m": depth, "soil_type": "clay"}
        | {"moisture_content_pct": 28 - depth - hole}
        | ({} if depth == 4 else {"shear_strength_kpa": 50 + 6 * depth + 5 * hole})
        for hole in (1, 2, 3)
        for depth in (2, 4, 6)
    ]
    return {"samples": samples, **changes}


def endless_training():
    """The body of a POST /train that runs for minutes."""
    return tiny_training(options={"population": 500, "iterations": 50_000, "members": 1})
