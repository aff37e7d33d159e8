"""Whether a sample is like those that a model was trained on."""

from dataclasses import dataclass

from optim.arrays import Floats
from service.model.document import ModelDocument
from service.model.evaluator import Evaluator, as_row
from service.model.intervals import DistanceLimits, InputRange
from service.prediction.plausibility import EDGE, OUTSIDE, Finding, finding
from service.soil.quantities import INPUTS


@dataclass(frozen=True, slots=True)
class Pattern:
    """What follows from which features a sample has."""

    whole_groups: int  # indexes the half-widths: a group given in part counts as missing
    edge: float
    outside: float


class DomainJudge:
    def __init__(self, document: ModelDocument, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._inputs = document.equation.inputs
        self._distances: list[DistanceLimits] = document.domain.distances
        self._ranges = [_RangeJudge(span) for span in document.domain.ranges]
        usual = zip(*(span.usual for span in document.domain.ranges), strict=True)
        self._lowest, self._highest = map(as_row, usual)
        self._groups = [
            sum(1 << self._inputs.index(name) for name in set(group.inputs))
            for group in document.groups
        ]
        self._patterns: dict[int, Pattern] = {}

    def pattern(self, gaps: int) -> Pattern:
        if gaps not in self._patterns:
            whole = sum(1 << i for i, group in enumerate(self._groups) if not group & gaps)
            begun = sum(1 << i for i, group in enumerate(self._groups) if group & ~gaps)
            limits = self._distances[begun]
            self._patterns[gaps] = Pattern(whole, limits.edge, limits.outside)
        return self._patterns[gaps]

    def unusual(self, chosen: Floats) -> list[int]:
        """For each row, a bit for each input beyond its usual range."""
        beyond = (chosen < self._lowest) | (chosen > self._highest)
        codes: list[int] = beyond.dot(self._evaluator.bits).tolist()
        return codes

    def range_findings(self, unusual: int, chosen: list[float]) -> list[Finding]:
        return [judge(chosen[i]) for i, judge in enumerate(self._ranges) if unusual >> i & 1]

    def combination_findings(
        self, is_outside: bool, unusual: int, chosen: list[float], blame: list[float]
    ) -> list[Finding]:
        """Names the two inputs that add most to the distance, unless a range has said as much."""
        first, *rest = sorted(range(len(blame)), key=blame.__getitem__, reverse=True)
        if unusual >> first & 1 and not is_outside:
            return []
        named = self._ranges[first].describe(chosen[first])
        if rest and blame[rest[0]] > 0:
            named += f" and {self._ranges[rest[0]].describe(chosen[rest[0]])}"
        how = "far from" if is_outside else "rare among"
        message = f"The inputs together are {how} the training rows, above all {named}."
        severity = OUTSIDE if is_outside else EDGE
        return [finding(severity, "unusual_combination", self._inputs[first], message)]


class _RangeJudge:
    """Holds its sentences ready, since a batch may need them for most rows."""

    def __init__(self, span: InputRange) -> None:
        quantity = INPUTS[span.input]
        self._name, self._label = span.input, quantity.label
        self._seen, self._allowed = span.seen, span.allowed
        self._unit = quantity.unit if quantity.unit in ("", "%") else f" {quantity.unit}"
        self._seen_text, self._usual_text = (
            f"{low:.4g} to {high:.4g}{self._unit}" for low, high in (span.seen, span.usual)
        )

    def __call__(self, value: float) -> Finding:
        start = f"{self._label} {value:.4g}{self._unit} is"
        if self._seen[0] <= value <= self._seen[1]:
            message = f"{start} rare among the training rows; most have {self._usual_text}."
            return finding(EDGE, "rare_value", self._name, message)
        if self._allowed[0] <= value <= self._allowed[1]:
            message = f"{start} just beyond the training range, {self._seen_text}."
            return finding(EDGE, "beyond_range", self._name, message)
        message = f"{start} far beyond the training range, {self._seen_text}."
        return finding(OUTSIDE, "outside_range", self._name, message)

    def describe(self, value: float) -> str:
        return f"{self._label.lower()} {value:.4g}{self._unit} (most have {self._usual_text})"
