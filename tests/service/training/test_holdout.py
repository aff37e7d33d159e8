import numpy as np
import pytest

from service.soil.checking import check_samples
from service.soil.quantities import INPUTS
from service.soil.synthetic import synthetic_records
from service.soil.targets import TARGETS
from service.training.design import make_design
from service.training.holdout import plan_holdout
from service.training.input_groups import rows_with_copies
from service.training.observations import observe
from service.training.presets import PRESETS
from service.training.rows import training_rows
from tests.support.training import STRENGTH, without

RECORDS = synthetic_records(80)


def plan(records, preset="robust"):
    table = training_rows(STRENGTH, check_samples(records))
    return plan_holdout(table, PRESETS[preset], 0), table


def labelled(site=lambda row: None, borehole=lambda row: None):
    return [each | {"site": site(i), "borehole": borehole(i)} for i, each in enumerate(RECORDS)]


@pytest.mark.parametrize(
    ("records", "kind", "groups"),
    [
        (RECORDS, "site", 8),
        (labelled(lambda i: i % 2), "site", 2),
        (labelled(lambda i: ["Quay", " quay", "Mill", "MILL"][i % 4]), "site", 2),
        (labelled(lambda i: i % 4 or None), "site", 4),
        (labelled(lambda i: "one", lambda i: i % 6), "borehole", 6),
        (labelled(lambda i: "one" if i % 3 else None, lambda i: i % 3), "borehole", 3),
        (labelled(lambda i: "tiny" if i < 2 else "huge", lambda i: i % 2), "borehole", 4),
        (labelled(lambda i: i if i < 20 else None), "row", 80),
        (labelled(lambda i: "one", lambda i: "one"), "row", 80),
        ([without(each, "site", "borehole") for each in RECORDS] * 2, "row", 80),
    ],
)
def test_the_widest_split_that_the_labels_allow_is_used(records, kind, groups):
    holdout, _ = plan(records)
    validation = holdout.describe()
    assert (validation.split, validation.groups, validation.folds) == (kind, groups, min(groups, 5))
    assert len(set(zip(holdout.groups, holdout.folds, strict=True))) == groups


@pytest.mark.parametrize(("rows", "held_out"), [(315, 63), (496, 99)])
def test_the_paper_split_has_the_papers_sizes(rows, held_out):
    holdout, _ = plan(synthetic_records(rows), "paper")
    assert np.sum(holdout.folds == 0) == held_out


def test_copies_with_fewer_inputs_keep_each_rows_weight_and_site():
    holdout, table = plan(RECORDS)
    tests = observe(TARGETS[STRENGTH], table, holdout, [])
    design = make_design(tests, TARGETS[STRENGTH], list(INPUTS), PRESETS["robust"])
    copies = design.with_fewer_inputs()
    assert (~copies.gaps).sum(axis=1).reshape(3, -1).max(axis=1).tolist() == [12, 9, 2]
    np.testing.assert_allclose(copies.weights.reshape(3, -1).sum(axis=0), design.weights)
    assert (copies.groups.reshape(3, -1) == design.groups).all()


def test_many_rows_get_one_copy_each():
    holdout, table = plan(synthetic_records(400))
    tests = observe(TARGETS[STRENGTH], table, holdout, [])
    design = make_design(tests, TARGETS[STRENGTH], list(INPUTS), PRESETS["robust"])
    copies = design.with_fewer_inputs()
    assert len(copies.y) == rows_with_copies(400) == 800
    by_site = [np.bincount(each.groups, each.weights) for each in (copies, design)]
    np.testing.assert_allclose(*by_site)


def test_the_checksum_is_the_first_releases_though_inputs_were_added():
    assert (
        plan(RECORDS)[1].checksum()
        == "bd4ebac312c19fa4dabb302fec0049054c8065d020b2ff08263a8d26db79332c"
    )
    assert (
        plan([each | {"spt_n": 9} for each in RECORDS])[1].checksum() != plan(RECORDS)[1].checksum()
    )


def test_the_checksum_follows_the_numbers_and_not_order_or_names():
    checksum = plan(RECORDS)[1].checksum()
    renamed = [each | {"site": each["site"] + "x", "id": None} for each in reversed(RECORDS)]
    assert plan(renamed)[1].checksum() == checksum
    assert plan([RECORDS[0] | {"depth_m": 99}, *RECORDS[1:]])[1].checksum() != checksum
