import numpy as np
import pytest

from service.errors import InvalidInput
from service.prediction.predictor import Predictor
from service.site.calibrate import calibrate
from service.soil.checking import check_samples
from service.soil.synthetic import synthetic_records
from tests.support.training import CLAY, ask, factor, starter, trained

FIELD = "shear_strength_kpa"


def local_tests(count, times, parent=None, start=1.0, scatter=0.2):
    """Tests in five boreholes, at `times` what the parent predicts."""
    records = [CLAY | {"depth_m": start + 0.4 * i, "borehole": i % 5} for i in range(count)]
    values = (parent or starter()).values(check_samples(records))
    values *= times * np.exp(scatter * np.sin(np.arange(count) * 2.0))
    return [each | {FIELD: value} for each, value in zip(records, values.tolist(), strict=True)]


def child(records, parent=None, **options):
    parent = parent or starter()
    model = calibrate(parent.document, parent.model_id, check_samples(records), **options)
    return Predictor(model.document, "child")


def ratio(predictor):
    return ask(predictor, CLAY)["value"] / ask(starter(), CLAY)["value"]


def test_the_model_moves_toward_the_tests_and_further_with_more():
    one, three, twenty = (ratio(child(local_tests(count, 2))) for count in (1, 3, 20))
    assert 1 < one < three < twenty < 2
    assert one < 1.3 and twenty > 1.5


def test_the_interval_narrows_if_the_tests_agree_and_widens_if_they_scatter():
    agreeing, scattered = (child(local_tests(20, 1, scatter=s)) for s in (0.2, 2.5))
    widths = [factor(ask(each, CLAY)) for each in (agreeing, starter(), scattered)]
    assert widths == sorted(widths)
    assert factor(ask(agreeing, {"moisture_content_pct": 19})) > widths[0]


def test_the_lineage_records_the_parent_and_errors_on_boreholes_left_out():
    records = local_tests(10, 2)
    model = calibrate(starter().document, "parent", check_samples(records), "Vane")
    (step,) = model.document.lineage
    assert (step.parent_id, step.tests, step.boreholes, step.left_out) == (
        "parent",
        10,
        5,
        "borehole",
    )
    assert step.error_after < step.error_before == pytest.approx(np.log(2), rel=0.1)
    assert model.document.measurement == "Vane"
    assert model.document.provenance.attribution == starter().document.provenance.attribution

    others = child([each for each in records if each["borehole"] != 0])
    assert model.rows[0]["held_out"] == pytest.approx(ask(others, records[0])["value"])
    served = ask(Predictor(model.document, "id"), records[0])["value"]
    assert model.rows[0]["fitted"] == pytest.approx(served)


def test_one_test_claims_no_error_after():
    step = child(local_tests(1, 2)).document.lineage[0]
    assert (step.error_after, step.left_out) == (None, None)


def test_a_calibrated_model_can_be_calibrated_again_but_not_on_the_same_tests():
    first = child(local_tests(5, 2))
    more = check_samples(local_tests(5, 2, start=5))
    second = calibrate(first.document, "first", more)
    assert [step.parent_id for step in second.document.lineage] == [starter().model_id, "first"]
    served = Predictor(second.document, "second")
    assert ratio(first) < ratio(served) < 2
    np.testing.assert_allclose(served.values(more), [row["fitted"] for row in second.rows])
    with pytest.raises(InvalidInput) as refusal:
        child(local_tests(5, 2), first)
    assert refusal.value.code == "tests_already_used"


def test_tests_on_soil_that_the_model_cannot_describe_are_left_out_and_counted():
    sand = CLAY | {"soil_type": "sand", FIELD: 900}
    with_sand = child([*local_tests(5, 2), sand, CLAY])
    assert ratio(with_sand) == ratio(child(local_tests(5, 2)))
    assert with_sand.document.lineage[0].unused == 1
    for records, cause in (([sand], "drains"), ([CLAY], FIELD), ([], FIELD)):
        with pytest.raises(InvalidInput, match=cause):
            child(records)


def test_a_paper_model_is_calibrated_too():
    parent = Predictor(trained(preset="paper").document, "parent")
    records = [each | {FIELD: each[FIELD] * 3} for each in synthetic_records(20, 5)]
    step = child(records, parent).document.lineage[0]
    assert step.factor > 1.5
    assert step.error_after < step.error_before
