"""Small positions in which the right unit must go to each objective, in time."""

import pytest

from tests.agents.playing import events, played, wins
from tests.positions import box, foot, position

SUNS, WAR = "war-of-the-suns", "world-at-war"
both = pytest.mark.parametrize("agent", ["greedy", "search"])


@both
def test_it_does_not_miss_the_only_objective_to_kill_a_unit_that_scores_nothing(agent):
    units = [foot("r1", "4-4", "0103"), foot("r2", "4-4", "0104"), foot("b1", "1-1", "0306")]
    victory = {"objectives": {"1303": 5}, "bonus": {"blue": 1}}
    wins(position(SUNS, (15, 7), units, turns=3, victory=victory), agent)


@both
@pytest.mark.parametrize(("ours", "theirs"), [("4-4", "1-0"), ("2-4", "6-0")])
def test_it_sends_one_unit_to_each_empty_objective_though_one_is_worth_far_more(agent, ours, theirs):
    units = [foot(f"r{n}", ours, at) for n, at in enumerate(["0808", "0807", "0809", "0708"], 1)]
    victory = {"objectives": {"0101": 10, "1501": 2, "0114": 2, "1514": 2}, "bonus": {"blue": 15.5}}
    wins(position(WAR, (15, 15), [*units, foot("b1", theirs, "0815")], turns=4, victory=victory), agent)


def held_and_empty():
    units = [foot("r1", "20-4", "1104"), foot("r2", "1-4", "1204"), foot("b1", "2-0", "1904")]
    victory = {"objectives": {"0304": 5, "1904": 5}, "bonus": {"blue": 4}}
    return position(WAR, (21, 7), units, turns=4, victory=victory)


@both
def test_the_strong_unit_goes_for_the_held_objective_and_the_weak_one_for_the_empty(agent):
    wins(held_and_empty(), agent)


@both
@pytest.mark.parametrize(
    ("fast", "slow", "enemies"), [("4-6", "4-2", []), ("2-6", "8-2", [foot("b1", "1-0", "1501")])]
)
def test_the_fast_unit_leaves_the_near_objective_to_the_slow_one(agent, fast, slow, enemies):
    units = [foot("r1", fast, "0703"), foot("r2", slow, "0803"), *enemies]
    victory = {"objectives": {"0303": 5, "2303": 5}, "bonus": {"blue": 9}}
    wins(position(WAR, (25, 5), units, turns=3, victory=victory), agent)


@both
def test_a_reinforcement_enters_on_the_side_of_a_weakly_held_objective(agent):
    units = [foot("r1", "8-4", "entry", arrives=2), foot("b1", "1-0", "1704"), foot("b2", "1-0", "0304")]
    victory = {"objectives": {"1704": 5}, "bonus": {"blue": 1}}
    wins(position(SUNS, (21, 7), units, regions={"entry": ["0104", "2104"]}, turns=3, victory=victory), agent)


@both
def test_a_reinforcement_enters_on_the_island_that_has_the_empty_objective(agent):
    game = position(
        SUNS, (16, 7), [foot("r1", "8-4", "entry", arrives=2), foot("b1", "1-0", "0204")],
        hexes={"sea": box(5, 11, 1, 7)}, regions={"entry": ["0404", "1601"]},
        victory={"objectives": {"1304": 5}, "bonus": {"blue": 1}},
    )  # fmt: skip
    wins(game, agent)


@pytest.mark.parametrize("arrives", [1, 2])
def test_it_takes_the_hex_by_which_a_strong_enemy_would_enter(arrives):
    units = [
        foot("r1", "2-4", "1503"),
        foot("b1", "12-4", "1903", arrives=arrives),
        foot("b2", "1-0", "0101"),
    ]
    games = [position(WAR, (20, 5), units, turns=6, victory={"losses": 1}) for _ in range(2)]
    assert events(played(games[0], "passive", "greedy"), "placed")
    assert not events(played(games[1], "greedy", "greedy"), "placed")


@both
@pytest.mark.parametrize(
    ("rules", "traits"), [(SUNS, []), ("blue-and-gray", []), ("battle-for-moscow", ["german"])]
)
def test_it_passes_up_a_near_objective_that_would_make_it_late_for_a_greater_one(agent, rules, traits):
    victory = {"objectives": {"0402": 1, "3002": 5}, "bonus": {"blue": 2}}
    wins(position(rules, (32, 3), [foot("r", "4-3", "0602", traits=traits)], turns=8, victory=victory), agent)


def test_it_takes_the_near_objective_first_if_there_is_time_for_both():
    victory = {"objectives": {"0402": 1, "3002": 5}, "bonus": {"blue": 5}}
    wins(position(SUNS, (32, 3), [foot("r", "4-3", "0602")], turns=10, victory=victory), "greedy")


def test_it_prefers_three_small_objectives_in_a_row_to_one_that_is_greater_than_each():
    victory = {"objectives": {"0302": 3, "2502": 2, "2602": 2, "2702": 2}, "bonus": {"blue": 4}}
    wins(position("blue-and-gray", (30, 3), [foot("r", "4-6", "1502")], turns=2, victory=victory), "greedy")
