import numpy as np
import pytest

from benchmarks.accuracy_data import VIEWS, load_table, root_mean_square
from benchmarks.accuracy_runs import ANSWERED, COVERED, ERROR, run_folds
from service.soil.targets import TARGETS
from service.starters import starter_models
from service.starters.rebuild import build_starters
from service.training import baselines
from service.training.spec import TrainingSpec
from tests.support.training import CLAY, COMPRESSION, STRENGTH, ask, starter

NAMES = [*CLAY, "dry_density_g_cm3", "void_ratio"]
# The means and medians of Table 1 in each paper, with the paper's result in kgf and cm
PAPER_SOILS = [
    (STRENGTH, (16.21, 8.4, 54.01, 37.28, 48.47, 1.77, 54.47, 24.72), 0.43),
    (STRENGTH, (13, 2.4, 56.1, 37.6, 49.9, 1.69, 54.9, 24.4), 0.21),
    (COMPRESSION, (17.93, 33.44, 43.23, 23.2, 41.45, 1.75, 44.04, 30.37, 1.24, 1.15), 0.06),
    (COMPRESSION, (17.8, 30.3, 44.8, 24.25, 42.05, 1.74, 44.6, 30.6, 1.22, 1.16), 0.06),
]


def test_each_target_has_a_starter_with_its_attribution():
    models = starter_models()
    assert sorted(document.target for _, document in models) == sorted(TARGETS)
    for name, document in models:
        assert name.startswith(f"starter-{document.target}-")
        assert document.algorithm == TARGETS[document.target].default_algorithm
        assert {part.kind for part in document.equation.components} <= {"network", "fuzzy"}
        assert "Open Government Licence v3.0" in document.provenance.attribution
        assert document.metrics.validation.split == "site"


@pytest.mark.parametrize(("target", "values", "published"), PAPER_SOILS)
def test_the_papers_mean_and_median_soils_are_answered(target, values, published):
    soil = dict(zip(NAMES, values, strict=False))
    assert all(isinstance(ask(starter(each), soil), dict) for each in TARGETS)
    answer = ask(starter(target), soil, unit=TARGETS[target].paper_unit)
    if target == COMPRESSION:
        assert answer["value"] == pytest.approx(published, rel=0.25)
    assert answer["interval"]["lower"] < published < answer["interval"]["upper"]


@pytest.fixture
def cheap_baselines(monkeypatch):
    """They take a good part of a job, and have no say in the model."""
    monkeypatch.setattr(baselines, "_BASELINES", {"mean": baselines._BASELINES["mean"]})


def test_the_shipped_starters_are_what_the_ags_files_give(real_data, cheap_baselines):
    for rebuilt in build_starters(real_data / "ags"):
        shipped = starter(rebuilt.target).document
        assert rebuilt.provenance.options == shipped.provenance.options
        assert rebuilt.provenance.rows == shipped.provenance.rows
        # Another processor rounds differently, and a search then takes another path.
        errors = [each.metrics.held_out.rmse_ln for each in (rebuilt, shipped)]
        assert errors[0] == pytest.approx(errors[1], rel=0.03)


@pytest.mark.parametrize(
    ("target", "most_error", "most_with_two_inputs", "least_answered"),
    [(STRENGTH, 0.86, 0.92, 0.95), (COMPRESSION, 0.45, 0.53, 0.9)],
)
def test_accuracy_and_coverage_at_unseen_real_sites(
    real_data, cheap_baselines, target, most_error, most_with_two_inputs, least_answered
):
    spec = TrainingSpec(target=target, options={"members": 2})
    run = run_folds(load_table(real_data, target), spec, draws=1)
    given, _, two_inputs = (run.views[view] for view in VIEWS)
    assert root_mean_square(given[:, ERROR]) <= most_error
    assert root_mean_square(two_inputs[:, ERROR]) <= most_with_two_inputs
    assert 0.87 <= given[:, COVERED].mean() <= 0.945
    assert all(run.views[view][:, COVERED].mean() >= 0.85 for view in VIEWS)
    assert given[:, ANSWERED].mean() >= least_answered

    with_ten = [pairs for (_, tests), pairs in run.calibrated.items() if tests == 10]
    before, after = np.concatenate(with_ten, axis=1)
    gain = 1 - root_mean_square(after[:, ERROR]) / root_mean_square(before[:, ERROR])
    assert gain >= (0.08 if target == STRENGTH else 0)
    assert after[:, COVERED].mean() >= 0.85
