import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from service.soil.checking import check_samples
from service.studies.split import choose_grouping, groups_of, split_rows
from service.training.rows import training_rows


def table_of(records):
    return training_rows("shear-strength", check_samples(records))


def measured(strength):
    return {"moisture_content_pct": 30.0, "shear_strength_kpa": strength}


@given(st.lists(st.integers(1, 40), min_size=1, max_size=30), st.integers(0, 99))
def test_every_group_is_whole_in_one_part(sizes, seed):
    groups = np.random.default_rng(seed).permutation(np.repeat(np.arange(len(sizes)), sizes))
    split = split_rows(groups, seed, repeat=1)
    assert sorted(np.concatenate(split)) == list(range(len(groups)))
    assert sum(len(set(groups[rows])) for rows in split) == len(sizes)


def test_repeats_share_their_test_rows_and_nothing_else():
    first, second = (split_rows(np.arange(315), 0, repeat) for repeat in range(2))
    assert [len(rows) for rows in first] == [202, 50, 63]
    assert np.array_equal(first.test, second.test)
    assert not np.array_equal(first.validation, second.validation)
    assert not np.array_equal(first.test, split_rows(np.arange(315), 1, 0).test)


def test_a_dominant_site_stays_in_training():
    groups = np.repeat(np.arange(9), [120, *[10] * 8])
    assert all(0 in split_rows(groups, seed, 0).training for seed in range(30))


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        (lambda row: {"site": f"S{row % 3}", "borehole": f"B{row % 20}"}, "site"),
        (lambda row: {"site": f"S{row % 2}", "borehole": f"B{row % 20}"}, "borehole"),
        (lambda row: {"site": f"S{min(row, 4)}", "borehole": f"B{row % 20}"}, "borehole"),
        (lambda row: {"borehole": row % 20}, "borehole"),
        (lambda row: {"site": "S", "borehole": "B"}, "row"),
        (lambda row: {}, "row"),
    ],
)
def test_the_widest_groups_that_fill_three_parts(label, expected):
    table = table_of(measured(1 + row) | label(row) for row in range(100))
    assert choose_grouping(table, "robust", 0, 5) == expected
    assert choose_grouping(table, "paper", 0, 5) == "row"


def test_a_test_entered_twice_stays_with_its_copy():
    table = table_of(map(measured, [7, 5, 7, 6, 5]))
    assert groups_of(table, "row").tolist() == [0, 0, 1, 2, 2]
