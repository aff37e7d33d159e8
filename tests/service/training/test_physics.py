"""What soil mechanics adds to a fit, on synthetic soil whose truth is known."""

import numpy as np
import pytest

from service.prediction.predictor import Predictor
from service.soil.synthetic import synthetic_records
from service.training import organic
from tests.support.training import COMPRESSION, INDEX, ask, train, values, without

W, FIELD, A_V = "moisture_content_pct", "shear_strength_kpa", "compression_coefficient_per_mpa"
VANE, CC = "hand_vane_strength_kpa", "compression_index"
RECORDS = synthetic_records(96)


def test_another_kind_of_test_gets_its_own_offset_and_scatter_and_is_not_scored():
    noise = np.random.default_rng(7).lognormal(np.log(1.6), 0.5, 96).tolist()
    vanes = [
        without(each, FIELD) | {VANE: each[FIELD] * factor}
        for each, factor in zip(RECORDS, noise, strict=True)
    ]
    plain, mixed = train(RECORDS).document, train(RECORDS + vanes).document
    vane, triaxial = mixed.test_kinds["hand_vane"], mixed.test_kinds["triaxial"]
    assert vane.offset == pytest.approx(np.log(1.6), abs=0.12)
    assert vane.scatter > 1.4 * triaxial.scatter
    assert (mixed.test_kind, mixed.metrics.held_out.rows, vane.tests) == ("triaxial", 96, 96)
    before, after = (values(each, RECORDS) for each in (plain, mixed))
    assert np.log(after / before).mean() == pytest.approx(0, abs=0.04)


def test_a_held_out_sites_vanes_have_no_say_in_its_predictions():
    def held_out(factor):
        vanes = [without(each, FIELD) | {VANE: factor * each[FIELD]} for each in RECORDS[::8]]
        return np.array([row["held_out"] for row in train(RECORDS + vanes).rows])

    moved = held_out(1.0) != held_out(2.0)
    assert moved.any() and not moved[::8].any()


def test_the_law_of_load_steps_is_learned():
    def steps(a_v):
        return [
            {"stress_from_kpa": low, "stress_to_kpa": 2 * low, A_V: a_v * (low / 100) ** -0.8}
            for low in (50, 200, 400)
        ]

    records = [each | {"load_steps": steps(each[A_V])} for each in RECORDS]
    predictor = Predictor(train(records, COMPRESSION).document, "id")
    usual, high = (
        ask(predictor, {W: 45, "stress_from_kpa": low, "stress_to_kpa": 2 * low})["value"]
        for low in (100, 400)
    )
    assert high / usual == pytest.approx(4**-0.8, rel=0.07)


def test_tests_at_a_stated_load_step_are_not_taken_for_the_usual_one():
    step = {"stress_from_kpa": 400, "stress_to_kpa": 800}
    predictor = Predictor(train([each | step for each in RECORDS], COMPRESSION).document, "id")
    fitted = values(predictor.document, [each | step for each in RECORDS])
    assert np.log(fitted / [each[A_V] for each in RECORDS]).mean() == pytest.approx(0, abs=0.05)
    assert ask(predictor, {W: 45}).code == "outside_domain"


def test_a_trend_that_noise_breaks_is_restored():
    rng = np.random.default_rng(3)
    records = [
        {W: w, FIELD: rng.lognormal(4, 0.5) * w**0.1} for w in rng.uniform(15, 40, 60).tolist()
    ]
    document = train(records).document
    assert document.provenance.rules == ["Strength does not rise with moisture content."]
    assert (np.diff(values(document, [{W: w} for w in range(12, 60)])) < 0).all()


def test_tests_that_clearly_speak_against_a_rule_overrule_it():
    cemented = [each | {FIELD: 6 * each[W]} for each in RECORDS]
    document = train(cemented).document
    assert document.equation.soft_clay is None
    assert "moisture" not in " ".join(document.provenance.rules)
    assert document.metrics.held_out.rmse_ln < 0.05


def cc_records(power, wettest):
    """Cc = (w / 100)^power, from 20% up, with some scatter."""
    moistures = np.geomspace(20, wettest, 60).tolist()
    noise = np.random.default_rng(0).lognormal(0, 0.1, 60).tolist()
    return [{W: w, CC: n * (w / 100) ** power} for w, n in zip(moistures, noise, strict=True)]


@pytest.mark.parametrize(
    ("power", "wettest", "at_400", "is_bent"),
    [(1.6, 100, 1.2**1.6 * 400 / 120, True), (1.6, 500, 4**1.6, False), (0.7, 100, 4**0.7, False)],
    ids=["clay alone", "wet tests bear the power out", "slower than in proportion"],
)
def test_cc_rises_in_proportion_to_moisture_beyond_clay(power, wettest, at_400, is_bent):
    document = train(cc_records(power, wettest), INDEX).document
    clay, peat = values(document, [{W: 60}, {W: 400}])
    assert (clay, peat) == pytest.approx((0.6**power, at_400), rel=0.12)
    assert (organic.RULE in document.provenance.rules) == is_bent


def test_the_baselines_bend_in_organic_soil_too():
    peats = [{W: w, CC: 1.2**1.6 * w / 120} for w in range(400, 450, 10)]
    marked = [each | {"split": "train"} for each in cc_records(1.6, 100)]
    marked += [each | {"split": "test"} for each in peats]
    _, ridge = train(marked, INDEX, split="column").document.baselines.models
    assert ridge.held_out.rmse_ln < 0.1
