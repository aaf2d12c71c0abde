"""A unit stands off to fire only where the rules would let it."""

import pytest

from tests.agents.playing import after, events, invented, of_kind, play_turn
from tests.positions import foot, position

SWITCHES = {"conditions": {"guns": {"default": False}}, "side_values": {"gunners": False}}


def range_of_attack(row):
    """Red could fire from where it is, or close in and risk a repulse."""
    rules = invented(fire=[{"row": "Fire", "least": 2, "hexes": 3, **row}], **SWITCHES)
    rules["table"]["results"]["AR"] = {"attacker": {"retreat": 1}}
    rules["table"]["rows"]["1"][-1] = "AR"
    units = [foot("r1", "10-3", "0102"), foot("b1", "2-3", "0402")]
    game = position(rules, (6, 3), units, hexes={"woods": ["0402"]}, victory={"losses": 1}, turns=1)
    actions = play_turn(game)
    assert of_kind("attack", actions)
    moves = of_kind("move", actions)
    return game.board.distance(moves[0].hex if moves else "0102", "0402")


def test_a_unit_that_may_fire_stands_off():
    assert range_of_attack({}) >= 2


@pytest.mark.parametrize(
    "row",
    [
        {"when": {"side": "gunners"}},
        {"unless": {"unit": "infantry"}},
        {"when": {"condition": {"guns": True}}},
        {"unless": {"turn": 1}},
        {"unless": {"hex": "woods"}},
        {"when": {"enemy": "armor"}},
        {"when": {"all": [{"not": {"hex": "woods"}}, {"in_zone": False}]}},
    ],
    ids=str,
)
def test_a_unit_that_may_not_fire_closes_in(row):
    assert range_of_attack(row) == 1


def test_a_unit_goes_to_the_ground_that_it_may_fire_from():
    rules = invented(fire=[{"row": "Fire", "hexes": 4, "when": {"from": "town"}}])
    units = [foot("r1", "10-2", "0203"), foot("b1", "2-3", "0602")]
    game = position(rules, (6, 3), units, hexes={"town": ["0201"]})
    assert after(1, game, "greedy").units["r1"].at == "0201" and events(game, "battle")
