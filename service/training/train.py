"""Samples → a validated model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from optim.arrays import Flags, Floats
from service.model.document import CURVE_POINTS, ModelDocument
from service.model.equation import Equation
from service.model.evaluator import Evaluator
from service.model.history import Importance, Metrics, Provenance
from service.model.inputs import input_matrix
from service.model.intervals import InputGroup
from service.prediction.explain import contributions
from service.progress import OnProgress
from service.soil.sample import Sample
from service.training.auto import fit_auto
from service.training.baselines import compare, predict_baselines
from service.training.design import Design, make_design
from service.training.domain import fit_domain
from service.training.features import input_groups, keep_groups, own_patterns
from service.training.fitting import Effort, Fit, Report, fit_recipe, reporter, within
from service.training.holdout import Holdout, plan_holdout
from service.training.intervals import fit_intervals
from service.training.outcome import Trained
from service.training.rows import TrainingRows, training_rows
from service.training.scores import score
from service.training.spec import TrainingSpec, check_training, tested_samples

UNSTATED_MEASUREMENT = "Test not stated"
# Under `paper`, further fifths are held out for the interval's sake until there are this many.
_ERRORS_FOR_AN_INTERVAL = 50
_IMPORTANCE_ROWS = 2000
_POOLS = ThreadpoolController()


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """How BLAS splits its sums among threads would otherwise change the model."""
    with _POOLS.limit(limits=1, user_api="blas"):
        yield


@dataclass(frozen=True, slots=True)
class Fitted:
    """One fit, with no validation."""

    equation: Equation
    history: list[float]
    evaluations: int

    def values(self, samples: Sequence[Sample]) -> Floats:
        matrix = input_matrix(samples, self.equation.particle_density)
        return Evaluator(self.equation).values(matrix)


@_one_blas_thread()
def fit_only(
    spec: TrainingSpec,
    samples: Sequence[Sample],
    on_progress: OnProgress,
    threads: int = 1,
    max_evaluations: int | None = None,
) -> Fitted:
    job = _Job(spec, samples, Effort(spec.seed, threads, max_evaluations))
    design = job.design(np.ones(len(job.table), dtype=bool), spec.preset)
    fit = job.fit(design, reporter(on_progress, "Training"))
    return Fitted(design.equation(fit.components), fit.history, fit.evaluations)


@_one_blas_thread()
def train_model(
    spec: TrainingSpec, samples: Sequence[Sample], on_progress: OnProgress, threads: int = 1
) -> Trained:
    check_training(spec, samples)
    job = _Job(spec, samples, Effort(spec.seed, threads))
    table, folds, is_paper = job.table, job.holdout.folds, spec.preset == "paper"
    every = np.ones(len(table), dtype=bool)
    # The papers keep the model of their 80%; `robust` fits a last one on every row.
    fitted_on, scored = (folds != 0, folds == 0) if is_paper else (every, every)
    share = 0.7 if is_paper else 0.17

    design = job.design(fitted_on, spec.preset)
    fit = job.fit(design, within(reporter(on_progress, "Training"), 0, share))
    equation = design.equation(fit.components)
    evaluator, groups = Evaluator(equation), input_groups(equation.inputs)

    def keeping_the_curve(stage: str, start: float, end: float) -> Report:
        report = within(reporter(on_progress, stage), start, end)
        return lambda fraction, _: report(fraction, fit.history)

    by_pattern = job.held_out(evaluator, groups, keeping_the_curve("Validating", share, 0.85))
    baselines = job.baselines(scored, keeping_the_curve("Fitting baselines", 0.85, 0.98))
    fitted = np.where(fitted_on, evaluator.values(table.matrix), np.nan)
    held_out = np.where(scored, by_pattern[-1], np.nan)
    metrics = Metrics(
        training=score(fitted[fitted_on], table.measured[fitted_on]),
        held_out=score(held_out[scored], table.measured[scored]),
        validation=job.holdout.describe(),
    )

    finishing = keeping_the_curve("Finishing", 0.98, 1)
    finishing(0, ())
    own_samples = [table.samples[row] for row in np.flatnonzero(fitted_on)]
    most_rows = len(table) - int(np.bincount(folds).min())
    document = ModelDocument(
        format_version=1,
        target=spec.target,
        algorithm=spec.chosen_algorithm,
        preset=spec.preset,
        measurement=spec.measurement or UNSTATED_MEASUREMENT,
        equation=equation,
        groups=groups,
        intervals=fit_intervals(
            table, job.holdout.groups, by_pattern, own_patterns(table.matrix, groups)
        ),
        domain=fit_domain(evaluator, equation.inputs, groups, own_samples, table.matrix[fitted_on]),
        metrics=metrics,
        baselines=compare(
            metrics.held_out, baselines, table.measured[scored], spec.preset, most_rows
        ),
        selection=fit.selection,
        convergence=[fit.history[i] for i in _evenly(len(fit.history), CURVE_POINTS)],
        importance=_importance(evaluator, equation.inputs, table.matrix[fitted_on]),
        provenance=_provenance(spec, table, equation.inputs),
        lineage=[],
    )
    finishing(1, ())
    return Trained(document, table.results(fitted, held_out, folds))


class _Job:
    def __init__(self, spec: TrainingSpec, samples: Sequence[Sample], effort: Effort) -> None:
        self._spec, self._effort = spec, effort
        self.table = training_rows(spec.target, tested_samples(spec.target, samples))
        self.holdout: Holdout = plan_holdout(self.table, spec.preset, spec.seed)

    def design(self, rows: Flags, preset: str) -> Design:
        matrix, measured = self.table.matrix[rows], self.table.measured[rows]
        groups = self.holdout.groups[rows]
        return make_design(matrix, measured, groups, self._spec.wanted_inputs, preset)

    def fit(self, design: Design, report: Report) -> Fit:
        report(0, ())
        recipes = self._spec.recipes()
        if self._spec.algorithm == "auto":
            return fit_auto(design, recipes, self._effort, report)
        return fit_recipe(design, recipes[0], self._effort, report)

    def held_out(self, final: Evaluator, groups: Sequence[InputGroup], report: Report) -> Floats:
        """Predictions for unseen rows, (patterns, rows), with each pattern's inputs alone."""
        folds, preset = self.holdout.folds, self._spec.preset
        count = int(folds.max()) + 1
        if preset == "paper":
            enough = np.searchsorted(np.cumsum(np.bincount(folds)), _ERRORS_FOR_AN_INTERVAL)
            count = min(count, int(enough) + 1)
        predicted = np.full((2 ** len(groups), len(folds)), np.nan)
        for fold in range(count):
            step = within(report, fold / count, (fold + 1) / count)
            evaluator = final
            if preset == "robust" or fold > 0:
                design = self.design(folds != fold, preset)
                evaluator = Evaluator(design.equation(self.fit(design, step).components))
            unseen = self.table.matrix[folds == fold]
            for pattern, row in enumerate(predicted):
                row[folds == fold] = evaluator.values(keep_groups(unseen, groups, pattern))
                step(1, ())
        return predicted

    def baselines(self, scored: Flags, report: Report) -> dict[str, Floats]:
        """Each baseline's held-out predictions for the scored rows."""
        folds = self.holdout.folds
        count = int(folds[scored].max()) + 1
        predicted: dict[str, Floats] = {}
        for fold in range(count):
            design, unseen = self.design(folds != fold, "robust"), self.table.matrix[folds == fold]
            step = within(report, fold / count, (fold + 1) / count)
            for name, values in predict_baselines(design, unseen, self._spec.seed, step).items():
                predicted.setdefault(name, np.empty(len(folds)))[folds == fold] = values
        return {name: values[scored] for name, values in predicted.items()}


def _evenly(count: int, most: int) -> list[int]:
    places: list[int] = np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()
    return places


def _importance(evaluator: Evaluator, inputs: Sequence[str], matrix: Floats) -> list[Importance]:
    scaled = evaluator.scaler(matrix[_evenly(len(matrix), _IMPORTANCE_ROWS)])
    sizes = np.abs(contributions(evaluator, scaled)).mean(axis=0)
    shares = (sizes / max(sizes.sum(), 1e-300)).tolist()
    ranked = sorted(zip(shares, inputs, strict=True), reverse=True)
    return [Importance(input=name, share=share) for share, name in ranked]


def _provenance(spec: TrainingSpec, table: TrainingRows, inputs: list[str]) -> Provenance:
    options: dict[str, Any] = {"inputs": inputs}
    for recipe in spec.recipes():
        prefix = f"{recipe.family}." if spec.algorithm == "auto" else ""
        used = recipe.settings | recipe.optimizer_options
        options |= {prefix + name: value for name, value in used.items()}
    return Provenance(
        data_sha256=table.checksum(),
        rows=len(table),
        sites=table.named("site"),
        boreholes=table.named("borehole"),
        options=options,
        seed=spec.seed,
        product_version=version("soilcast"),
    )
