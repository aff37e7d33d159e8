import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from service.site.model import SiteModel
from service.site.observations import Findings
from service.site.parameters import PARAMETERS
from service.site.process import Evidence, Process
from tests.support.sites import STRENGTH, borehole, site, till_tests


def process(errors, lower_bound=None, caution=-1):
    """Results that share one offset."""
    count = len(errors)
    same = np.zeros(count, dtype=np.int64)
    parts = np.full((count, count), 0.1), np.zeros((count, count)), np.ones((count, 2))
    bounds = np.arange(count) == lower_bound
    noise = np.full(count, 0.1), np.zeros(count)
    return Process(Evidence(*parts, np.array(errors), *noise, same, same, bounds), 1, caution)


def offset(fitted):
    return (0.1 + fitted.adaptation.surprises.sum()) * fitted.weights.sum()


@given(st.lists(st.floats(-8, 8), min_size=1, max_size=12))
def test_the_offset_lies_between_the_model_and_the_results_in_any_order(errors):
    found = offset(process(errors))
    assert min(0, *errors) - 1e-9 <= found <= max(0, *errors) + 1e-9
    assert offset(process(errors[::-1])) == pytest.approx(found, abs=1e-6)
    assert offset(process([-each for each in errors], caution=1)) == pytest.approx(-found, abs=1e-6)


def test_ground_is_sooner_believed_to_be_worse_than_to_be_better():
    assert -offset(process([-1.0])) > 1.3 * offset(process([1.0]))


def test_a_lower_bound_can_raise_the_estimate_but_not_lower_it():
    others = [0.4, 0.5, 0.6]
    alone = offset(process(others))
    assert offset(process([*others, 0.0], lower_bound=3)) == pytest.approx(alone, abs=0.01)
    assert offset(process([*others, 0.0])) < alone - 0.05
    assert offset(process([*others, 0.9], lower_bound=3)) > alone + 0.05


def test_the_closed_form_for_a_borehole_left_out_agrees_with_a_new_fit():
    locations = [borehole(number, blows=lambda depth: 15 + depth) for number in range(6)]
    definition = site(till_tests(40, scatter=0.3), locations=locations)
    model = SiteModel(Findings(definition), PARAMETERS[STRENGTH], definition.models[STRENGTH][1])
    assert np.linalg.eigvalsh(model.links(model.points)).min() > -1e-9
    assert model.prior_variance(model.points) == pytest.approx(np.diag(model.links(model.points)))
    is_out = (model.points.borehole == 0) & (model.points.kind == 0)
    errors, variances = model.process.left_out(np.flatnonzero(is_out))
    again = model.knowing(~is_out).estimate(model.points[is_out])
    measured = (model.evidence.errors + model.points.mean)[is_out]
    assert errors == pytest.approx(measured - again.mean, abs=0.05)
    assert variances == pytest.approx(again.variance, rel=0.25)
