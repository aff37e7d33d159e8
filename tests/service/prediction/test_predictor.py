import json
import math
import pickle
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from service.errors import InvalidInput
from service.model.document import parse_document
from service.prediction.answer import AnswerOptions
from service.prediction.predictor import Predictor
from service.soil.checking import check_sample, check_samples
from service.soil.quantities import GRADING, INPUTS, MOISTURE
from service.soil.synthetic import example_records
from tests.support.training import (
    CLAY,
    COMPRESSION,
    STRENGTH,
    ask,
    factor,
    starter,
    trained,
    without,
)

both_targets = pytest.mark.parametrize("target", [STRENGTH, COMPRESSION])
GROUPS = [("depth_m",), GRADING, ("wet_density_g_cm3",), ("liquid_limit_pct", "plastic_limit_pct")]


def by_hand(equation, values):
    """The steps that the model file's description lists, written out plainly."""
    z = []
    for feature in equation.features:
        x = np.clip(values.get(feature.input, np.nan), feature.lowest, feature.highest)
        transform = {"log": np.log, "asinh": np.arcsinh, "identity": float}[feature.transform]
        z.append((transform(x + feature.shift) - feature.centre) / feature.scale)
    z, mean, covariance = map(np.array, (z, equation.gaps.mean, equation.gaps.covariance))
    has = ~np.isnan(z)
    z = mean + covariance[:, has] @ np.linalg.solve(covariance[has][:, has], (z - mean)[has])
    y = 0
    for part in equation.components:
        if part.kind == "network":
            hidden = np.tanh(part.hidden_weights @ z + part.hidden_bias)
            output = part.output_bias + part.linear_weights @ z + part.output_weights @ hidden
        else:
            firing = np.exp(-0.5 * (((z - part.centres) / part.widths) ** 2).sum(axis=1))
            output = np.average(part.slopes @ z + part.intercepts, weights=firing)
        y += part.weight * output
    return math.exp(y)


@both_targets
def test_the_value_is_the_equation_in_the_model_file(target):
    record = without(CLAY, *GRADING)
    values = check_sample(record).values
    values["void_ratio"] = 2.7 / values["dry_density_g_cm3"] - 1
    expected = by_hand(starter(target).document.equation, values)
    assert ask(starter(target), record)["value"] == pytest.approx(expected, rel=1e-9)


@both_targets
def test_a_batch_gives_what_single_rows_give_in_order(target):
    samples, options = check_samples(example_records()), AnswerOptions(extrapolate=True)
    singles = [starter(target).answer([sample], options)[0] for sample in samples]
    assert starter(target).answer(samples * 10, options) == singles * 10
    assert starter(target).answer([], options) == []
    np.testing.assert_allclose(starter(target).values(samples), [a["value"] for a in singles])


def test_an_answer_echoes_labels_and_derived_values_as_plain_json():
    answer = ask(starter(), CLAY | {"id": 7, "site": "A", "plasticity_index_pct": 5}, explain=True)
    assert json.loads(json.dumps(answer)) == answer
    assert (answer["id"], answer["site"], answer["unit"]) == (7, "A", "kPa")
    assert answer["derived"]["plasticity_index_pct"] == 20
    assert [warning["code"] for warning in answer["warnings"]] == ["recomputed"]
    assert answer["applicability"] == "inside"
    assert answer["model"]["id"] == starter().model_id


def test_units_convert_the_value_and_interval_but_not_mv():
    record = CLAY | {"void_ratio": 0.53}
    own, other = (ask(starter(COMPRESSION), record, unit=unit) for unit in (None, "cm2/kgf"))
    assert other["value"] == pytest.approx(own["value"] * 0.0980665)
    assert factor(other) == pytest.approx(factor(own))
    assert other["mv_m2_per_mn"] == pytest.approx(own["value"] / 1.53)
    assert "mv_m2_per_mn" not in ask(starter(COMPRESSION), CLAY)
    assert "mv_m2_per_mn" not in ask(starter(), record)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"unit": "1/MPa"}, "unknown_unit"),
        ({"coverage": 0.9999}, "coverage_unsupported"),
        ({"coverage": 0.0}, "coverage_unsupported"),
        ({"coverage": math.nan}, "coverage_unsupported"),
    ],
)
def test_a_fault_of_the_whole_request_is_raised(options, code):
    with pytest.raises(InvalidInput) as refusal:
        ask(starter(), CLAY, **options)
    assert refusal.value.code == code


@both_targets
def test_the_interval_widens_with_every_group_removed(target):
    def width(removed):
        names = [name for group in removed for name in group]
        return factor(ask(starter(target), without(CLAY, *names)))

    for count in range(len(GROUPS)):
        for removed in combinations(GROUPS, count):
            assert all(width([*removed, g]) > width(removed) for g in GROUPS if g not in removed)


@both_targets
def test_the_interval_widens_with_coverage_and_toward_the_edge(target):
    by_coverage = [factor(ask(starter(target), CLAY, coverage=c)) for c in (0.01, 0.5, 0.9, 0.99)]
    wetter = [
        factor(ask(starter(target), {MOISTURE: moisture}, extrapolate=True))
        for moisture in (20, 30, 60, 200, 2000)
    ]
    for factors in (by_coverage, wetter):
        assert (np.diff([1, *factors]) > 0).all()


def test_a_void_ratio_stands_in_for_a_density():
    lacking = without(CLAY, "wet_density_g_cm3")
    by_voids = ask(starter(), lacking | {"void_ratio": 2.7 * 1.19 / 2.1 - 1})
    assert by_voids["value"] == pytest.approx(ask(starter(), CLAY)["value"])
    assert by_voids["value"] != pytest.approx(ask(starter(), lacking)["value"])


@pytest.mark.parametrize("preset", ["robust", "paper"])
@both_targets
def test_contributions_multiply_to_the_value_and_name_given_inputs_only(target, preset):
    predictor = Predictor(trained(target, preset).document, "id")
    record = {"depth_m": 12, MOISTURE: 40, "void_ratio": 1.1}
    answer = ask(predictor, record, explain=True)
    typical, factors = answer["contributions"].values()
    assert set(factors) == set(record)
    assert typical * math.prod(factors.values()) == pytest.approx(answer["value"])


def test_wet_soil_is_explained_as_weak_and_deep_soil_as_strong():
    answer = ask(starter(), {"depth_m": 15, MOISTURE: 35}, explain=True)
    factors = answer["contributions"]["factors"]
    assert factors[MOISTURE] < 1 < factors["depth_m"]


def test_a_value_below_zero_is_refused_not_clipped():
    content = trained(preset="paper").document.model_dump()
    content["equation"]["components"][0]["output_bias"] -= 1e4
    refusal = ask(Predictor(parse_document(content), "id"), {MOISTURE: 40}, extrapolate=True)
    assert refusal.code == "non_positive_prediction"


ANY_SOIL = st.fixed_dictionaries(
    {MOISTURE: st.floats(0.01, 3000)},
    optional={n: st.floats(q.lowest, q.highest) for n, q in INPUTS.items() if n != MOISTURE},
)


@given(ANY_SOIL)
def test_any_possible_sample_gets_a_finite_answer_or_a_refusal(record):
    try:
        check_sample(record)
    except InvalidInput:
        assume(False)
    for target in (STRENGTH, COMPRESSION):
        answer = ask(starter(target), record, extrapolate=True, explain=True)
        if isinstance(answer, InvalidInput):
            assert answer.code == "impossible_prediction"
        else:
            assert 0 < answer["interval"]["lower"] < answer["value"] < answer["interval"]["upper"]
            json.dumps(answer, allow_nan=False)


def test_a_predictor_can_be_sent_to_another_process():
    assert ask(pickle.loads(pickle.dumps(starter())), CLAY) == ask(starter(), CLAY)


def test_serving_and_calibrating_import_no_heavy_library():
    program = (
        "import sys, service.prediction.predictor, service.starters, service.site.calibrate\n"
        "print({'numba', 'sklearn', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
