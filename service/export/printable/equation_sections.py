"""The parts of a model's report that show its equation at work."""

from functools import partial
from math import ceil, floor

import numpy as np
from matplotlib.axes import Axes

from optim.arrays import Floats
from service.errors import InvalidInput, Problem
from service.export.memberships import membership
from service.export.printable.drawing import ACCENT, chart, log_scale
from service.export.printable.page import Block, input_value
from service.export.wording import short, typical_moisture, with_unit
from service.model.components import FuzzyComponent
from service.model.document import ModelDocument
from service.model.domain import InputRange
from service.model.features import Feature
from service.model.inputs import quantity_of, record_with
from service.prediction.answer import AnswerOptions
from service.prediction.predictor import Predictor
from service.soil.checking import check_sample
from service.soil.quantities import MOISTURE
from service.soil.sample import Record
from service.soil.targets import TARGETS
from service.training.reported_unit import ReportedUnit

_POINTS = 60
_MOST_RULES = 30  # as many as there are distinct lines


def show_convergence(document: ModelDocument, unit: ReportedUnit) -> list[Block]:
    # A fitness on the logarithm has no unit.
    factor = 1 if document.equation.output == "log" else unit.factor
    curve = [factor * fitness for fitness in document.convergence]
    if len(curve) < 2:
        return []

    def panel(axes: Axes) -> None:
        axes.plot(np.linspace(0, 100, len(curve)), curve)
        axes.set(xlabel="Share of the search's iterations (%)", ylabel="Best fitness")
        if 0 < 10 * min(curve) < max(curve):
            log_scale(axes, "y")

    ends = f"from {curve[0]:.4g} to {curve[-1]:.4g}"
    caption = f"The trainer's own objective on the training rows went {ends}. Lower is better."
    return [chart(caption, [panel], columns=1, height=2.2)]


def show_importance(document: ModelDocument) -> list[Block]:
    ranked = sorted(document.importance, key=lambda each: each.share)
    if not ranked:
        return []

    def panel(axes: Axes) -> None:
        labels = [quantity_of(each.input).label for each in ranked]
        axes.barh(labels, [100 * each.share for each in ranked])
        axes.set_xlabel("Share of all contributions (%)")

    caption = "How much each input moves the answers. Related inputs share one effect."
    return [chart(caption, [panel], columns=1, height=0.6 + 0.17 * len(ranked))]


def show_memberships(document: ModelDocument) -> list[Block]:
    systems = [part for part in document.equation.components if isinstance(part, FuzzyComponent)]
    if not systems:
        return []
    inputs = enumerate(zip(document.equation.features, document.domain.ranges, strict=True))
    panels = [partial(_memberships, systems[0], i, *each) for i, each in inputs]
    caption = "A line for each rule, over the range of the training rows."
    if len(systems) > 1:
        caption += f" This is the first of {len(systems)} fuzzy systems; the formula has them all."
    if systems[0].units > _MOST_RULES:
        caption += f" Its first {_MOST_RULES} rules are drawn."
    return [chart(caption, panels, columns=4, height=1.5)]


def _memberships(
    part: FuzzyComponent, i: int, feature: Feature, span: InputRange, axes: Axes
) -> None:
    values = _spread(feature, span.seen, 2 * _POINTS)
    for centres, widths in list(zip(part.centres, part.widths, strict=True))[:_MOST_RULES]:
        axes.plot(values, membership(feature, centres[i], widths[i], values), linewidth=1)
    axes.set(xlabel=with_unit(quantity_of(feature.input)), ylim=(-0.03, 1.03), yticks=[0, 1])
    _scale_input(axes, feature, span.seen)


def show_responses(document: ModelDocument, unit: ReportedUnit) -> list[Block]:
    """Holding every other input still would draw soils that cannot exist, such as a void ratio
    that contradicts the density. So the others are left out, and follow as they usually do."""
    equation, predictor = document.equation, Predictor(document, "")
    moisture = typical_moisture(document)
    options = AnswerOptions(coverage=document.intervals.usual_coverage)
    panels = []
    for feature, span in zip(equation.features, document.domain.ranges, strict=True):
        values = _spread(feature, span.usual, _POINTS)
        if quantity_of(feature.input).levels:
            values = np.unique(np.round(2 * values)) / 2  # a term, or between two
        records = (
            {MOISTURE: moisture} | record_with(feature.input, value) for value in values.tolist()
        )
        answers = (
            np.array([_answer(predictor, record, options) for record in records]) * unit.factor
        )
        if np.ptp(values) and np.isfinite(answers).any():
            panels.append((feature, values, answers))
    if not panels:
        return []
    every = np.concatenate([answers for *_, answers in panels])
    limits = np.nanmin(every) / 1.1, np.nanmax(every) * 1.1
    caption = (
        f"{unit.label(TARGETS[document.target].quantity.label)} and its "
        f"{options.coverage:.0%} interval, "
        f"for a sample that has only the input shown and a moisture content of {short(moisture)}%. "
        "A line stops where the service would refuse the sample."
    )
    return [chart(caption, [partial(_response, *each, limits) for each in panels], 4, 1.6)]


def _answer(predictor: Predictor, record: Record, options: AnswerOptions) -> list[float]:
    try:
        (answer,) = predictor.answer([check_sample(record)], options)
    except InvalidInput:
        return [np.nan] * 3
    if isinstance(answer, Problem):
        return [np.nan] * 3
    return [answer["value"], answer["interval"]["lower"], answer["interval"]["upper"]]


def _response(
    feature: Feature, values: Floats, answers: Floats, limits: tuple[float, float], axes: Axes
) -> None:
    value, lower, upper = answers.T
    axes.fill_between(values, lower, upper, color=ACCENT, alpha=0.15, linewidth=0)
    axes.plot(values, value)
    axes.set(xlabel=with_unit(quantity_of(feature.input)), ylim=limits)
    log_scale(axes, "y")
    answered = values[np.isfinite(value)]
    _scale_input(axes, feature, (answered[0], answered[-1]))


def _is_wide(feature: Feature, ends: tuple[float, float]) -> bool:
    return feature.transform == "log" and not feature.shift and 0 < 10 * ends[0] < ends[1]


def _spread(feature: Feature, ends: tuple[float, float], count: int) -> Floats:
    return np.geomspace(*ends, count) if _is_wide(feature, ends) else np.linspace(*ends, count)


def _scale_input(axes: Axes, feature: Feature, ends: tuple[float, float]) -> None:
    if (quantity := quantity_of(feature.input)).levels:
        ticks = sorted({ceil(ends[0]), floor(ends[1])})
        axes.set_xticks(ticks, [input_value(quantity, level) for level in ticks])
    elif _is_wide(feature, ends):
        log_scale(axes, "x")
    else:
        axes.locator_params("x", nbins=4)
