import pytest
from pydantic import ValidationError

from service import limits
from service.errors import InvalidInput
from service.soil.checking import check_samples
from service.soil.synthetic import synthetic_records
from service.soil.targets import TARGETS
from service.training.checks import check_cost, check_training
from service.training.presets import PRESETS
from service.training.spec import ALGORITHMS, TrainingSpec, usual_options
from tests.support.training import STRENGTH, without

RECORDS = synthetic_records(40)
FIELD = "shear_strength_kpa"
IMPOSSIBLE = {"moisture_content_pct": 517, "wet_density_g_cm3": 1.86, FIELD: 40}


@pytest.mark.parametrize(
    ("records", "fields", "code"),
    [
        (RECORDS[:19], {}, "too_few_rows"),
        (RECORDS[:19] + [without(each, FIELD) for each in RECORDS], {}, "too_few_rows"),
        ([each | {FIELD: 50} for each in RECORDS], {}, "constant_target"),
        ([RECORDS[0] | {FIELD: each[FIELD]} for each in RECORDS], {}, "constant_inputs"),
        (
            [without(each, "clay_pct") for each in RECORDS],
            {"options": {"inputs": ["clay_pct"]}},
            "too_few_rows",
        ),
        (RECORDS, {"options": {"population": 5000, "iterations": 100_000}}, "too_much_work"),
        (RECORDS[:19] + [IMPOSSIBLE] * 5, {}, "too_few_rows"),
        (RECORDS, {"options": {"inputs": ["extra_inputs.Gs"]}}, "too_few_rows"),
        (RECORDS, {"split": "column"}, "invalid_split"),
        ([each | {"split": "train"} for each in RECORDS], {"split": "column"}, "invalid_split"),
        (RECORDS, {"preset": "paper", "options": {"penalty": 1}}, "invalid_options"),
        (RECORDS, {"algorithm": "auto", "preset": "paper"}, "invalid_options"),
    ],
)
def test_a_job_that_cannot_work_is_refused_at_submit(records, fields, code):
    with pytest.raises(InvalidInput) as refusal:
        check_training(TrainingSpec(target=STRENGTH, **fields), check_samples(records))
    assert refusal.value.code == code


@pytest.mark.parametrize(
    "fields",
    [
        {"algorithm": "xgboost"},
        {"options": {"population": 0}},
        {"options": {"hidden": 10**6}},
        {"options": {"learning_rate": 1}},
        {"options": {"inputs": [FIELD]}},
        {"seed": -1},
    ],
)
def test_absurd_options_are_invalid(fields):
    with pytest.raises(ValidationError):
        TrainingSpec(target=STRENGTH, **fields)


def test_a_job_that_would_not_fit_in_memory_is_refused_at_submit():
    samples = check_samples(RECORDS) * 2500
    options = {"rules": 100, "population": 5000, "iterations": 1, "members": 1}
    spec = TrainingSpec(target=STRENGTH, algorithm="lca-anfis", options=options)
    with pytest.raises(InvalidInput, match="GB of memory"):
        check_training(spec, samples)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("target", TARGETS)
def test_the_defaults_are_within_the_limits_on_the_most_rows_allowed(target, preset):
    assert TARGETS[target].default_algorithm in ALGORITHMS
    spec = TrainingSpec(target=target, preset=preset)
    check_cost(spec, limits.TRAINING_ROWS, len(spec.inputs_with([])))


@pytest.mark.parametrize(
    ("algorithm", "preset", "usual"),
    [
        ("alo-ann", "paper", {"hidden": 5, "population": 400, "iterations": 1000}),
        ("anfis", "paper", {"rules": 10, "iterations": 10}),
        ("lca-anfis", "robust", dict.fromkeys(["rules", "population", "iterations"])),
        ("auto", "robust", dict.fromkeys(["hidden", "rules", "population", "iterations"])),
    ],
)
def test_an_algorithm_lists_the_options_that_it_reads(algorithm, preset, usual):
    common = {"members": 1, "penalty": 0} if preset == "paper" else {"members": 8, "penalty": None}
    assert usual_options(algorithm, PRESETS[preset]) == usual | common
