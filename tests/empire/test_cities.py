"""Building, repair, and games of three and four sides."""

import pytest

import sim
from tests.empire.fields import at, field, fought, moving, next_turn

BASIC = {"infantry": 6, "transport": 30, "destroyer": 24, "cruiser": 36, "battleship": 60}
STANDARD = BASIC | {"fighter": 12, "submarine": 24, "carrier": 48}
ADVANCED = STANDARD | {"armor": 12, "bomber": 12}
CONQUEST = {"each": {"city": 1}, "last_standing": True}


def turns_to_build(game, type):
    game.apply(sim.Build(at(1), type))
    while not game.units:
        next_turn(game)
    (unit,) = game.units.values()
    assert (unit.type, unit.side, unit.at, unit.move_left) == (type, "red", at(1), unit.move)
    return game.turn - 1


@pytest.mark.parametrize(
    ("level", "types"), [("basic", BASIC), ("standard", STANDARD), ("advanced", ADVANCED)]
)
def test_what_each_level_builds_and_how_long_it_takes(level, types):
    game = field("R~", level=level)
    offered = [action.type for action in game.legal_actions() if isinstance(action, sim.Build)]
    assert {type: turns_to_build(game.copy(), type) for type in offered} == types


@pytest.mark.parametrize(("number", "turns"), list(enumerate([18, 15, 14, 12, 11, 10, 10, 8], 1)))
def test_a_city_builds_at_one_of_eight_levels(number, turns):
    board = {"grid": "square", "columns": 1, "rows": 1, "hexes": {"city": [at(1)]}}
    assert (
        turns_to_build(field("R", map=board | {"numbers": {"production": {at(1): number}}}), "armor") == turns
    )


def test_a_game_starts_with_production_only_if_a_city_is_idle():
    assert [field(picture).phase for picture in ("R", "B", "C")] == ["production", "movement", "movement"]
    assert field("R", building={at(1): "infantry"}).phase == "movement"


def test_a_city_that_has_finished_asks_again():
    game = field("R", building={at(1): "infantry"})
    assert [next_turn(game).phase for _ in range(6)] == ["movement"] * 5 + ["production"]


def test_changing_production_loses_the_work_and_is_allowed_once_a_phase():
    game = next_turn(field("R.R", building={at(1): "armor"}))
    game.apply(sim.Build(at(1), "infantry"))
    assert game.building == {at(1): ("infantry", 0)}
    with pytest.raises(sim.IllegalAction, match="already set"):
        game.apply(sim.Build(at(1), "armor"))


@pytest.mark.parametrize("column", [2, 3, 4])
def test_only_a_sides_own_cities_take_its_orders(column):
    with pytest.raises(sim.IllegalAction, match="nothing in"):
        field("RBC.").apply(sim.Build(at(column), "infantry"))


def test_a_captured_city_starts_afresh():
    game, _ = fought(next_turn(field(".B", "r infantry 1", building={at(2): "armor"})), "r", at(2))
    assert game.building == {}
    assert sim.Build(at(2), "armor") in next_turn(game).legal_actions()


def test_a_city_repairs_one_hit_a_turn_of_each_unit_in_it():
    game = field("R~", "r1 cruiser 1 2", "r2 armor 1 1", "r3 cruiser 2 2")
    damage = [[unit.damage for unit in game.units.values()] for _ in range(3) if next_turn(game)]
    assert damage == [[1, 0, 2], [0, 0, 2], [0, 0, 2]]


def test_repair_restores_the_attack():
    game = field("R~", "r cruiser 1 4", "b cruiser 2")
    assert [game.odds(["r"], at(2)).attack, next_turn(game).odds(["r"], at(2)).attack] == [1, 2]


@pytest.mark.parametrize("fog", [False, True])
def test_four_sides_play_in_order_until_one_is_left(fog):
    sides = ["red", "blue", "green", "yellow"]
    units = ["b infantry 1", "y armor 2", "r infantry 3", "g infantry 4"]
    game = moving(field("....", *units, sides=sides, victory=CONQUEST, fog=fog), "yellow")
    game, events = fought(game, "y", at(3))
    assert {"event": "out", "side": "red"} in events
    order = [game.side for _ in range(3) if game.apply(sim.EndPhase()) is not None]
    assert (order, game.turn) == (["blue", "green", "yellow"], 2)
    game, _ = fought(game, "y", at(4))
    moving(game, "blue").apply(sim.Move("b", at(2)))
    moving(game, "yellow").apply(sim.Move("y", at(3)))
    game, _ = fought(game, "y", at(2))
    assert (game.over, game.winner) == (True, "yellow")


def test_a_side_that_loses_its_last_unit_in_its_own_turn_passes_play_on():
    units = ["r infantry 1", "b infantry 2", "g infantry 3"]
    game = field("...", *units, sides=["red", "blue", "green"], victory=CONQUEST)
    game, _ = fought(game, "r", at(2), "defender wins")
    assert (game.side, game.over) == ("blue", False)


def test_a_third_side_hears_of_no_fight_but_sees_a_city_change_hands():
    units = ["r infantry 1", "g fighter 4", "y infantry 6"]
    game = field(".B....", *units, sides=["red", "blue", "green", "yellow"], fog=True)
    game, _ = fought(game, "r", at(2))
    heard = {event["event"]: event["seen_by"] for event in game.history[-1].events}
    assert (heard["duel"], heard["control"]) == (["red", "blue"], ["red", "blue", "green"])
    assert [game.observe(side).control[0, 1] for side in game.sides] == [0, 0, 0, -1]
