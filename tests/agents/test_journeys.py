"""Small positions in which the way to an objective is by ship, by train or through a neutral."""

import pytest

import sim
from sim.agents.planner.agent import GreedyAgent
from sim.agents.planner.kernels.layout import FAR
from sim.agents.planner.plans import improve_moves, movers_of
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.voyages import voyages
from sim.agents.planner.weights import Weights
from sim.game.questions import position_of
from tests.agents.playing import invented, wins
from tests.positions import box, chain, column, foot, play_until, position, unit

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


def to_win(cell):
    return {"objectives": {cell: 5}, "bonus": {"blue": 1}}


def test_it_redeploys_from_an_objective_symbol_rather_than_walk_off_it():
    game = position(
        WAR, (30, 7), [foot("r1", "6-3", "0504"), foot("b1", "1-0", "3007")], hexes={"objective": ["0504"]},
        control={"red": box(1, 26, 1, 7)}, victory=to_win("2804"),
    )  # fmt: skip
    wins(game, "greedy")


def by_rail(row, units, **parts):
    """The line runs the length of the map, and the objective is near its far end."""
    railroad, side = {"railroad": ["-".join(box(1, 40, row, row))]}, {"red": {"rail_capacity": 1}}
    return position(SUNS, (40, 9), units, hexsides=railroad, side=side, victory=to_win("3803"), **parts)


def test_a_unit_that_is_faster_than_the_rest_still_takes_the_train():
    units = [foot("r1", "4-4", "0203"), foot("r2", "4-3", "0209"), foot("r3", "4-3", "0209")]
    wins(by_rail(3, [*units, foot("b1", "1-0", "2009")], turns=1), "greedy")


def test_it_walks_to_a_railroad_that_runs_into_empty_enemy_country():
    units = [foot("r1", "4-4", "0208"), foot("b1", "1-0", "4009")]
    wins(by_rail(2, units, control={"blue": box(21, 40, 1, 9)}, turns=4), "greedy")


def test_it_marches_a_whole_turn_to_the_railroad_with_just_time_to_ride():
    wins(by_rail(3, [foot("r1", "4-4", "0407"), foot("b1", "1-0", "0109")], turns=2), "greedy")


def test_the_first_unit_in_the_queue_sails_though_the_rest_would_be_too_late():
    units = [foot(f"r{n}", "4-4", at) for n, at in enumerate(["0104", "0103", "0105", "0102", "0106"], 1)]
    game = position(
        SUNS, (22, 7), [*units, foot("b1", "1-0", "2207")], side={"red": {"sea_capacity": 1}}, turns=3,
        hexes={"sea": box(5, 11, 1, 7), "port": ["0404", "1204"]},
        control={"red": [*box(1, 4, 1, 7), "1204"]}, victory=to_win("1604"),
    )  # fmt: skip
    wins(game, "greedy")


def test_a_unit_too_strong_for_the_transports_has_no_way_off_an_island_with_no_port():
    state = position_of(sim.load("new-guinea-1942"))
    island, port, goal = map(state.scenario.board.cell, ["Woodlark", "Cairns", "Lae"])
    units = [state.index["21-bde"], state.index["1-marine"]]
    turns, (light, heavy) = voyages(Stakes(state, 1, Weights()), [goal], units)
    assert turns[light, port, 0] == turns[heavy, port, 0] < turns[light, island, 0] < FAR
    assert turns[heavy, island, 0] == FAR


def test_a_garrison_counts_its_cover_against_a_landing():
    game = sim.load("new-guinea-1942")
    play_until(game, "movement", "allies")
    state = position_of(game)
    cell = (
        GreedyAgent().draft(state, movers_of(state), improve_moves, set()).cells[game.board.cell("Woodlark")]
    )
    assert cell["by_sea"] and cell["cover"] == 3  # doubled, as anywhere, and once more for an island


@pytest.mark.parametrize("turns", [2, 3, 4])
def test_a_unit_that_has_a_phase_for_trains_keeps_to_the_railroad(turns):
    goal = f"{3 + 8 * turns}05"
    units = [
        foot("r", "6-4", "0305", traits=["soviet"], reduced=3),
        foot("b", "2-0", "3901", traits=["german"], reduced=1),
    ]
    game = position(
        "battle-for-moscow", (39, 9), units, hexsides={"railroad": ["-".join(box(1, 39, 5, 5))]}, turns=turns,
        control={"blue": [goal]}, victory={"objectives": {goal: 5}},
    )  # fmt: skip
    wins(game, "greedy")


@both
@pytest.mark.parametrize("start", [{}, {"start": {"hex": "town"}}])
def test_it_walks_to_within_range_of_an_island_that_only_aircraft_can_reach(agent, start):
    drop = {"id": "drop", "row": "Drop", "whole": True, "capacity": "planes", "ride": {"range": "reach"}}
    rules = invented(side_values={"reach": 5, "planes": 1}, special_move=[drop | start])
    units = [foot(f"r{row}", "3-3", f"010{row}") for row in range(1, 6)]
    game = position(
        rules, (20, 5), units, hexes={"lake": box(11, 13, 1, 5), "town": ["0203", "1003"]},
        control={"red": box(1, 10, 1, 5)}, turns=8, victory={"objectives": {"2003": 5}},
    )  # fmt: skip
    wins(game, agent)


def railway(units, objective, turns, hexes=None, stations=None, **rules):
    """A line along row 4, from column 2 to column 24."""
    ride = {"steps": {"across": "railroad"}, "avoid": ["enemy-units", "zones"]}
    rail = {"id": "rail", "row": "Rail", "whole": True, "capacity": "trains", "ride": ride}
    if stations:
        rail, hexes = rail | {"start": {"hex": "town"}, "end": {"hex": "town"}}, {"town": stations}
    return position(
        invented(hexsides={"railroad": {}}, side_values={"trains": 0}, special_move=[rail], **rules),
        (26, 7), units, turns=turns, hexes=hexes, side={"red": {"trains": 1}},
        hexsides={"railroad": ["-".join(box(2, 24, 4, 4))]},
        victory={"objectives": objective, "ties": "blue"},
    )  # fmt: skip


@both
@pytest.mark.parametrize(("stations", "turns"), [(None, 5), (["0204", "0904", "1504", "2404"], 7)])
def test_it_walks_round_a_cut_in_the_line_and_boards_again(agent, stations, turns):
    units = [foot("r1", "2-3", "0204"), foot("b1", "20-0", "1204")]
    wins(railway(units, {"2404": 5}, turns, stations=stations), agent)


@both
def test_the_only_train_goes_to_the_unit_that_is_needed(agent):
    units = [foot("r1", "1-3", "0304"), foot("r2", "15-3", "0204"), foot("b1", "3-0", "2606")]
    wins(railway(units, {"2606": 5}, 2), agent)


def test_a_unit_that_marches_unlike_the_rest_walks_back_to_the_line_too():
    units = [foot("r1", "1-1", "0101"), foot("r2", "1-1", "0101"), unit("r3", "armor", "4-3", "0507")]
    woods = {"row": "Woods", "when": {"hex": "woods", "unit": "armor"}, "add": 1}
    move = [{"row": "Any hex", "set": 1}, woods]
    game = railway([*units, foot("b1", "1-0", "2601")], {"2506": 5}, 3, hexes={"woods": ["1001"]}, move=move)
    wins(game, "greedy")
