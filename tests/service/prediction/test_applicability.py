import pytest

from service.errors import Problem
from service.prediction.predictor import Predictor
from service.soil.synthetic import synthetic_records
from tests.support.training import (
    CLAY,
    COMPRESSION,
    INDEX,
    STRENGTH,
    ask,
    factor,
    retired,
    starter,
    train,
    trained,
)

W, WET, DRY, VOIDS = "moisture_content_pct", "wet_density_g_cm3", "dry_density_g_cm3", "void_ratio"
LL, PL = "liquid_limit_pct", "plastic_limit_pct"
LI, PI, TERM, N = "liquidity_index", "plasticity_index_pct", "consistency", "spt_n"


@pytest.mark.parametrize(
    ("target", "record", "verdict", "code", "field"),
    [
        (COMPRESSION, {W: 20, "soil_type": "sand"}, "outside", "coarse_soil", "soil_type"),
        (INDEX, {W: 20, "fines_pct": 8}, "outside", "coarse_soil", "fines_pct"),
        (
            STRENGTH,
            {W: 9, "gravel_pct": 60, "sand_pct": 30},
            "outside",
            "coarse_soil",
            "gravel_pct",
        ),
        (STRENGTH, {W: 75, LL: 55, PL: 25}, "edge", "sensitive_clay", LI),
        (STRENGTH, {W: 75, LL: 55}, "edge", "sensitive_clay", LI),
        (STRENGTH, {TERM: "very_soft", N: 40}, "edge", "inputs_contradict", N),
        (STRENGTH, {TERM: "very_stiff", N: 3}, "edge", "inputs_contradict", N),
        (STRENGTH, {W: 45, LL: 45, PL: 20, TERM: "stiff"}, "edge", "inputs_contradict", TERM),
        (STRENGTH, {W: 14, LL: 45, PL: 20, N: 3}, "edge", "inputs_contradict", N),
        (STRENGTH, {TERM: "stiff", N: 50, "spt_refusal": True}, "inside", "spt_lower_bound", N),
        (
            COMPRESSION,
            {W: 20, "stress_to_kpa": 2e4},
            "outside",
            "unusual_load_step",
            "stress_to_kpa",
        ),
        (STRENGTH, {W: 20, "depth_m": 0}, "edge", "beyond_range", "depth_m"),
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
    ("record", "field", "advice"),
    [
        ({W: 0.25}, W, "such as 25"),
        ({W: 25, LL: 0.45}, LL, "such as 45"),
        ({W: 25, "silt_pct": 0.5, "clay_pct": 0.3}, "silt_pct", "such as 50"),
        ({W: 24, PI: 0.25}, PI, "such as 25"),
        ({W: 24, LL: 45, PI: 0.25}, PI, "such as 25"),
        ({W: 4.5, "soil_type": "peat"}, W, "such as 450"),
        ({W: 24, LL: 45, LI: 2.5}, LI, "decimal point"),
        ({W: 24, PL: 18, LI: -0.8}, LI, "consistency index"),
        ({W: 24, PI: 25, LI: 16}, LI, "percentage"),
        ({W: 20, "sand_pct": 87}, "sand_pct", "passing a sieve"),
    ],
)
@pytest.mark.parametrize("model", [starter, retired])
@pytest.mark.parametrize("target", [STRENGTH, COMPRESSION])
def test_a_likely_slip_is_named_and_never_extrapolated(model, target, record, field, advice):
    refusal = ask(model(target), record, extrapolate=True)
    assert (refusal.code, refusal.errors[0].field) == ("likely_slip", field)
    assert advice in refusal.detail and "extrapolate" not in refusal.detail


@pytest.mark.parametrize(
    "record", [{W: 24, LL: 45, LI: 0.25}, {W: 46, LL: 45, LI: 0.98}, {W: 24, LL: 24.6, PL: 24}]
)
def test_what_only_resembles_a_slip_is_answered(record):
    assert ask(starter(), record, extrapolate=True)["value"] > 0


def test_the_few_blows_of_a_refusal_contradict_no_log():
    answer = ask(starter(), {TERM: "very_stiff", N: 3, "spt_refusal": True})
    assert "inputs_contradict" not in [each["code"] for each in answer["warnings"]]


def test_a_contradiction_widens_more_than_another_warning():
    agreed = {TERM: "soft", N: 5, "depth_m": 4}
    plain, edge, contradicted = (
        factor(ask(starter(), agreed | each))
        for each in ({}, {"soil_type": "made_ground"}, {N: 35})
    )
    assert plain < edge < contradicted


def test_compressibility_of_sand_is_answered_by_a_model_that_was_trained_on_it():
    sands = [each | {"soil_type": "sand"} for each in synthetic_records(40)]
    predictor = Predictor(train(sands, COMPRESSION).document, "id")
    assert ask(predictor, {W: 40, "soil_type": "sand"})["applicability"] == "inside"
    assert ask(retired(COMPRESSION), {W: 20, "soil_type": "sand"})["applicability"] == "edge"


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
    parts = [{W: 20, "clay_pct": 70}, {W: 20, LL: 22, PL: 13}]
    assert [ask(starter(), part)["applicability"] for part in parts] == ["inside", "inside"]
    together = ask(starter(), parts[0] | parts[1], extrapolate=True)
    assert [warning["code"] for warning in together["warnings"]] == ["unusual_combination"]
    assert "clay 70%" in together["warnings"][0]["message"]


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
