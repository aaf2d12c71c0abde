"""Moves as they are played: in parts, aboard ship and in the air."""

import pytest

import sim
from tests.empire.fields import at, field, fought, home_square, moving, next_turn

UNITS = {  # move, range, attack, defense, hits, damage a hit, sight
    "infantry": (1, None, 2, 2, 1, 1, 1),
    "armor": (2, None, 2, 2, 2, 1, 1),
    "fighter": (6, 18, 2, 2, 1, 1, 2),
    "bomber": (4, 24, 2, 2, 1, 2, 2),
    "transport": (2, None, 1, 1, 3, 1, 1),
    "destroyer": (3, None, 2, 2, 3, 1, 1),
    "submarine": (2, None, 2, 1, 2, 3, 1),
    "cruiser": (2, None, 2, 2, 8, 2, 1),
    "battleship": (2, None, 2, 2, 12, 3, 1),
    "carrier": (2, None, 1, 2, 8, 1, 1),
}


@pytest.mark.parametrize("type", UNITS)
def test_each_type_has_its_figures_at_any_level(type):
    game = field(home_square(type) * 9, f"r {type} 1", level="basic", fog=True)
    unit, sight = game.units["r"], game.observe("red").explored.sum() - 1
    losses = field(home_square(type) * 2, f"r {type} 1", f"b {type} 2").odds(["r"], at(2)).losses
    hits, least_damage = max(taken for taken, _ in losses), min(taken for taken, _ in losses if taken)
    *figures, damage, _ = UNITS[type]
    assert [len(game.reach("r")) - 1, unit.range_left, unit.strength, unit.defense, hits] == figures
    assert (least_damage, sight) == (min(damage, hits), UNITS[type][-1])


@pytest.mark.parametrize(("grid", "neighbours"), [("square", 8), ("flat", 6), ("pointy", 6)])
def test_every_step_costs_one(grid, neighbours):
    reach = field("... ... ...", "r infantry 0202", grid=grid).reach("r")
    assert sorted(reach.values()) == [0] + [1] * neighbours


def test_a_unit_moves_in_parts_until_its_points_are_spent():
    game = field("~~~~~", "r destroyer 1")
    for column, left in ((2, 2), (1, 1), (2, 0)):
        game.apply(sim.Move("r", at(column)))
        assert game.units["r"].move_left == left == max(game.reach("r").values())
    with pytest.raises(sim.IllegalAction, match="already moved"):
        game.apply(sim.Move("r", at(3)))
    assert next_turn(game).units["r"].move_left == 3


@pytest.mark.parametrize("blocker", ["r2 infantry", "r2 fighter", "b infantry"])
@pytest.mark.parametrize("type", ["armor", "fighter"])
def test_a_square_with_a_unit_in_it_is_closed(type, blocker):
    assert list(field("...", f"r {type} 1", f"{blocker} 2").reach("r")) == [at(1)]


def test_there_are_no_zones_of_control_and_no_supply():
    game = field("... ...", "r armor 1", "b infantry 0202")
    assert (game.reach("r")[at(3)], game.supply("r").level, game.zones("red").any()) == (2, "full", False)


@pytest.mark.parametrize(("type", "picture"), [("armor", ".R."), ("destroyer", "~R~"), ("fighter", ".R.")])
def test_a_friendly_city_may_be_passed_through(type, picture):
    game = moving(field(picture, f"r {type} 1", "r2 infantry 2"))
    game.apply(sim.Move("r", at(3)))
    assert game.units["r"].at == at(3)


def test_boarding_ends_the_move():
    game = field(".~.", "r armor 1", "rt transport 2")
    assert at(3) not in game.reach("r")
    game.apply(sim.Move("r", at(2)))
    assert (game.units["r"].aboard, game.units["r"].move_left) == ("rt", 0)


@pytest.mark.parametrize(
    ("type", "ship", "cargo", "room"),
    [
        ("infantry", "transport", ["infantry"] * 5, True),
        ("infantry", "transport", ["infantry"] * 6, False),
        ("armor", "transport", ["infantry"] * 4, True),
        ("armor", "transport", ["infantry"] * 5, False),
        ("infantry", "transport", ["armor"] * 3, False),
        ("fighter", "carrier", ["fighter"] * 7, True),
        ("fighter", "carrier", ["fighter"] * 8, False),
        ("bomber", "carrier", [], False),
        ("infantry", "carrier", [], False),
        ("fighter", "transport", [], False),
        ("infantry", "destroyer", [], False),
    ],
)
def test_room_aboard(type, ship, cargo, room):
    aboard = [f"r{number} {other} 2" for number, other in enumerate(cargo)]
    assert (at(2) in field(".~", f"r {type} 1", *aboard, f"rs {ship} 2").reach("r")) == room


def test_nothing_boards_an_enemy():
    assert at(2) not in field(".~", "r infantry 1", "b transport 2").reach("r")


def test_cargo_sails_with_its_ship_and_lands_under_its_own_power():
    game = field("~~~..", "rt transport 1", "r armor 1", "r2 infantry 1")
    assert list(game.reach("r")) == [at(1)]
    game.apply(sim.Move("rt", at(3)))
    game.apply(sim.Move("r", at(5)))
    assert [(unit.at, unit.aboard) for unit in game.units.values()] == [
        (at(3), None),
        (at(5), None),
        (at(3), "rt"),
    ]


def test_cargo_may_change_ships():
    game = field("~~", "rt transport 1", "r infantry 1", "ru transport 2")
    game.apply(sim.Move("r", at(2)))
    assert game.units["r"].aboard == "ru"


def test_cargo_stays_aboard_in_port_and_nothing_boards_there():
    game = moving(field("~R.", "rt transport 1", "r infantry 1", "r2 infantry 3"))
    for unit, column in (("rt", 2), ("r2", 2), ("rt", 1)):
        game.apply(sim.Move(unit, at(column)))
    assert (game.units["r"].at, game.units["r2"].at) == (at(1), at(2))


def test_cargo_attacks_from_its_ship_and_lands_if_it_wins():
    game, _ = fought(field("~C", "rt transport 1", "r infantry 1"), "r", at(2))
    assert (game.units["r"].at, game.units["r"].aboard, game.control[0, 1]) == (at(2), None, 0)


def test_cargo_neither_defends_nor_outlives_its_ship():
    game = field("~~", "r destroyer 1", "b1 armor 2", "bt transport 2")
    assert game.odds(["r"], at(2)).defense == 1
    assert list(fought(game, "r", at(2))[0].units) == ["r"]


def test_a_ship_that_wins_moves_in_with_its_cargo():
    game, _ = fought(field("~~", "rt transport 1", "r infantry 1", "b transport 2"), "rt", at(2))
    assert (game.units["r"].at, game.units["r"].aboard) == (at(2), "rt")


def fly(game, *columns):
    """A turn's flight to each column."""
    for column in columns:
        events = moving(game).apply(sim.Move("r", at(column)))
        next_turn(game)
    return events


def test_an_aircraft_out_of_range_is_lost():
    game = field("." * 7, "r fighter 1")
    fly(game, 7, 1, 6)
    assert (game.units["r"].range_left, max(game.reach("r").values())) == (1, 1)
    assert fly(game, 7)[-1]["cause"] == "out of range"
    assert "r" not in game.units


@pytest.mark.parametrize(("base", "ships"), [("R", []), ("~", ["rc carrier 19"])])
def test_a_city_or_a_carrier_refuels_even_at_the_end_of_the_range(base, ships):
    game = field("." * 18 + base, "r fighter 1", *ships)
    fly(game, 7, 13, 19)
    assert game.units["r"].range_left == 18


def test_a_fighter_sails_with_its_carrier_and_takes_off_with_all_its_range():
    game = field("~" * 9, "rc carrier 1", "r fighter 1")
    game.apply(sim.Move("rc", at(3)))
    game.apply(sim.Move("r", at(9)))
    assert (game.units["r"].aboard, game.units["r"].range_left) == (None, 12)


def test_an_attack_uses_range():
    game, _ = fought(field("..", "r fighter 1", "b infantry 2"), "r", at(2))
    assert (game.units["r"].range_left, game.units["r"].move_left) == (17, 5)
