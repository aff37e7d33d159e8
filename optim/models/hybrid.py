"""Hybrid learning (Jang, IEEE Trans. SMC 23, 1993): least squares, then a gradient step."""

from collections.abc import Iterator

import numpy as np

from optim.arrays import Floats
from optim.models.fuzzy import FuzzySystem
from optim.models.linear import solve_in_parts
from optim.models.rows import Rows

_FIRST_STEP = 0.01
_LEAST_WIDTH = 1e-5  # as a share of the first
_STEP_RULES = {(1, -1, 1, -1): 0.9, (-1, -1, -1, -1): 1.1}  # the error's last four changes


def solve_consequents(centres: Floats, widths: Floats, rows: Rows, penalty: float) -> FuzzySystem:
    premises = FuzzySystem(centres, widths, np.zeros_like(centres), np.zeros(len(centres)))

    def design(part: Rows) -> Floats:
        by_rule = premises.strengths(part.x)[:, :, None] * part.design()[:, None, :]
        return by_rule.reshape(len(part.y), -1)

    parts = ((design(part), part) for part in rows.parts(centres.size))
    planes = solve_in_parts(parts, penalty).reshape(len(centres), -1)
    return FuzzySystem(centres, widths, planes[:, :-1], planes[:, -1])


def premise_gradient(system: FuzzySystem, rows: Rows) -> Floats:
    """Of half the summed squared error, by the centres and by the widths: (2, rules, inputs)."""
    strengths, proposals = system.strengths(rows.x), system.proposals(rows.x)
    values = (strengths * proposals).sum(axis=1)
    blame = (rows.weights * (values - rows.y))[:, None] * strengths * (proposals - values[:, None])
    distances = (rows.x[:, None, :] - system.centres) / system.widths
    by_centre = np.einsum("nr,nrd->rd", blame, distances)
    by_width = np.einsum("nr,nrd,nrd->rd", blame, distances, distances)
    gradient: Floats = np.stack((by_centre, by_width)) / system.widths
    return gradient


def hybrid_learning(
    centres: Floats, widths: Floats, rows: Rows, penalty: float
) -> Iterator[tuple[FuzzySystem, float]]:
    """After each epoch, the best system so far and the root of its penalised mean squared error."""
    step, narrowest = _FIRST_STEP, _LEAST_WIDTH * widths
    least = np.inf
    recent: list[float] = []
    while True:
        system = solve_consequents(centres, widths, rows, penalty)
        size = (system.slopes**2).sum() + (system.intercepts**2).sum()
        error = rows.rmse(rows.squared_error(system.predict, centres.size) + penalty * size)
        if error < least:
            best, least = system, error
        yield best, least

        recent = [*recent[-4:], error]
        if factor := _STEP_RULES.get(tuple(np.sign(np.diff(recent)))):
            step, recent = step * factor, [error]
        gradient = np.sum([premise_gradient(system, p) for p in rows.parts(centres.size)], axis=0)
        length = np.linalg.norm(gradient)
        if length == 0:
            return
        centres = centres - step * gradient[0] / length
        widths = np.maximum(np.abs(widths - step * gradient[1] / length), narrowest)
