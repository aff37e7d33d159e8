"""Soilcast on the real folds: a whole training job on four, and answers for the fifth."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from benchmarks.accuracy_data import VIEWS, RealTable
from optim.arrays import Floats
from service.errors import InvalidInput, Problem
from service.model.document import ModelDocument
from service.prediction.answer import AnswerOptions
from service.prediction.predictor import Predictor
from service.progress import ignore_progress
from service.site.calibrate import calibrate
from service.soil.sample import Sample
from service.training.spec import TrainingSpec
from service.training.train import train_model

LOCAL_TESTS = (1, 2, 10)
SITE_ROWS = 20
# The columns of `judge`
ERROR, COVERED, FACTOR, ANSWERED = range(4)


@dataclass(frozen=True)
class Run:
    views: dict[str, Floats]  # what `judge` says of every row, under each view
    calibrated: dict[tuple[str, int], Floats]  # (site, tests) → (before and after, draws, columns)
    choices: list[str]  # what `auto` chose in each fold


def judge(document: ModelDocument, samples: list[Sample], logs: Floats) -> Floats:
    """For each row: the error, whether the 90% interval covers it, the interval's factor, and
    whether it is answered without `extrapolate`."""
    answers = Predictor(document, "benchmark").answer(samples, AnswerOptions(extrapolate=True))
    rows = []
    for answer, measured in zip(answers, np.exp(logs), strict=True):
        if isinstance(answer, Problem):
            raise answer
        value, interval = answer["value"], answer["interval"]
        covered = interval["lower"] <= measured <= interval["upper"]
        answered = answer["applicability"] != "outside"
        rows.append((np.log(value / measured), covered, interval["upper"] / value, answered))
    return np.array(rows)


def run_folds(table: RealTable, spec: TrainingSpec, draws: int) -> Run:
    run = Run({view: np.empty((len(table.folds), 4)) for view in VIEWS}, {}, [])
    rng, sites = np.random.default_rng(spec.seed), table.labels("site")
    for fold in np.unique(table.folds):
        unseen = table.folds == fold
        document = train_model(spec, table.samples(~unseen), ignore_progress).document
        run.choices.extend(each.name for each in document.selection if each.chosen)
        for view in VIEWS:
            run.views[view][unseen] = judge(
                document, table.samples(unseen, view), table.logs[unseen]
            )
        for site, rows in zip(*np.unique(sites[unseen], return_counts=True), strict=True):
            if draws and rows >= SITE_ROWS:
                for tests, pairs in _calibrate(document, table, sites == site, draws, rng).items():
                    run.calibrated[str(site), tests] = np.concatenate(pairs, axis=1)
    return run


def _calibrate(
    parent: ModelDocument, table: RealTable, site: np.ndarray, draws: int, rng: np.random.Generator
) -> dict[int, list[Floats]]:
    """Scores each borehole after calibrating on tests drawn from the site's other boreholes."""
    samples, logs, boreholes = table.samples(site), table.logs[site], table.labels("borehole")[site]
    pairs = defaultdict(list)
    for borehole in np.unique(boreholes):
        own, others = np.flatnonzero(boreholes == borehole), np.flatnonzero(boreholes != borehole)
        scored = [samples[row] for row in own]
        before = judge(parent, scored, logs[own])
        for tests in LOCAL_TESTS:
            for _ in range(draws):
                drawn = rng.choice(others, min(tests, len(others)), replace=False)
                try:
                    child = calibrate(parent, "parent", [samples[row] for row in drawn]).document
                except InvalidInput:  # every test drawn was unsound, so the user keeps the parent
                    child = parent
                pairs[tests].append(np.stack([before, judge(child, scored, logs[own])]))
    return pairs
