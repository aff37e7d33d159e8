"""League championship algorithm (Husseinzadeh Kashan, Appl. Soft Comput. 16, 2014).

One iteration is one week. A move changes few coordinates, so formations are edited in place and
a week costs nothing for the others. There are no end-of-season transfers.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from optim.arrays import Floats, Indices
from optim.compiled.draws import Stream, new_stream, uniform
from optim.compiled.kernel import helper, kernel
from optim.search.contract import Optimizer, Search

_RETREAT = 0.2  # ψ1, from a loser
_APPROACH = 1.0  # ψ2, to a winner


class LeagueChampionship(Optimizer):
    """The higher `success_probability` (p_c) is, the fewer coordinates a move changes.

    `formation` says which of the teams' formations a move compares: "best" or "recent".
    """

    smallest_population = 4
    population_step = 2

    def __init__(
        self,
        lower: ArrayLike,
        upper: ArrayLike,
        *,
        success_probability: float = 0.99,
        formation: str = "best",
        **common: Any,
    ) -> None:
        if not 0 < success_probability < 1:
            raise ValueError("success_probability must lie between 0 and 1, both excluded.")
        if formation not in ("best", "recent"):
            raise ValueError(f"formation must be 'best' or 'recent', not {formation!r}.")
        super().__init__(lower, upper, **common)
        self.success_probability = success_probability
        self.formation = formation

    def _search(self) -> Search:
        x = self._first_population()
        fitness = yield x
        best, best_fitness = x.copy(), fitness.copy()
        compared = best if self.formation == "best" else x
        stream = new_stream(self.rng)
        odds = change_odds(self.success_probability, self.dimensions)
        box = np.stack((self.lower, self.upper), axis=1)
        # A team's moved coordinates: their count, then their numbers.
        moved, moving = np.zeros((2, self.population, self.dimensions + 1), dtype=np.intp)
        deck, values = np.arange(self.dimensions, dtype=np.intp), np.empty_like(x)
        won = np.empty(self.population, dtype=np.intp)
        for t in self._later_iterations():
            play_week(
                t - 2, x, fitness, best, best_fitness, compared, self.best_fitness,
                moved, moving, values, won, deck, odds, box, stream,
            )  # fmt: skip
            moved, moving = moving, moved
            fitness = yield x


def change_odds(success_probability: float, dimensions: int) -> Floats:
    """The chance that a move changes at most 1, 2, ... D coordinates: a truncated geometric."""
    odds: Floats = np.expm1(math.log1p(-success_probability) * np.arange(1, dimensions + 1))
    odds /= odds[-1]
    return odds


@helper
def opponent(team: int, turn: int, teams: int) -> int:
    """A round robin in which team 0 stays put. `turn` is the week, modulo teams - 1."""
    others = teams - 1
    if team == 0:
        return others - turn
    if team == others - turn:
        return 0
    rival = 3 * others - 2 * turn - team
    rival -= others if rival > 2 * others else 0
    rival -= others if rival > others else 0
    return rival if rival > 0 else rival + others


@helper
def _lesson(gap: float, rival_won: int, stream: Stream) -> float:
    """A step toward a formation that won, or away from one that lost; `gap` leads to it."""
    return gap * uniform(stream) * (_APPROACH if rival_won else -_RETREAT)


@kernel
def play_week(
    week: int,
    x: Floats,
    fitness: Floats,
    best: Floats,
    best_fitness: Floats,
    compared: Floats,
    record: float,
    moved: Indices,
    moving: Indices,
    values: Floats,
    won: Indices,
    deck: Indices,
    odds: Floats,
    box: Floats,
    stream: Stream,
) -> None:
    """Keeps the formations that improved, plays the matches, and writes the next ones to `x`."""
    teams, dimensions = x.shape
    turn, next_turn = week % (teams - 1), (week + 1) % (teams - 1)
    for i in range(teams):
        if fitness[i] < best_fitness[i]:
            best_fitness[i] = fitness[i]
            for q in range(moved[i, 0]):
                best[i, moved[i, q + 1]] = x[i, moved[i, q + 1]]
        j = opponent(i, turn, teams)
        if i < j:
            own, other = fitness[i] - record, fitness[j] - record
            won[i] = uniform(stream) < (other / (own + other) if own + other > 0 else 0.5)
            won[j] = 1 - won[i]

    for i in range(teams):
        j = opponent(i, turn, teams)
        k = opponent(opponent(i, next_turn, teams), turn, teams)
        count, draw = 1, uniform(stream)
        while draw >= odds[count - 1]:
            count += 1
        moving[i, 0] = count
        for q in range(count):
            card = q + int(uniform(stream) * (dimensions - q))
            m = deck[card]
            deck[card], deck[q] = deck[q], m
            value = best[i, m] + _lesson(compared[k, m] - compared[i, m], won[k], stream)
            value += _lesson(compared[j, m] - compared[i, m], won[j], stream)
            value = value if value > box[m, 0] else box[m, 0]
            moving[i, q + 1], values[i, q] = m, value if value < box[m, 1] else box[m, 1]

    for i in range(teams):
        for q in range(moved[i, 0]):
            x[i, moved[i, q + 1]] = best[i, moved[i, q + 1]]
        for q in range(moving[i, 0]):
            x[i, moving[i, q + 1]] = values[i, q]
