"""Ships and trucks that carry other units, in games with a results table."""

import pytest

from tests.agents.playing import after, counting, events, invented, play, play_turn, played, wins
from tests.positions import box, foot, position, unit

both = pytest.mark.parametrize("agent", ["greedy", "search"])
RULES = invented(
    types={
        "infantry": {},
        "armor": {},
        "ship": {"capacity": 2, "carries": {"infantry": 1}},
        "truck": {"capacity": 1, "carries": {"infantry": 1}},
    },
    hexes={"lake": {}, "sea": {}, "town": {}},
    ban=[
        {"row": "Sea", "when": {"hex": "sea", "not": {"unit": "ship"}}, "bars": ["move", "zone", "attack"]},
        {"row": "Land", "when": {"unit": "ship", "not": {"hex": "sea"}}, "bars": ["move", "zone", "attack"]},
    ],
    movement={"takes_control": ["infantry", "armor"]},
    cargo={},
)
STRAIT = box(5, 14, 1, 9)


def ship(id, at):
    return unit(id, "ship", "0-5", at)


def truck(id, at):
    return unit(id, "truck", "0-8", at)


def world(units, objectives, turns, sea=STRAIT, width=20, **more):
    victory = {"objectives": objectives, "losses": 0.1, "ties": "blue"}
    return position(RULES, (width, 9), units, hexes={"sea": list(sea)}, turns=turns, victory=victory, **more)


def typed(**types):
    return RULES | {"types": RULES["types"] | types}


def riders(game):
    return {id for move in events(game, "move") for id in move.get("carrying", ())}


@both
def test_a_ship_fetches_a_unit_and_lands_it_in_as_few_turns_as_can_be(agent):
    wins(world([foot("r1", "4-3", "0105"), ship("r2", "0901")], {"1805": 5}, turns=4), agent)


def test_a_ship_takes_all_that_it_has_room_for_and_comes_back_for_the_rest():
    reds = [foot(f"r{n}", "4-3", f"030{n}") for n in range(3, 7)] + [ship("r9", "0505")]
    game = played(world([*reds, foot("b1", "3-0", "1805")], {"1805": 5}, turns=12), "greedy")
    assert max(len(move.get("carrying", ())) for move in events(game, "move")) == 2
    assert len(riders(game)) > 2 and game.winner == "red"


@both
def test_two_ships_go_to_two_islands(agent):
    sea = set(box(4, 20, 1, 9)) - set(box(13, 14, 1, 1)) - set(box(13, 14, 9, 9))
    reds = [foot("r1", "4-3", "0302"), foot("r2", "4-3", "0308"), ship("r3", "0402"), ship("r4", "0408")]
    game = played(world(reds, {"1401": 5, "1409": 5}, turns=3, sea=sea), agent)
    assert game.score["red"] == 10


def test_troops_attack_from_their_ship_where_there_is_no_beach():
    sea = set(box(4, 20, 1, 9)) - {"1205"}
    units = [
        foot("r1", "6-3", "0305"),
        foot("r2", "6-3", "0304"),
        ship("r3", "0405"),
        foot("b1", "2-0", "1205"),
    ]
    wins(world(units, {"1205": 5}, turns=4, sea=sea), "greedy")


@both
def test_a_truck_gets_a_unit_to_an_objective_that_is_too_far_to_walk(agent):
    wins(world([foot("r1", "4-2", "0105"), truck("r2", "0205")], {"2005": 5}, turns=3, sea=()), agent)


def test_a_truck_that_shares_a_hex_with_its_passenger_still_takes_it():
    game = world([foot("r1", "4-2", "0105"), truck("r2", "0205")], {"2005": 5}, turns=4, sea=())
    wins(game.suppose({"r2": "0105"}).sample(), "greedy")


def test_a_unit_walks_where_that_is_as_quick():
    game = played(world([foot("r1", "4-3", "0105"), truck("r2", "0205")], {"0405": 5}, 3, sea=()), "greedy")
    assert game.winner == "red" and not riders(game)


def test_a_loaded_truck_does_not_end_its_turn_in_the_reach_of_a_strong_enemy():
    units = [foot("r1", "4-2", "0105"), truck("r2", "0205"), unit("b1", "armor", "9-4", "1705")]
    game = world(units, {"1405": 5}, turns=8, sea=())
    for turn in (1, 2):
        after(turn, game, "greedy")
        is_aboard = game.units["r1"].at == game.units["r2"].at
        assert not is_aboard or game.board.distance(game.units["r2"].at, "1705") > 5
    assert riders(game) == {"r1"}


def test_a_loaded_truck_keeps_out_of_the_range_of_a_gun():
    rules = RULES | {"fire": [{"row": "Guns", "when": {"unit": "armor"}, "hexes": 4}]}
    units = [foot("r1", "4-2", "0105"), truck("r2", "0205"), unit("b1", "armor", "9-0", "1205")]
    game = position(rules, (24, 13), units, turns=8, victory={"objectives": {"2405": 5}})
    for turn in (1, 2):
        assert after(turn, game, "greedy").board.distance(game.units["r2"].at, "1205") > 4
    assert riders(game) == {"r1"}


def test_an_empty_truck_does_not_drive_up_to_the_enemy():
    game = after(2, world([truck("r1", "0205"), foot("b1", "4-1", "1505")], {"1505": 5}, 6, sea=()), "greedy")
    assert game.board.distance(game.units["r1"].at, "1505") > 8


def test_a_defender_does_not_board_the_truck_that_stands_in_its_objective():
    units = [foot("r1", "4-2", "0405"), unit("r2", "truck", "0-0", "0505"), foot("b1", "4-3", "0905")]
    game = world(units, {"0505": 5}, turns=4, sea=(), control={"red": box(1, 6, 1, 9)})
    play_turn(game)
    assert game.units["r1"].at != "0505"


@pytest.mark.parametrize(("enemy_ships", "stays"), [([ship("b2", "1405")], True), ([], False)])
def test_a_garrison_stays_at_home_only_if_the_enemy_could_land(enemy_ships, stays):
    units = [
        foot("r1", "4-3", "0405"),
        foot("r2", "4-3", "0403"),
        ship("r3", "0504"),
        foot("b1", "1-3", "1505"),
    ]
    control = {"red": ["0405"], "blue": ["1809"]}
    game = after(2, world(units + enemy_ships, {"0405": 5, "1809": 5}, turns=8, control=control), "greedy")
    assert (game.units["r1"].at == "0405" or game.units["r2"].at == "0405") == stays
    assert riders(game)


@pytest.mark.parametrize("seed", range(3))
def test_two_fleets_play_a_whole_war_and_both_land(seed):
    units = [
        each
        for side, home, coast in (("r", "03", "05"), ("b", "16", "14"))
        for each in (
            *(foot(f"{side}{n}", "4-3", f"{home}0{n}") for n in range(2, 8)),
            ship(f"{side}-s1", f"{coast}03"), ship(f"{side}-s2", f"{coast}07"),
            truck(f"{side}-t", f"{home}01"),
        )
    ]  # fmt: skip
    control = {"red": box(1, 4, 1, 9), "blue": box(15, 20, 1, 9)}
    game = world(units, dict.fromkeys(["0202", "0208", "1802", "1808"], 3), 10, control=control, seed=seed)
    assert {id[0] for id in riders(play(game).game)} == {"r", "b"}


def test_an_empty_truck_does_not_shut_its_own_infantry_out_of_an_objective():
    wins(world([foot("r1", "4-2", "1705"), truck("r2", "2001")], {"2005": 3}, 12), "greedy")


@both
def test_a_loaded_ship_does_not_shuttle_between_two_islands(agent):
    sea = set(box(4, 20, 1, 9)) - {"1408", "1902"}
    game = world([foot("r1", "4-3", "1406"), ship("r2", "1406")], {"1408": 3, "1902": 3}, 20, sea=sorted(sea))
    assert after(10, game, agent).score["red"] >= 3


def test_a_tank_that_could_take_the_objective_does_not_wait_for_a_rider():
    rules = typed(armor={"capacity": 1, "carries": {"infantry": 1}})
    units = [foot("r1", "2-2", "0105"), unit("r2", "armor", "12-6", "0505")]
    wins(
        position(rules, (20, 9), units, turns=2, victory={"objectives": {"1705": 5}, "ties": "blue"}),
        "greedy",
    )


def test_a_warship_does_not_give_up_nine_points_to_ferry_a_unit_that_cannot_arrive():
    units = [foot("r1", "4-3", "0405"), unit("r2", "ship", "9-5", "0505"), unit("b1", "ship", "1-0", "0901")]
    victory = {"objectives": {"1805": 1}, "losses": 9}
    wins(position(RULES, (20, 9), units, hexes={"sea": STRAIT}, turns=2, victory=victory), "greedy")


def test_the_ship_takes_the_unit_that_would_score():
    rules = typed(ship={"capacity": 1, "carries": {"infantry": 1, "armor": 1}}) | {"regions": ["far"]}
    units = [foot("r1", "4-3", "0305"), unit("r2", "armor", "3-3", "0304"), ship("r3", "0505")]
    game = position(
        rules, (20, 9), units, hexes={"sea": STRAIT}, regions={"far": ["1805"]}, victory=counting("armor")
    )
    wins(game, "greedy")


def test_cargo_lands_to_defend_an_objective():
    units = [foot("r1", "9-3", "1005"), ship("r2", "1005"), foot("b1", "1-1", "2003")]
    game = after(4, world(units, {"1501": 5}, 9, control={"red": ["1501"]}), "greedy")
    assert game.units["r1"].at not in STRAIT


def test_a_game_with_carriers_and_no_objectives_is_played_for_losses():
    units = [foot("r1", "9-3", "0102"), truck("r2", "0202"), foot("b1", "1-3", "0802")]
    wins(position(RULES, (8, 3), units, victory={"losses": 1, "ties": "blue"}), "greedy")


def test_a_ship_does_not_ferry_a_truck_that_could_take_no_hex():
    rules = typed(ship={"capacity": 1, "carries": {"infantry": 1, "truck": 1}})
    units = [foot("r1", "4-2", "0105"), truck("r2", "0405"), ship("r3", "0505")]
    game = position(
        rules, (20, 9), units, hexes={"sea": STRAIT}, turns=9, victory={"objectives": {"1705": 3}}
    )
    assert riders(played(game, "greedy")) == {"r1"}


def test_a_unit_that_has_no_further_use_for_its_truck_gets_off():
    game = world([foot("r1", "4-2", "0505"), truck("r2", "0505")], {}, 3, sea=())
    assert after(1, game, "greedy").units["r1"].at != game.units["r2"].at


def test_the_enemy_s_cargo_is_not_counted_in_its_carrier_s_defense():
    units = [foot("r1", "5-3", "0305"), unit("b1", "truck", "1-0", "0605"), foot("b2", "20-0", "0605")]
    game = world(units, {}, 1, sea=())
    play_turn(game)
    assert not {"b1", "b2"} & set(game.units)
