"""Small models, trained for real on synthetic soil."""

from contextlib import nullcontext
from functools import cache
from unittest.mock import patch

from service.model.evaluator import Evaluator
from service.prediction.answer import AnswerOptions
from service.prediction.predictor import Predictor
from service.progress import ignore_progress
from service.soil.checking import check_sample, check_samples
from service.soil.synthetic import synthetic_records
from service.starters import retired_starters, starter_models
from service.training.baselines import BASELINES
from service.training.spec import TrainingSpec
from service.training.train import train_model

STRENGTH, COMPRESSION, INDEX = "shear-strength", "compression-coefficient", "compression-index"
QUICK = {"population": 10, "iterations": 20, "members": 2}
CLAY = {
    "depth_m": 4.0,
    "sand_pct": 30.0,
    "silt_pct": 35.0,
    "clay_pct": 22.0,
    "moisture_content_pct": 19.0,
    "wet_density_g_cm3": 2.1,
    "liquid_limit_pct": 37.0,
    "plastic_limit_pct": 17.0,
}


def quick_spec(target=STRENGTH, options=None, **fields):
    return TrainingSpec(target=target, options=QUICK | (options or {}), **fields)


def ridge_baseline_alone():
    """The other baselines take most of a small job's time, and have no say in the model."""
    return patch.dict(BASELINES, {"ridge": BASELINES["ridge"]}, clear=True)


def train(records, target=STRENGTH, every_baseline=False, **fields):
    with nullcontext() if every_baseline else ridge_baseline_alone():
        return train_model(quick_spec(target, **fields), check_samples(records), ignore_progress)


@cache
def trained(target=STRENGTH, preset="robust", algorithm=None):
    return train(
        synthetic_records(160, 0), target, every_baseline=True, preset=preset, algorithm=algorithm
    )


@cache
def starter(target=STRENGTH):
    return next(
        Predictor(model, name) for name, model in starter_models() if model.target == target
    )


@cache
def retired(target=STRENGTH):
    """The first that was released. Those of strength and a_v are of format 1."""
    return next(
        Predictor(model, name) for name, model in retired_starters() if model.target == target
    )


def ask(predictor, record, **options):
    """An answer, or the Problem that stands in its place."""
    return predictor.answer([check_sample(record)], AnswerOptions(**options))[0]


def values(document, records):
    """In the target's own unit, with no check of their applicability."""
    return Evaluator(document.equation).sample_values(check_samples(records))


def factor(answer):
    return answer["interval"]["upper"] / answer["value"]


def without(record, *names):
    return {name: value for name, value in record.items() if name not in names}
