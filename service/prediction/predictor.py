"""Samples → answers. One path serves one row and a hundred thousand."""

from collections.abc import Sequence
from math import exp, log, log1p, nan, sqrt

import numpy as np

from optim.arrays import Floats
from service.errors import FieldError, InvalidInput, Problem, refusal
from service.model.document import ModelDocument
from service.model.evaluator import Evaluator
from service.model.inputs import input_matrix
from service.prediction.answer import Answer, AnswerOptions, Applicability
from service.prediction.applicability import DomainJudge
from service.prediction.explain import explain
from service.prediction.plausibility import OUTSIDE, Finding, number_findings, soil_type_finding
from service.soil.quantities import MOISTURE
from service.soil.sample import Sample
from service.soil.targets import TARGETS

_VERDICTS: tuple[Applicability, ...] = ("inside", "edge", "outside")
# No held-out rows measure the error of a doubtful sample, so these widenings are a judgement.
WIDENING_BY_VERDICT = (1.0, 1.1, 1.4)
DISTANCE_POWER = 0.25
WIDEST = log(1e6)
BEYOND_POSSIBLE = 100  # a value this many times past what any soil can have is no answer
# Adding and subtracting this drops the last bits, in which a batch differs from a single row.
_ROUNDER = 65536.0
_ROWS_AT_ONCE = 4096


class Predictor:
    """Holds nothing that a call changes, but for caches, so threads may share it."""

    def __init__(self, document: ModelDocument, model_id: str) -> None:
        self.document = document
        self.model_id = model_id
        self._target = TARGETS[document.target]
        self._evaluator = Evaluator(document.equation)
        self._judge = DomainJudge(document, self._evaluator)
        quantity = self._target.quantity
        self._possible = (
            log(quantity.lowest / BEYOND_POSSIBLE),
            log(quantity.highest * BEYOND_POSSIBLE),
        )
        self._latest_widths: tuple[float, list[float]] = (nan, [])

    def __reduce__(self) -> tuple[type["Predictor"], tuple[ModelDocument, str]]:
        return Predictor, (self.document, self.model_id)

    def values(self, samples: Sequence[Sample]) -> Floats:
        """In the target's own unit, with no check of the samples or the values."""
        return self._evaluator.values(
            input_matrix(samples, self.document.equation.particle_density)
        )

    def answer(self, samples: Sequence[Sample], options: AnswerOptions) -> list[Answer | Problem]:
        """A sample that is refused gets a Problem in its place. A fault in `options` is raised."""
        quantity = self._target.quantity
        unit = quantity.unit if options.unit is None else options.unit
        if unit not in quantity.units:
            message = f"Unknown unit for {self._target.name}. Use: {', '.join(quantity.units)}."
            raise refusal("unknown_unit", "unit", message)
        widths = self._half_widths(options.coverage)
        answers: list[Answer | Problem] = []
        for start in range(0, len(samples), _ROWS_AT_ONCE):
            answers += self._answer(samples[start : start + _ROWS_AT_ONCE], options, unit, widths)
        return answers

    def _half_widths(self, coverage: float) -> list[float]:
        latest, widths = self._latest_widths
        if coverage == latest:
            return widths
        intervals = self.document.intervals
        if not 0 < coverage <= intervals.coverages[-1]:
            message = (
                f"This model's held-out tests support a coverage above 0 and up to "
                f"{intervals.coverages[-1]:g}, not {coverage:g}. More needs more tests and sites."
            )
            raise refusal("coverage_unsupported", "coverage", message)
        widths = intervals.at(coverage)
        self._latest_widths = coverage, widths
        return widths

    @np.errstate(all="ignore")
    def _answer(
        self, samples: Sequence[Sample], options: AnswerOptions, unit: str, widths: list[float]
    ) -> list[Answer | Problem]:
        document, target = self.document, self._target
        judge, evaluator = self._judge, self._evaluator
        matrix = input_matrix(samples, document.equation.particle_density)
        chosen = evaluator.scaler.chosen(matrix)
        scaled = evaluator.scaler.scale(chosen)
        filled, blame, gaps = evaluator.complete(scaled)
        outputs = evaluator.outputs(filled)
        rows = zip(
            samples,
            evaluator.logs(outputs).tolist(),
            gaps.tolist(),
            judge.unusual(chosen),
            np.add.reduce(blame, 1).tolist(),
            strict=True,
        )
        per_unit = 1 / target.quantity.units[unit]
        explained = None
        if options.explain:
            explained = explain(evaluator, document.equation.inputs, samples, scaled, per_unit)
        centre, slope = document.intervals.widening.centre, document.intervals.widening.slope
        familiar, (lowest, highest) = document.domain.soil_types, self._possible
        model_id, algorithm, measurement = self.model_id, document.algorithm, document.measurement

        answers: list[Answer | Problem] = []
        for row, (sample, ln_value, code, unusual, squared) in enumerate(rows):
            pattern = judge.pattern(code)
            findings = number_findings(sample)
            if kind := soil_type_finding(sample, target, familiar):
                findings.append(kind)
            if unusual:
                findings += judge.range_findings(unusual, chosen[row].tolist())
            half = widths[pattern.whole_groups] * (
                1 + slope * log1p(abs(log(sample.values[MOISTURE]) - centre))
            )
            if (distance := sqrt(abs(squared))) > pattern.edge:
                numbers = chosen[row].tolist(), blame[row].tolist()
                findings += judge.combination_findings(
                    distance > pattern.outside, unusual, *numbers
                )
            verdict, warnings = 0, sample.warnings.copy()
            if findings:
                verdict = max(severity for severity, _ in findings)
                if verdict == OUTSIDE and not options.extrapolate:
                    answers.append(_outside(findings))
                    continue
                warnings += [notice for _, notice in findings]
                half *= max(
                    WIDENING_BY_VERDICT[verdict], (distance / pattern.edge) ** DISTANCE_POWER
                )
            if not lowest < ln_value < highest:
                answers.append(self._impossible(float(outputs[row])))
                continue

            own_value = exp(ln_value + _ROUNDER - _ROUNDER)
            value = own_value * per_unit
            factor = exp(half + _ROUNDER - _ROUNDER if half < WIDEST else WIDEST)
            answer: Answer = {
                "value": value,
                "unit": unit,
                "interval": {
                    "lower": value / factor,
                    "upper": value * factor,
                    "coverage": options.coverage,
                },
                "applicability": _VERDICTS[verdict],
                "warnings": warnings,
                "derived": sample.derived.copy(),
                "model": {"id": model_id, "algorithm": algorithm, "measurement": measurement},
            }
            if sample.labels:
                answer.update(sample.labels)  # type: ignore[typeddict-item]
            if target.gives_mv and (voids := sample.values.get("void_ratio")):
                answer["mv_m2_per_mn"] = own_value / (1 + voids)
            if explained and (reasons := explained[row]):
                answer["contributions"] = reasons
            answers.append(answer)
        return answers

    def _impossible(self, output: float) -> InvalidInput:
        if self.document.equation.output == "identity" and output <= 0:
            message = (
                f"This model gives {output:.3g} {self._target.quantity.unit} here, which no soil "
                "has. A model with the robust preset cannot give such a value."
            )
            return refusal("non_positive_prediction", self._target.field, message)
        message = "This model gives a value here that is far beyond what any soil has."
        return refusal("impossible_prediction", self._target.field, message)


def _outside(findings: list[Finding]) -> InvalidInput:
    errors = [
        FieldError(notice["field"], notice["message"])
        for severity, notice in findings
        if severity == OUTSIDE
    ]
    detail = (
        f"The sample is outside what this model describes. {errors[0].message} "
        "For an answer all the same, set extrapolate."
    )
    return InvalidInput("outside_domain", detail, errors)
