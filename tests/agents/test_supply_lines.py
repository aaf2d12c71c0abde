"""Small positions that turn on opening or cutting a line of supply."""

import pytest

from tests.agents.playing import after, events
from tests.positions import box, foot, lake, position

WAR = "world-at-war"
both = pytest.mark.parametrize("agent", ["greedy", "search"])


def cut_off(units, rows, objectives):
    """Red's supply comes through 0605."""
    return position(
        WAR, (15, rows), units, hexes=lake(6, rows, "0605"), control={"red": box(1, 15, 1, rows)}, turns=8,
        supply={"red": {"unlimited": ["0105"]}}, victory={"objectives": objectives, "losses": 1},
    )  # fmt: skip


def pocket_to_relieve():
    units = [foot("r1", "6-4", "0306"), foot("r2", "6-4", "0307"), foot("r3", "9-0", "1105")]
    units += [foot("r4", "9-0", "1104"), foot("b1", "1-0", "0605"), foot("b2", "2-0", "0210")]
    return cut_off(units, 13, {"1105": 5, "0210": 3})


@both
def test_it_relieves_a_starving_army_before_it_takes_a_small_objective(agent):
    assert {"r3", "r4"} <= set(after(1, pocket_to_relieve(), agent).units)


def pocket_to_leave():
    units = [foot("r1", "6-4", "0705"), foot("r2", "6-4", "0706"), foot("b1", "2-0", "0605")]
    return cut_off(units, 9, {"1105": 3})


@both
def test_starving_units_attack_the_unit_on_their_line_rather_than_roll_for_attrition(agent):
    assert events(after(1, pocket_to_leave(), agent), "battle")


def far_neck():
    units = [foot("r1", "3-3", "0803"), foot("b1", "9-0", "0205"), foot("b2", "9-0", "0305")]
    return position(
        WAR, (19, 9), units, hexes=lake(12, 9, "1205"), control={"blue": box(1, 19, 1, 9)}, turns=8,
        supply={"blue": {"unlimited": box(18, 19, 1, 9)}}, victory={"objectives": {"0305": 5}, "losses": 1},
    )  # fmt: skip


@both
def test_it_marches_two_turns_to_cut_the_only_line_of_an_enemy_that_it_cannot_attack(agent):
    assert "b1" not in after(5, far_neck(), agent).units
