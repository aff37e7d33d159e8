import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from service.soil.sample import check_samples
from service.studies.split import group_numbers, split_rows, widest_grouping


def labelled(labels):
    return check_samples({"moisture_content_pct": 30.0, **label} for label in labels)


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
    assert widest_grouping(labelled(map(label, range(100))), 0, 5) == expected


def test_a_borehole_belongs_to_its_site():
    samples = labelled([{"site": "A", "borehole": 1}, {"site": "B", "borehole": 1}, {}, {}] * 2)
    assert group_numbers(samples, "borehole").tolist() == [0, 1, 2, 3, 0, 1, 4, 5]
