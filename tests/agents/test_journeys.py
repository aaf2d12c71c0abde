"""Small positions in which the way to an objective is by ship, by train or through a neutral."""

import pytest

from tests.agents.playing import wins
from tests.positions import box, chain, column, foot, position

SUNS, WAR = "war-of-the-suns", "world-at-war"
SHIPS = {"red": {"destroyers": 6}}
both = pytest.mark.parametrize("agent", ["greedy", "search"])


@both
def test_it_declares_war_on_the_neutral_next_door_for_an_objective_four_turns_off(agent):
    game = position(
        WAR, (1, 13), [foot("r1", "3-3", "0101")], regions={"land": column(2, 13)}, neutral=["land"],
        turns=8, victory={"objectives": {"0113": 5}},
    )  # fmt: skip
    wins(game, agent)


@both
def test_it_marches_to_a_neutral_that_lies_across_the_only_road(agent):
    game = position(
        WAR, (1, 15), [foot("r1", "3-3", "0101")], regions={"land": ["0113"]}, neutral=["land"],
        turns=8, victory={"objectives": {"0115": 5}},
    )  # fmt: skip
    wins(game, agent)


@both
def test_it_walks_to_an_empty_port_that_it_does_not_yet_control(agent):
    game = position(
        WAR, (1, 14), [foot("r1", "3-3", "0101")],
        hexes={"port": ["0110"], "ocean": column(11, 13), "beach": ["0114"]},
        side=SHIPS, turns=8, victory={"objectives": {"0114": 9}},
    )  # fmt: skip
    wins(game, agent)


def test_it_walks_to_the_port_that_is_on_the_right_sea():
    game = position(
        WAR, (1, 14), [foot("r1", "3-3", "0104")],
        hexes={"port": ["0103", "0110"], "ocean": column(1, 2) + column(11, 13), "beach": ["0114"]},
        control={"red": ["0103", "0110"]}, side=SHIPS, turns=8, victory={"objectives": {"0114": 9}},
    )  # fmt: skip
    wins(game, "greedy")


def test_it_sails_across_a_bay_that_is_too_far_to_walk_round():
    game = position(
        WAR, (12, 7), [foot("r1", "3-3", "0101")],
        hexes={"port": ["0101"], "ocean": box(1, 11, 2, 4), "beach": ["0105"]},
        side=SHIPS, turns=4, victory={"objectives": {"0107": 9}},
    )  # fmt: skip
    wins(game, "greedy")


@both
def test_it_walks_to_a_railroad_when_the_objective_is_too_far_to_walk_to(agent):
    game = position(
        SUNS, (12, 40), [foot("r1", "4-4", "1201")], hexsides={"railroad": chain(1, 40)},
        side={"red": {"rail_capacity": 1}}, turns=6, victory={"objectives": {"0540": 5}},
    )  # fmt: skip
    wins(game, agent)


@both
def test_it_marches_to_the_border_of_a_neutral_that_holds_the_only_objective(agent):
    game = position(
        WAR, (1, 13), [foot("r1", "3-3", "0101")], regions={"land": column(11, 13)}, neutral=["land"],
        turns=8, victory={"objectives": {"0113": 5}},
    )  # fmt: skip
    wins(game, agent)


@both
def test_it_marches_on_where_the_enemy_has_cut_the_railroad(agent):
    units = [foot("r1", "12-4", "0101"), foot("b1", "1-4", "0112")]
    game = position(
        SUNS, (3, 24), units, hexsides={"railroad": chain(1, 24)}, side={"red": {"rail_capacity": 1}},
        turns=9, victory={"objectives": {"0124": 5}},
    )  # fmt: skip
    wins(game, agent)


def test_a_stack_that_it_cannot_shift_does_not_make_it_forget_the_way_by_sea():
    units = [foot("r1", "3-3", "0101"), foot("b1", "20-3", "1203")]
    game = position(
        WAR, (12, 7), units, hexes={"port": ["0101"], "ocean": box(1, 11, 2, 4), "beach": ["0105"]},
        side=SHIPS, turns=4, victory={"objectives": {"0107": 9}},
    )  # fmt: skip
    wins(game, "greedy")
