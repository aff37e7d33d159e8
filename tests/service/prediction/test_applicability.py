import pytest

from service.errors import Problem
from service.prediction.predictor import Predictor
from tests.support.training import CLAY, COMPRESSION, STRENGTH, ask, factor, starter, trained

W, WET, DRY, VOIDS = "moisture_content_pct", "wet_density_g_cm3", "dry_density_g_cm3", "void_ratio"
LL, PL = "liquid_limit_pct", "plastic_limit_pct"
FRACTION = "fraction_for_percentage"


@pytest.mark.parametrize(
    ("target", "record", "verdict", "code", "field"),
    [
        (STRENGTH, {W: 0.25}, "outside", FRACTION, W),
        (COMPRESSION, {W: 1.2}, "outside", FRACTION, W),
        (COMPRESSION, {W: 25, LL: 0.45}, "outside", FRACTION, LL),
        (COMPRESSION, {W: 25, "silt_pct": 0.5, "clay_pct": 0.3}, "outside", FRACTION, "clay_pct"),
        (STRENGTH, {W: 20, "soil_type": "sand"}, "outside", "coarse_soil", "soil_type"),
        (STRENGTH, {W: 10, "soil_type": "gravel"}, "outside", "coarse_soil", "soil_type"),
        (STRENGTH, {W: 15, "silt_pct": 8, "clay_pct": 2}, "outside", "coarse_soil", "clay_pct"),
        (STRENGTH, {W: 20, "non_plastic": True}, "outside", "non_plastic", "non_plastic"),
        (STRENGTH, {W: 20, LL: 25, PL: 25}, "outside", "non_plastic", "non_plastic"),
        (STRENGTH, CLAY | {"soil_type": "rock"}, "edge", "rock", "soil_type"),
        (
            STRENGTH,
            {"moisture_content_pct": 14, "soil_type": "rock"},
            "outside",
            "rock",
            "soil_type",
        ),
        (STRENGTH, CLAY | {"soil_type": "made_ground"}, "edge", "made_ground", "soil_type"),
        (STRENGTH, {W: 50, "soil_type": "peat"}, "edge", "rare_soil", "soil_type"),
        (COMPRESSION, {W: 20, "non_plastic": True}, "edge", "non_plastic", "non_plastic"),
        (COMPRESSION, {W: 27, VOIDS: 0.6}, "edge", "oversaturated", VOIDS),
        (COMPRESSION, {W: 34, VOIDS: 0.6}, "outside", "oversaturated", VOIDS),
        (STRENGTH, {W: 30, WET: 2.2}, "edge", "oversaturated", WET),
        (STRENGTH, {W: 517, WET: 1.86}, "outside", "oversaturated", WET),
        (STRENGTH, {W: 5, WET: 2.9}, "outside", "oversaturated", WET),
        (COMPRESSION, {W: 20, WET: 2.05, DRY: 1.58}, "edge", "densities_disagree", DRY),
        (COMPRESSION, {W: 20, WET: 2.05, DRY: 1.2}, "outside", "densities_disagree", DRY),
        (COMPRESSION, {W: 20, WET: 2.05, VOIDS: 1.5}, "outside", "particle_density", VOIDS),
        (STRENGTH, {W: 300}, "edge", "rare_value", W),
        (STRENGTH, {W: 20, "depth_m": 40}, "edge", "beyond_range", "depth_m"),
        (STRENGTH, {W: 20, "depth_m": 150}, "outside", "outside_range", "depth_m"),
    ],
)
def test_a_doubt_has_its_verdict_code_and_field(target, record, verdict, code, field):
    answer = ask(starter(target), record, extrapolate=True)
    assert answer["applicability"] == verdict
    assert (code, field) in [(each["code"], each["field"]) for each in answer["warnings"]]
    plain = ask(starter(target), record)
    if verdict == "outside":
        assert plain.code == "outside_domain"
        assert field in [error.field for error in plain.errors]
    else:
        assert plain == answer


@pytest.mark.parametrize(
    "record",
    [
        CLAY,
        {W: 20},
        {W: 24, VOIDS: 0.6},
        {W: 25, "sand_pct": 3, "silt_pct": 55, "clay_pct": 42},
        {W: 20, "soil_type": "clay"},
    ],
)
@pytest.mark.parametrize("target", [STRENGTH, COMPRESSION])
def test_ordinary_soil_is_inside(target, record):
    answer = ask(starter(target), record)
    assert (answer["applicability"], answer["warnings"]) == ("inside", [])


def test_peat_with_its_light_solids_is_answered():
    answer = ask(starter(COMPRESSION), {W: 400, WET: 1.05, VOIDS: 6.3, "soil_type": "peat"})
    assert answer["applicability"] == "edge"
    assert 5 < answer["value"] < 25


def test_a_refusal_states_the_training_range():
    depths = starter().document.domain.ranges[0].seen
    refusal = ask(starter(), {W: 20, "depth_m": 150})
    assert f"{depths[0]:g} to {depths[1]:g} m" in refusal.errors[0].message


def test_usual_values_that_never_occur_together_are_caught():
    parts = [{W: 20, "clay_pct": 60}, {W: 20, LL: 25, PL: 13}]
    assert [ask(starter(), part)["applicability"] for part in parts] == ["inside", "inside"]
    together = ask(starter(), parts[0] | parts[1], extrapolate=True)
    assert [warning["code"] for warning in together["warnings"]] == ["unusual_combination"]
    assert "clay 60%" in together["warnings"][0]["message"]


def test_the_same_numbers_get_a_wider_interval_with_each_verdict():
    kinds = ("clay", "made_ground", "sand")
    inside, edge, outside = (
        factor(ask(starter(), CLAY | {"soil_type": kind}, extrapolate=True)) for kind in kinds
    )
    assert inside < edge < outside


@pytest.mark.parametrize("preset", ["robust", "paper"])
def test_a_model_refuses_none_of_its_own_sound_rows_as_outside(preset):
    model = trained(preset=preset)
    predictor = Predictor(model.document, "id")
    answers = [ask(predictor, row["inputs"]) for row in model.rows if row["fitted"] is not None]
    assert "outside_domain" not in [each.code for each in answers if isinstance(each, Problem)]
    inside = [each for each in answers if isinstance(each, dict) and not each["warnings"]]
    assert len(inside) > 0.7 * len(answers)
