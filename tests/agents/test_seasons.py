"""Marches are timed by the weather that the calendar will bring."""

import pytest

from sim.agents.planner.seasons import paces_ahead
from sim.game.questions import position_of
from tests.agents.playing import invented, wins
from tests.positions import box, foot, position

IN_MUD = {"row": "Mud", "when": {"condition": {"mud": True}}}
ANY = {"row": "Any", "add": 1}
A_THIRD = [{"move": [ANY, IN_MUD | {"add": 2}]}, {"move": [ANY], "allowance": [IN_MUD | {"set": 2}]}]


def muddy(slowing, when, length, home, victory, turns=5):
    rules = invented(conditions={"mud": {"default": False, "local": True}}, **slowing)
    units = [foot("r1", "2-6", home), foot("b1", "1-0", "0103")]
    return position(
        rules, (length, 3), units, turns=turns, changes=[when | {"conditions": {"mud": True}}],
        regions={"west": box(1, 4, 1, 3)}, victory={"objectives": victory}, control={"blue": list(victory)},
    )  # fmt: skip


@pytest.mark.parametrize("slowing", A_THIRD)
@pytest.mark.parametrize(
    ("when", "pace"),
    [
        ({"first": 2}, 1 / 3),
        ({"first": 4}, 2 / 3),
        ({"first": 2, "region": "west"}, 1),
        ({"first": 1, "last": 1}, None),
    ],
)
def test_the_pace_is_the_mean_of_the_turns_to_come(slowing, when, pace):
    pace = pace or (1 if "allowance" in slowing else 3)  # today's distances are in mud, and at full allowance
    game = muddy(slowing, when, 30, "0502", {"3002": 1})
    assert paces_ahead(position_of(game), 0).get(0, 1) == pytest.approx(pace)


@pytest.mark.parametrize("agent", ["greedy", "search"])
@pytest.mark.parametrize("slowing", A_THIRD)
def test_it_makes_no_detour_that_the_mud_will_leave_no_time_for(agent, slowing):
    wins(muddy(slowing, {"first": 3}, 23, "0502", {"0102": 3, "2302": 5}), agent)


@pytest.mark.parametrize("agent", ["greedy", "search"])
def test_it_sets_out_in_mud_for_what_it_can_reach_once_the_ground_dries(agent):
    wins(muddy(A_THIRD[0], {"first": 1, "last": 2}, 27, "0502", {"0102": 3, "2702": 5}), agent)


def test_a_row_that_tests_the_position_is_not_taken_for_weather():
    out_of_command = {"row": "Lost", "set": 2, "unless": {"near": {"of": {"unit": "infantry"}, "hexes": 9}}}
    game = muddy({"move": [ANY], "allowance": [out_of_command]}, {"first": 2}, 30, "0502", {"3002": 1})
    assert paces_ahead(position_of(game), 0) == {}
