import csv
import math
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from service.errors import InvalidInput
from service.soil.checking import check_sample, check_samples
from service.soil.fields import FIELDS
from service.soil.quantities import INPUTS
from service.soil.synthetic import EXAMPLE_FILE, example_records

W = {"moisture_content_pct": 40}


def test_indices_and_dry_density_are_derived():
    sample = check_sample(
        {**W, "liquid_limit_pct": 55.3, "plastic_limit_pct": 24.8, "wet_density_g_cm3": 1.82}
    )
    assert sample.derived == pytest.approx(
        {"plasticity_index_pct": 30.5, "liquidity_index": 15.2 / 30.5, "dry_density_g_cm3": 1.3}
    )
    assert sample.warnings == []


@pytest.mark.parametrize("left_out", ["liquid_limit_pct", "plastic_limit_pct"])
def test_any_two_of_the_limits_and_the_index_give_the_third(left_out):
    full = {**W, "liquid_limit_pct": 50, "plastic_limit_pct": 20, "plasticity_index_pct": 30}
    assert check_sample({**full, left_out: None}).values == check_sample(full).values


def test_a_stated_index_that_disagrees_is_recomputed_with_a_warning():
    limits = {**W, "liquid_limit_pct": 50, "plastic_limit_pct": 20}
    sample = check_sample({**limits, "plasticity_index_pct": 12, "liquidity_index": 0.1})
    assert sample.values == check_sample(limits).values
    assert [notice["field"] for notice in sample.warnings] == [
        "plasticity_index_pct",
        "liquidity_index",
    ]
    assert check_sample({**limits, "plasticity_index_pct": 31}).warnings == []


def test_equal_limits_mean_non_plastic():
    sample = check_sample({**W, "liquid_limit_pct": 22, "plastic_limit_pct": 22})
    assert sample.non_plastic
    assert "liquidity_index" not in sample.values


def test_loam_is_silt():
    assert check_sample({**W, "loam_pct": 50}).values["silt_pct"] == 50


@pytest.mark.parametrize(
    ("record", "field", "cause"),
    [
        ({}, "moisture_content_pct", "required"),
        ({"moisture_content_pct": math.nan}, "moisture_content_pct", "finite"),
        ({"moisture_content_pct": 10**400}, "moisture_content_pct", "finite"),
        ({"moisture_content_pct": -5}, "moisture_content_pct", "negative"),
        ({"moisture_content_pct": "40"}, "moisture_content_pct", "quotes"),
        ({"moisture_content_pct": True}, "moisture_content_pct", "number"),
        ({**W, "wet_density_g_cm3": 19.3}, "wet_density_g_cm3", "kN/m3, give 1.97"),
        ({**W, "wet_density_g_cm3": 1930}, "wet_density_g_cm3", "kg/m3, give 1.93"),
        ({**W, "dry_density_g_cm3": 110}, "dry_density_g_cm3", "pcf, give 1.76"),
        ({**W, "wet_density_g_cm3": 1.4, "dry_density_g_cm3": 1.9}, "dry_density_g_cm3", "swap"),
        ({**W, "liquid_limit_pct": 20, "plastic_limit_pct": 45}, "plastic_limit_pct", "swap"),
        ({**W, "liquid_limit_pct": 20, "plasticity_index_pct": 45}, "plasticity_index_pct", "swap"),
        ({**W, "plastic_limit_pct": 0}, "plastic_limit_pct", "null"),
        ({**W, "plastic_limit_pct": "NP"}, "plastic_limit_pct", "non_plastic"),
        ({**W, "plasticity_index_pct": 20, "non_plastic": True}, "non_plastic", "index of 20"),
        ({**W, "sand_pct": 40, "silt_pct": 40, "clay_pct": 23}, "sand_pct", "103%"),
        ({**W, "silt_pct": 40, "loam_pct": 30}, "loam_pct", "differ"),
        ({**W, "depth_m": -3.5}, "depth_m", "downward"),
        ({**W, "liquid_limt": 50}, "liquid_limt", "liquid_limit_pct"),
        ({**W, "LL": 50}, "LL", "liquid_limit_pct"),
        ({**W, "soil_type": ["clay"]}, "soil_type", "made_ground"),
        ({**W, "id": "a\0b"}, "id", "control"),
        ([], "sample", "object"),
    ],
)
def test_impossible_input_names_the_field_and_the_cause(record, field, cause):
    with pytest.raises(InvalidInput) as raised:
        check_sample(record)
    assert raised.value.errors[0].field == field
    assert cause in raised.value.errors[0].message


def test_a_list_is_refused_with_row_numbers_that_survive_pickling():
    with pytest.raises(InvalidInput) as raised:
        check_samples([W, {}, W, {**W, "depth_m": -1}])
    assert [error.row for error in pickle.loads(pickle.dumps(raised.value)).errors] == [1, 3]


@given(
    st.fixed_dictionaries(
        {"moisture_content_pct": st.floats(0.01, 3000)},
        optional={
            name: st.floats(quantity.lowest, quantity.highest)
            for name, quantity in INPUTS.items()
            if name != "moisture_content_pct"
        },
    )
    | st.dictionaries(
        st.sampled_from(FIELDS) | st.text(),
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    )
)
def test_any_record_gives_finite_values_or_a_refusal(record):
    try:
        sample = check_sample(record)
    except InvalidInput as problem:
        assert problem.errors
    else:
        assert all(math.isfinite(value) for value in sample.values.values())
        assert sample.values.get("plasticity_index_pct", 1) > 0


def test_the_example_file_is_the_generators_and_says_that_it_is_synthetic():
    with EXAMPLE_FILE.open() as file:
        rows = list(csv.DictReader(file))
    samples = check_samples(example_records())
    assert [float(row["moisture_content_pct"]) for row in rows] == [
        sample.values["moisture_content_pct"] for sample in samples
    ]
    assert all(row["site"].startswith("Synthetic") for row in rows)
