"""What the planner's holdings build."""

import pytest

import sim
from sim.agents.greedy import GreedyAgent
from tests.empire.fields import at, field, variant

TAKERS, FLYERS = {"infantry", "armor"}, {"fighter", "bomber"}


def builds(picture, *units, **top):
    """By column, for red's cities."""
    game, agent, orders = field(picture, *units, **top), GreedyAgent(), {}
    while isinstance(action := agent.act(game.observe("red")), sim.Build):
        orders[int(action.hex[:2])] = action.type
        game.apply(action)
    return orders


def army(count, type="infantry", column=1):
    return [f"r{type}{number} {type} {at(column)}" for number in range(count)]


def test_it_builds_a_transport_only_where_one_is_of_use():
    assert [builds(picture, *army(6))[1] for picture in ("R~~C", "R~~ ..C")] == ["transport", "armor"]


def test_a_beachhead_builds_troops_for_its_own_island_and_leaves_ships_to_the_rear():
    orders = builds("R.C.C~~R~~C ~~~~~~~~~~~", *army(12, column=8), "rx infantry 2")
    assert orders[1] in TAKERS
    assert orders[8] == "transport"


def test_a_city_builds_troops_against_a_landing_though_others_stand_idle_overseas():
    picture, idle = "R...~~R~~B ~~~~~~~~~~", army(12, column=7)
    assert builds(picture, *idle, "rx infantry 2", turns=30)[1] not in TAKERS
    assert builds(picture, *idle, "rx infantry 2", "b armor 4", turns=30)[1] in TAKERS


@pytest.mark.parametrize(("gap", "kinds"), [(6, FLYERS), (30, TAKERS)])
def test_with_no_time_for_a_ship_the_rear_builds_aircraft_if_they_could_reach_the_enemy(gap, kinds):
    assert builds(f"R{'~' * gap}B", *army(1), turns=30)[1] in kinds


def test_an_empty_transport_gets_its_load_before_aircraft_are_built():
    picture, ship = "R.~~~~B ~~~~~~~", "rt transport 3"
    assert builds(picture, ship, *army(2), turns=30)[1] in TAKERS
    assert builds(picture, ship, *army(6), turns=30)[1] in FLYERS


def test_most_troops_are_of_the_best_buy_but_not_all():
    assert builds("R...B", *army(1), *army(3, "armor"))[1] == "armor"
    assert builds("R...B.B .......", *army(5, "armor"))[1] == "infantry"


def test_it_builds_no_armor_behind_mountains():
    assert builds("R.m.B", *army(2))[1] == "infantry"


@pytest.mark.parametrize(("turns", "wants_more"), [(45, False), (200, True)])
def test_a_fleet_is_enlarged_only_in_a_game_long_enough_to_use_it(turns, wants_more):
    picture = f"R.R.R.R.R.R~~C {'~' * 14}"
    orders = builds(picture, "rt transport 0102", *army(3), turns=turns)
    assert ("transport" in orders.values()) == wants_more


@pytest.mark.parametrize(
    ("picture", "carries"),
    [
        ("mmm.~~.B mRm.~~.. mmm.~~..", {"infantry": 1, "armor": 2}),
        ("....~~mm .R..~~mB ....~~mm", {"infantry": 1, "armor": 2}),
        ("....~~.. .R..~~.B ....~~..", {"infantry": 1}),
    ],
    ids=["ringed by mountains", "a coast of cliffs", "no ship for it"],
)
def test_it_builds_no_armor_that_could_not_be_shipped_to_the_war(picture, carries):
    rules = variant()
    rules["types"]["transport"]["carries"] = carries
    idle = [f"r{number} armor 0202" for number in range(3)]
    assert builds(picture, "rt transport 0502", "ri infantry 0202", *idle, rules=rules)[2] == "infantry"


def test_it_builds_only_those_aircraft_that_have_the_range():
    picture = f"R{'~' * 11}B"
    assert builds(picture, *army(1), turns=30)[1] == "bomber"
    assert builds(picture, *army(1), turns=30, level="standard")[1] == "infantry"


def test_troops_are_built_for_the_ship_that_will_be_built_and_not_for_a_dearer_one():
    rules = variant()
    rules["types"]["transport"]["carries"] = {"infantry": 1}
    rules["types"]["lighter"] = {"tags": ["sea"], "move": 2, "capacity": 4, "carries": {"armor": 2}}
    rules["production"]["builds"][1]["turns"]["lighter"] = 40
    assert builds("R~~B", rules=rules)[1] == "infantry"


def test_a_side_with_no_troops_builds_some_for_an_objective_that_is_no_city():
    rules = variant()
    rules["movement"]["takes_control"] = ["land"]
    victory = {"objectives": {at(8): 5}}
    assert builds("R.......~.", "b fighter 10", rules=rules, victory=victory)[1] in TAKERS


def test_a_side_that_owns_every_city_builds_troops_against_an_enemy_ashore():
    assert builds("R....", "r infantry 1", "b armor 5")[1] in TAKERS


def test_a_transport_on_a_pond_does_not_stand_for_a_fleet():
    assert builds("~.R~~C", "rt transport 1", *army(1, column=3))[3] == "transport"


def test_troops_in_hand_count_toward_what_a_neighbourhood_needs():
    orders = builds("RRRRRRC~~B", *army(6), turns=30)
    assert orders[1] in TAKERS
    assert orders[6] in FLYERS
