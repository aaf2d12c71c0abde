"""Small positions in which the right unit must go to each objective, in time."""

import pytest

from tests.agents.playing import wins
from tests.positions import foot, position

SUNS, WAR = "war-of-the-suns", "world-at-war"
both = pytest.mark.parametrize("agent", ["greedy", "search"])


@both
def test_it_does_not_miss_the_only_objective_to_kill_a_unit_that_scores_nothing(agent):
    units = [foot("r1", "4-4", "0103"), foot("r2", "4-4", "0104"), foot("b1", "1-1", "0306")]
    victory = {"objectives": {"1303": 5}, "bonus": {"blue": 1}}
    wins(position(SUNS, (15, 7), units, turns=3, victory=victory), agent)


def four_corners():
    units = [foot(f"r{n}", "4-4", at) for n, at in enumerate(["0808", "0807", "0809", "0708"], 1)]
    victory = {"objectives": {"0101": 10, "1501": 2, "0114": 2, "1514": 2}, "bonus": {"blue": 15.5}}
    return position(WAR, (15, 15), [*units, foot("b1", "1-0", "0815")], turns=4, victory=victory)


@both
def test_it_sends_one_unit_to_each_empty_objective_though_one_is_worth_far_more(agent):
    wins(four_corners(), agent)


def held_and_empty():
    units = [foot("r1", "20-4", "1104"), foot("r2", "1-4", "1204"), foot("b1", "2-0", "1904")]
    victory = {"objectives": {"0304": 5, "1904": 5}, "bonus": {"blue": 4}}
    return position(WAR, (21, 7), units, turns=4, victory=victory)


@both
def test_the_strong_unit_goes_for_the_held_objective_and_the_weak_one_for_the_empty(agent):
    wins(held_and_empty(), agent)


def near_and_far():
    units = [foot("r1", "4-6", "0703"), foot("r2", "4-2", "0803")]
    victory = {"objectives": {"0303": 5, "2303": 5}, "bonus": {"blue": 9}}
    return position(SUNS, (25, 5), units, turns=3, victory=victory)


@both
def test_the_fast_unit_leaves_the_near_objective_to_the_slow_one(agent):
    wins(near_and_far(), agent)
