"""The dice that a search deals to its playouts, and the luck that it takes off them."""

from itertools import product

import numpy as np
import pytest

import sim
from sim.agents.planner.deep.luck import battle_in, endings_at, luck_in_attrition
from sim.agents.planner.deep.rolls import Rolls
from sim.game.questions import position_of
from tests.agents.playing import invented
from tests.positions import foot, play_until, position

ON_B1, ON_B2 = sim.Attack(["r1"], "0102"), sim.Attack(["r2"], "0502")


def two_battles(rules):
    units = [foot("r1", "6-1", "0101"), foot("r2", "6-1", "0501")]
    units += [foot("b1", "2-0", "0102"), foot("b2", "2-0", "0502")]
    game = position(rules, (5, 3), units, victory={"objectives": {"0102": 5}}, turns=2)
    play_until(game, "combat")
    return game


def with_dice(faces, dice=1):
    rules = invented()
    rules["table"] |= {"faces": faces, "dice": dice, "rows": {f"{dice}-{dice * faces}": ["NE"] * 5}}
    return rules


def dealt(game, action, seed, playouts):
    state, rolls = position_of(game), Rolls(seed)
    return [rolls.first_roll(state, action, battle_in(state, action), n) for n in range(playouts)]


@pytest.mark.parametrize(("faces", "dice"), [(2, 1), (5, 1), (6, 1), (6, 2), (3, 3), (10, 1), (100, 1)])
def test_the_dice_fall_in_every_way_once_before_any_twice_and_a_middling_way_first(faces, dice):
    ways = list(product(range(1, faces + 1), repeat=dice))
    rolls = dealt(two_battles(with_dice(faces, dice)), ON_B1, 3, 2 * len(ways))
    for deal in (rolls[: len(ways)], rolls[len(ways) :]):
        assert sorted(deal) == ways
        assert abs(sum(deal[0]) - dice * (faces + 1) / 2) <= 0.5


@pytest.mark.parametrize(("faces", "dice"), [(10, 1), (6, 2)])
def test_an_even_number_of_playouts_has_an_average_roll(faces, dice):
    totals = np.sum(dealt(two_battles(with_dice(faces, dice)), ON_B1, 5, 20), axis=1)
    assert set(totals[::2] + totals[1::2]) == {dice * (faces + 1)}


def test_a_defender_meets_the_same_rolls_whatever_came_before_and_however_it_is_attacked():
    game, later = two_battles(with_dice(6)), two_battles(with_dice(6))
    later.apply(ON_B1)
    later.apply(sim.Commit("r2", "0502"))
    assert dealt(later, sim.Resolve(), 7, 24) == dealt(game, ON_B2, 7, 24) != dealt(game, ON_B1, 7, 24)


def test_a_battle_that_is_resolved_has_the_endings_of_the_same_attack():
    def endings(action):
        state = position_of(game)
        return endings_at(state, action, battle_in(state, action))

    game = two_battles(invented())
    whole = endings(ON_B1)
    game.apply(sim.Commit("r1", "0102"))
    assert endings(sim.Resolve()) == whole
    assert sum(end.chance for end in whole if end.takes_hex) == pytest.approx(0.5)


def test_it_deals_no_face_that_the_next_die_may_lack():
    rules = with_dice(100)
    rules["table"] |= {"columns": ["4:1", "5:1"], "rows": {"1-100": ["NE", "NE"]}, "below": "MC"}
    rules["table"]["results"] = {"NE": {}, "MC": {"defender": {"roll": "morale"}}}
    rules["dice"] = {"morale": {"faces": 2, "rows": {"1-2": {"eliminated": True}}}}
    game = two_battles(rules)
    assert dealt(game, ON_B1, 0, 1) == [()]


def test_the_luck_of_attrition_is_the_strength_killed_less_its_mean():
    game = two_battles("world-at-war")
    state, front = position_of(game), next(a for a in game.legal_actions() if a.kind == "attrition")
    rolls = [[first, second] for first in range(1, 7) for second in range(1, 7)]
    told = [game.copy().apply(front, faces)[0] for faces in rolls]
    killed = np.array([2 * min(event["counters"], 2) for event in told])
    assert killed.std() > 0
    assert [luck_in_attrition(state, event) for event in told] == pytest.approx(killed - killed.mean())
