"""The fits of one training job: on all rows, and on each fold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from optim.arrays import Flags, Floats
from optim.validation.splits import group_weights
from service.model.evaluator import Evaluator
from service.model.intervals import InputGroup
from service.soil.sample import Sample
from service.soil.targets import TARGETS
from service.training import organic
from service.training.auto import fit_auto
from service.training.baselines import predict_baselines
from service.training.design import Design, make_design
from service.training.fitting import Effort, Fit, Report, fit_recipe, within
from service.training.holdout import plan_holdout
from service.training.input_groups import keep_groups
from service.training.kinds import kind_offsets
from service.training.observations import observe
from service.training.presets import DEFAULT_PRESET, Preset
from service.training.rows import evenly
from service.training.screening import usable_rows
from service.training.spec import TrainingSpec
from service.training.trends import hold_trends

# Where one fold is scored, more are held out for the interval's sake, up to this many tests.
_ERRORS_FOR_AN_INTERVAL = 50
_ROWS_FOR_PATTERNS = 5000


@dataclass(frozen=True, slots=True)
class Model:
    design: Design
    fit: Fit
    evaluator: Evaluator
    rules: list[str]


@dataclass(frozen=True, slots=True)
class HeldOut:
    """Predictions for unseen rows, and NaN for a row that was never held out."""

    values: Floats
    probed: Flags  # the rows that were also predicted with each pattern's inputs alone
    by_pattern: Floats  # (patterns, probed rows)


class Job:
    def __init__(self, spec: TrainingSpec, samples: Sequence[Sample], effort: Effort) -> None:
        self.spec, self.target, self._effort = spec, TARGETS[spec.target], effort
        preset = spec.chosen_preset
        self.table = usable_rows(spec.target, samples)
        self.holdout = plan_holdout(self.table, preset, spec.seed, spec.split)
        others = samples if preset.penalised else ()
        self.tests = observe(self.target, self.table, self.holdout, others)
        self._wanted = spec.inputs_with(self.table.extras)
        self._designs: dict[tuple[int | None, str], Design] = {}

    def model(self, without_fold: int | None, report: Report) -> Model:
        preset = self.spec.chosen_preset
        design = self.design(without_fold, preset)
        report(0, ())
        recipes = self.spec.recipes()
        if self.spec.algorithm == "auto":
            fit = fit_auto(design, recipes, self._effort, report)
        else:
            fit = fit_recipe(design, recipes[0], self._effort, report)
        components, rules = fit.components, list[str]()
        if preset.penalised:
            if bend := organic.organic_bend(design, design.outputs(components)):
                components, rules = [*components, bend], [organic.RULE]
            matrix = self.tests.matrix[self.tests.folds != without_fold]
            components, trends = hold_trends(design, components, self.target, matrix)
            rules += trends
        return Model(design, fit, Evaluator(design.equation(components)), rules)

    def predict(self, model: Model, rows: Flags, matrix: Floats | None = None) -> Floats:
        """What each row's own kind of test would give, at its own load step."""
        chosen = np.flatnonzero(rows)
        matrix = self.tests.matrix[chosen] if matrix is None else matrix
        values = model.evaluator.values(matrix, self.tests.steps[chosen])
        return values * np.exp(kind_offsets(model.design.kinds, self.tests.kinds[chosen]))

    def held_out(self, final: Model, groups: Sequence[InputGroup], report: Report) -> HeldOut:
        folds, table, count = self.holdout.folds, self.table, self._folds_to_fit()
        values, probed = np.full(len(table), np.nan), np.zeros(len(table), dtype=bool)
        candidates = np.flatnonzero(folds < count)
        probed[candidates[evenly(len(candidates), _ROWS_FOR_PATTERNS)]] = True
        by_pattern = np.empty((2 ** len(groups), probed.sum()))
        for fold in range(count):
            step = within(report, fold / count, (fold + 1) / count)
            model = final if fold == self.holdout.kept_fold else self.model(fold, step)
            values[folds == fold] = self.predict(model, folds == fold)
            unseen = probed & (folds == fold)
            for pattern, row in enumerate(by_pattern):
                masked = keep_groups(table.matrix[unseen], table.extras, groups, pattern)
                row[unseen[probed]] = self.predict(model, unseen, masked)
                step(1, ())
        return HeldOut(values, probed, by_pattern)

    def baselines(self, scored: Flags, report: Report) -> dict[str, Floats]:
        """Each baseline's held-out predictions for the scored rows."""
        folds = self.holdout.folds
        count = int(folds[scored].max()) + 1
        predicted = {"mean": np.empty(len(folds))}
        for fold in range(count):
            design, unseen = self.design(fold, DEFAULT_PRESET), np.flatnonzero(folds == fold)
            step = within(report, fold / count, (fold + 1) / count)
            predicted["mean"][unseen] = self._mean(folds != fold)
            offsets = np.exp(kind_offsets(design.kinds, self.tests.kinds[unseen]))
            matrix, steps = self.tests.matrix[unseen], self.tests.steps[unseen]
            for name, values in predict_baselines(design, matrix, steps, self.spec.seed, step):
                predicted.setdefault(name, np.empty(len(folds)))[unseen] = values * offsets
        return {name: values[scored] for name, values in predicted.items()}

    def _mean(self, rows: Flags) -> float:
        weights = group_weights(self.holdout.groups[rows])
        return float(np.exp(np.average(np.log(self.table.measured[rows]), weights=weights)))

    def design(self, without_fold: int | None, preset: Preset) -> Design:
        if (without_fold, preset.name) not in self._designs:
            tests = self.tests.rows(self.tests.folds != without_fold)
            design = make_design(tests, self.target, self._wanted, preset)
            self._designs[without_fold, preset.name] = design
        return self._designs[without_fold, preset.name]

    def _folds_to_fit(self) -> int:
        sizes = np.bincount(self.holdout.folds)
        if self.holdout.kept_fold is None:
            return len(sizes)
        return min(len(sizes), int(np.searchsorted(np.cumsum(sizes), _ERRORS_FOR_AN_INTERVAL)) + 1)
