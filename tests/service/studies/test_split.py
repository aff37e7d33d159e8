import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from service.soil.checking import check_samples
from service.studies.split import Splitter, hold_out
from service.training.rows import training_rows
from service.training.spec import TrainingSpec


def splitter(records, protocol="three-way", **fields):
    table = training_rows("shear-strength", check_samples(records))
    return Splitter(table, TrainingSpec(target="shear-strength", **fields), protocol)


def measured(strength):
    return {"moisture_content_pct": 30.0, "shear_strength_kpa": strength}


@given(st.lists(st.integers(1, 40), min_size=1, max_size=30), st.integers(0, 99))
def test_every_group_is_whole_in_one_part(sizes, seed):
    groups = np.random.default_rng(seed).permutation(np.repeat(np.arange(len(sizes)), sizes))
    records = (measured(1 + row) | {"site": f"S{site}"} for row, site in enumerate(groups))
    split = splitter(records, seed=seed).split("site", repeat=1)
    assert sorted(np.concatenate(split)) == list(range(len(groups)))
    assert sum(len(set(groups[rows])) for rows in split) == len(sizes)


def test_repeats_share_their_test_rows_and_nothing_else():
    records = [measured(1 + row) for row in range(315)]
    first, second = (splitter(records).split("row", repeat) for repeat in range(2))
    assert [len(rows) for rows in first] == [202, 50, 63]
    assert np.array_equal(first.test, second.test)
    assert not np.array_equal(first.validation, second.validation)
    assert not np.array_equal(first.test, splitter(records, seed=1).split("row", 0).test)


def test_the_papers_protocol_splits_80_20():
    records = [measured(1 + row) for row in range(315)]
    assert [len(rows) for rows in splitter(records, "paper").split("row", 3)] == [252, 0, 63]


@pytest.mark.parametrize(("protocol", "validation"), [("three-way", 39), ("paper", 0)])
def test_a_users_own_split_gives_the_test_rows_however_few(protocol, validation):
    records = [measured(1 + row) | {"split": "train" if row % 40 else "test"} for row in range(200)]
    own = splitter(records[::-1], protocol, split="column")
    split = own.split(own.widest_grouping(3), 2)
    assert own.table.measured[split.test].tolist() == [1, 41, 81, 121, 161]
    assert (len(split.training), len(split.validation)) == (195 - validation, validation)


def test_a_dominant_site_stays_in_training():
    groups = np.repeat(np.arange(9), [120, *[10] * 8])
    assert all(0 in hold_out(np.arange(200), groups, [seed])[0] for seed in range(30))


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
    records = [measured(1 + row) | label(row) for row in range(100)]
    assert splitter(records).widest_grouping(5) == expected
    assert splitter(records, preset="paper").widest_grouping(5) == "row"


def test_a_test_entered_twice_stays_with_its_copy():
    twice = splitter(map(measured, [*range(1, 31)] * 2))
    assert sum(len(set(twice.table.measured[rows])) for rows in twice.split("row", 0)) == 30
