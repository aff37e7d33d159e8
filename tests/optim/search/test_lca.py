from itertools import combinations

import numpy as np
import pytest

from optim.search.lca import LeagueChampionship, opponent


def league(dimensions, population=200, seed=0, **options):
    box = np.full(dimensions, 100.0)
    return LeagueChampionship(-box, box, population=population, iterations=40, seed=seed, **options)


def matches(week, teams):
    return {frozenset((i, opponent.py_func(i, week, teams))) for i in range(teams)}


@pytest.mark.parametrize("teams", [4, 6, 8, 50])
def test_the_schedule_is_the_papers_round_robin(teams):
    order, played = list(range(teams)), set()
    for week in range(teams - 1):
        assert matches(week, teams) == set(map(frozenset, zip(order, order[::-1], strict=True)))
        played |= matches(week, teams)
        order.insert(1, order.pop())
    assert played == set(map(frozenset, combinations(range(teams), 2)))


@pytest.mark.parametrize("formation", ["best", "recent"])
@pytest.mark.parametrize("probability", [0.99, 0.3, 1e-9])
def test_a_move_changes_a_geometric_number_of_the_best_formations_coordinates(
    probability, formation
):
    rng = np.random.default_rng(1)
    start = rng.normal(size=(200, 8))
    search = league(8, start=start, success_probability=probability, formation=formation)
    best, best_fitness, changes = start.copy(), np.full(200, np.inf), []
    for _ in range(12):
        x, fitness = search.ask(), rng.random(200)
        changes.append(x != best)
        better = fitness < best_fitness
        best[better], best_fitness[better] = x[better], fitness[better]
        search.tell(fitness)
    changed = np.concatenate(changes[1:])
    odds = (1 - probability) ** np.arange(8)
    counts = np.bincount(changed.sum(axis=1), minlength=9) / len(changed)
    np.testing.assert_allclose(counts, [0, *odds / odds.sum()], atol=0.03)
    np.testing.assert_allclose(changed.mean(axis=0), changed.mean(), atol=0.03)


def mean_moves(weeks, **options):
    """Of four teams on a line, from their start, after these weeks' fitness."""
    start = np.array([[0.0], [1.0], [3.0], [7.0]])
    moves = []
    for seed in range(1500):
        search = league(1, 4, seed, start=start, **options)
        for fitness in weeks:
            search.ask()
            search.tell(fitness)
        moves.append((search.ask() - start)[:, 0])
    return np.mean(moves, axis=0)


def test_teams_approach_winners_and_retreat_from_losers():
    # 0 beats 3 and 1 beats 2, as a team at the record always wins. Next, 0 meets 2 and 1 meets 3.
    def expected(own, winner, loser):
        return (winner - own) / 2 + 0.2 * (own - loser) / 2

    moves = [expected(0, 1, 7), expected(1, 0, 3), expected(3, 1, 7), expected(7, 0, 3)]
    np.testing.assert_allclose(mean_moves([[0, 0, 1, 1]]), moves, atol=0.15)


def test_the_nearer_team_is_to_the_record_the_likelier_it_wins():
    # Team 1 beats team 2 three times in four, and team 0 learns from team 1.
    retreat_from_3 = -0.2 * 7 / 2
    from_1 = 0.75 * 1 / 2 - 0.25 * 0.2 * 1 / 2
    assert mean_moves([[5, 6, 8, 9]])[0] == pytest.approx(retreat_from_3 + from_1, abs=0.04)


def test_formations_differ_once_a_move_has_failed():
    def week(number, formation):
        search = league(3, 6, formation=formation)
        for t in range(number - 1):
            search.tell(np.full(len(search.ask()), t))
        return search.ask()

    assert (week(2, "best") == week(2, "recent")).all()
    assert (week(6, "best") != week(6, "recent")).any()


@pytest.mark.parametrize(
    "option",
    [{"success_probability": value} for value in (0, 1, np.nan)] + [{"formation": "latest"}],
)
def test_refuses_a_bad_option(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        league(2, **option)
