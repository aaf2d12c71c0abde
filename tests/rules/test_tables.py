"""The tables against their published figures, and exact distributions against play."""

from collections import Counter
from fractions import Fraction as F
from itertools import combinations
from math import sqrt

import pytest

import sim
from tests.positions import play_until, position
from tests.rules.probes import foot, of_kind, rolling
from tests.thorough import how_many

# Each column, for rolls of 1 to 6.
CHINA = {
    "1:2": "AE AE AR AR NE DR",
    "1:1": "AR AR NE EX DR DR",
    "2:1": "AR NE EX DR DR DR",
    "3:1": "NE EX DR DR DR DE",
    "4:1": "EX DR DR DR DE DE",
    "5:1": "EX DR DR DE DE DE",
    "6:1": "DR DR DE DE DE DE",
}
WORLD = {
    "1:4": "Ex A A A A A",
    "1:3": "Ex Ex A A A A",
    "1:2": "Ex Ex CA A A A",
    "1:1": "Ex CA CA Ex A D",
    "2:1": "Ex CA2 CA2 CA1 D D",
    "3:1": "Ex CA2 CA3 D D D",
    "4:1": "Ex CA3 D D D D",
    "5:1": "Ex D D D D D",
}
# Each column by its least and most factors, for rolls of 0 to 11.
ATTRITION = {
    (1, 10): "- - - - - 1 1 2 2 1/1 2/1 3/1",
    (11, 20): "- 1 1 2 2 1/1 2/1 3/1 3/2 4/2 5/2 5/3",
    (21, 30): "1 2 2 1/1 2/1 3/1 3/2 4/2 5/2 5/3 6/3 7/3",
    (31, 40): "2 1/1 2/1 3/1 3/2 4/2 5/2 5/3 6/3 7/3 7/4 8/4",
    (41, 50): "2/1 3/1 3/2 4/2 5/2 5/3 6/3 7/3 7/4 8/4 9/4 9/5",
    (51, 60): "3/2 4/2 5/2 5/3 6/3 7/3 7/4 8/4 9/4 9/5 10/5 11/5",
    (61, 70): "5/2 5/3 6/3 7/3 7/4 8/4 9/4 9/5 10/5 11/5 11/6 12/6",
}


def facing(rules, attackers, defenders, **parts):
    """In the combat phase, with red's strengths in 0101 and blue's in 0102."""
    units = [foot(f"r{n}", "0101", f"{strength}-3") for n, strength in enumerate(attackers)]
    units += [foot(f"b{n}", "0102", f"{strength}-3") for n, strength in enumerate(defenders)]
    game = position(rules, (1, 2), units, **parts)
    play_until(game, "combat")
    return game, sim.Attack([f"r{n}" for n in range(len(attackers))], "0102")


@pytest.mark.parametrize(
    "rules, table, defender", [("war-of-the-suns", CHINA, 12), ("world-at-war", WORLD, 6)]
)
def test_results_table(rules, table, defender):
    for column, results in table.items():
        game, attack = facing(rules, [int(12 * F(column.replace(":", "/")))], [defender])
        odds = game.odds(attack.units, attack.hex)
        assert (odds.column, dict(odds.outcomes)) == (
            column,
            {r: F(n, 6) for r, n in Counter(results.split()).items()},
        )
        battles = [rolling(game, roll).apply(attack)[0] for roll in range(1, 7)]
        assert [battle["rounds"][0]["result"] for battle in battles] == results.split()


@pytest.mark.parametrize("span", ATTRITION)
def test_attrition_table(span):
    entries = ATTRITION[span].split()
    for factors, side, lead in ((span[0], "blue", -2), (span[1], "red", 3), (span[1], "red", 7)):
        game, _ = facing("world-at-war", [factors], [1], side={side: {"training": abs(lead)}})
        for roll in range(1, 7):
            (event,) = of_kind(rolling(game, roll).apply(sim.Attrition("map")), "attrition")
            entry = f"{event['counters']}/{event['hexes']}".removesuffix("/0")
            assert ("-" if entry == "0" else entry) == entries[min(max(roll + lead, 0), 11)]


def results_at(attack, defense):
    met = [column for column in WORLD if F(column.replace(":", "/")) <= F(attack, defense)]
    return WORLD[met[-1]].split() if met else ["A"] * 6


def cheapest(strengths, times, owed):
    groups = (group for size in range(len(strengths) + 1) for group in combinations(strengths, size))
    return min((sum(group) for group in groups if sum(group) * times >= owed), default=sum(strengths))


def losses_of(result, strikers, struck, times):
    if result == "Ex":
        return cheapest(strikers, 1, sum(struck) * times), cheapest(struck, times, sum(strikers))
    return (sum(strikers), 0) if result == "A" else (0, sum(struck))


def enumerated(attackers, defenders):
    """Every pair of rolls. Those that restart the attack drop out, and the rest share their chance."""
    ways = Counter()
    for first in results_at(sum(attackers), 2 * sum(defenders)):
        if not first.startswith("CA"):
            ways[first, losses_of(first, attackers, defenders, 2)] += 6
            continue
        odds = (1, int(first[2])) if first[2:] else (sum(defenders), sum(attackers))
        for second in results_at(*odds):
            if not second.startswith("CA"):
                ways[f"{second} on the counterattack", losses_of(second, defenders, attackers, 1)[::-1]] += 1
    final, losses = Counter(), Counter()
    for (result, loss), count in ways.items():
        final[result] += F(count, ways.total())
        losses[loss] += F(count, ways.total())
    return dict(final), dict(losses)


BATTLES = [
    ([3, 4], [3]),
    ([1, 3, 5], [2]),
    ([2], [1, 1]),
    ([5, 5, 4], [1, 1]),
    ([9], [1]),
    ([1], [3]),
    ([3], [2, 3]),
]


@pytest.mark.parametrize("attackers, defenders", BATTLES)
def test_final_distribution_against_enumeration(attackers, defenders):
    game, attack = facing("world-at-war", attackers, defenders)
    odds = game.odds(attack.units, attack.hex)
    assert (dict(odds.final), dict(odds.losses)) == enumerated(attackers, defenders)


@pytest.mark.parametrize(
    "rules, attack, defense", [("world-at-war", 7, 3), ("world-at-war", 9, 2), ("war-of-the-suns", 5, 4)]
)
def test_final_distribution_against_seeded_resolutions(rules, attack, defense):
    (game, action), trials, seen = facing(rules, [attack], [defense]), how_many(500, 100_000), Counter()
    for seed in range(trials):
        last = game.copy(seed=seed).apply(action)[0]["rounds"][-1]
        seen[last["result"] + " on the counterattack" * last["counterattack"]] += 1
    final = game.odds(action.units, action.hex).final
    assert set(seen) == set(final)
    for result, chance in final.items():
        assert abs(seen[result] / trials - chance) < 4 * sqrt(chance * (1 - chance) / trials)
