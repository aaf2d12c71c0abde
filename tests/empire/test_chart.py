"""Each sentence of the terrain appendix that states a rule, in the appendix's order."""

from fractions import Fraction

import pytest

import sim
from sim.draw.scenes import scene_of
from tests.empire.fields import AIR, LAND, LETTERS, SEA, at, duel, field, fought, home_square, moving

LAND_SQUARES = ["clear", "rough", "river", "forest", "mountain"]
LEVELS = ["basic", "standard", "advanced"]


def may_enter(type, square, level="advanced"):
    return at(2) in field(home_square(type) + LETTERS[square], f"r {type} 1", level=level).reach("r")


def columns_reached(picture, type, level="advanced"):
    return sorted(int(label[:2]) for label in field(picture, f"r {type} 1", level=level).reach("r"))


def defense(attacker, defender, square, level="advanced"):
    return duel(attacker, defender, square, level).odds(["r"], at(2)).defense


def test_there_are_seven_terrain_types():
    assert set(field(".").board.terrain) == {*LAND_SQUARES, "water", "city"}


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("square", LAND_SQUARES)
def test_only_land_and_air_units_enter_land_squares(square, level):
    entering = {type for type in ["infantry", *AIR, *SEA] if may_enter(type, square, level)}
    assert entering == {"infantry", *AIR}


def test_clear_squares_have_no_other_effect():
    assert columns_reached("....", "armor") == [1, 2, 3]
    assert defense("infantry", "infantry", "clear") == 2


@pytest.mark.parametrize("level", ["basic", "standard"])
@pytest.mark.parametrize("square", ["rough", "river", "forest", "mountain"])
def test_below_the_advanced_game_all_land_is_clear(square, level):
    assert columns_reached(f".{LETTERS[square] * 3}", "armor", level) == [1, 2, 3]
    assert defense("infantry", "infantry", square, level) == 2


@pytest.mark.parametrize("square", ["rough", "river", "forest"])
def test_armor_stops_on_entering_rough_river_or_forest(square):
    letter = LETTERS[square]
    assert columns_reached(f".{letter}..", "armor") == [1, 2]
    assert columns_reached(f"..{letter}.", "armor") == [1, 2, 3]
    assert columns_reached(f"{letter}...", "armor") == [1, 2, 3]
    assert columns_reached(f".{letter}......", "fighter") == [1, 2, 3, 4, 5, 6, 7]
    game = field(f".{letter}.", "r armor 1", "b infantry 3")
    game.apply(sim.Move("r", at(2)))
    assert list(game.legal_actions("r")) == []


def test_rough_gives_no_defense():
    assert defense("infantry", "infantry", "rough") == 2


def test_a_river_is_land_that_no_ship_enters():
    refusal = field("~v~", "r destroyer 1").why_not("r", at(2))
    assert [reason.rule for reason in refusal.reasons] == ["River"]


def test_a_river_doubles_land_defenders_against_land_attackers_only():
    assert {defense(attacker, defender, "river") for attacker in LAND for defender in LAND} == {4}
    assert {defense(attacker, "infantry", "river") for attacker in AIR} == {2}
    assert defense("cruiser", "infantry", "river") == 1
    assert defense("infantry", "fighter", "river") == 2


@pytest.mark.parametrize("square", ["forest", "mountain"])
def test_forest_and_mountain_double_land_defenders_against_anyone(square):
    assert {defense(attacker, "infantry", square) for attacker in LAND + AIR} == {4}
    assert defense("cruiser", "infantry", square) == 2
    assert defense("infantry", "fighter", square) == 2


def test_the_attackers_own_square_counts_for_nothing():
    odds = field("f.", "r infantry 1", "b infantry 2").odds(["r"], at(2))
    assert (odds.attack, odds.defense) == (2, 2)


def test_armor_may_not_enter_a_mountain_but_may_attack_into_it():
    assert not may_enter("armor", "mountain")
    game, _ = fought(duel("armor", "infantry", "mountain"), "r", at(2))
    assert (game.units["r"].at, "b" in game.units) == (at(1), False)


@pytest.mark.parametrize("level", LEVELS)
def test_only_sea_and_air_units_enter_water(level):
    assert {type for type in LAND + AIR + SEA if may_enter(type, "water", level)} == {*AIR, *SEA}


def test_water_has_no_other_effect():
    assert columns_reached("~~~~~", "destroyer") == [1, 2, 3, 4]
    assert defense("destroyer", "destroyer", "water") == 2


@pytest.mark.parametrize("grid", ["square", "flat", "pointy"])
def test_no_unit_moves_on_or_beyond_the_edge(grid):
    game = field(".. ..", "r fighter 1", grid=grid)
    assert set(game.reach("r")) == {"0101", "0102", "0201", "0202"}
    for beyond in ("0001", "0301", "0103"):
        with pytest.raises(sim.IllegalAction, match=r"not on the map|not a hex"):
            game.apply(sim.Move("r", beyond))


def test_a_city_has_defense_and_damage_ratings_of_one():
    odds = duel("armor", None, "city").odds(["r"], at(2))
    assert odds.defense == 1
    assert odds.losses == {(0, 1): Fraction(2, 3), (1, 1): Fraction(2, 9), (2, 0): Fraction(1, 9)}


def test_a_city_defends_itself_but_never_attacks():
    game, _ = fought(field(".B", "r infantry 1"), "r", at(2), "defender wins")
    assert "r" not in game.units
    assert list(moving(field(".B", "r infantry 1"), "blue").legal_actions()) == [sim.EndPhase()]


@pytest.mark.parametrize(("type", "owner"), [("infantry", 0), ("armor", 0), ("bomber", 1)])
def test_only_ground_units_capture_a_city(type, owner):
    game, _ = fought(field(".B", f"r {type} 1"), "r", at(2))
    assert game.control[0, 1] == owner


@pytest.mark.parametrize("type", LAND + AIR + SEA)
def test_only_friendly_cities_may_be_entered(type):
    open_to_it = [at(2) in field(home_square(type) + city, f"r {type} 1").reach("r") for city in "RBC"]
    assert open_to_it == [True, False, False]


def test_any_number_of_units_may_enter_a_friendly_city():
    game = moving(field(".R", "r infantry 1", *(f"r{number} armor 2" for number in range(300))))
    game.apply(sim.Move("r", at(2)))
    assert {unit.at for unit in game.units.values()} == {at(2)}


def test_unexplored_squares_are_obscured():
    view = field("..fm", "r infantry 1", fog=True).observe("red")
    assert view.explored.tolist() == scene_of(view).explored.tolist() == [[True, True, False, False]]
    assert not any(layer[0, 2:].any() for layer in view.board.terrain.values())


def test_exploring_reveals_the_true_terrain_for_good():
    game = field("...m", "r armor 1", fog=True)
    game.apply(sim.Move("r", at(3)))
    moving(moving(game, "blue")).apply(sim.Move("r", at(1)))
    assert game.observe("red").board.terrain["mountain"].tolist() == [[False, False, False, True]]


def test_each_side_explores_alone():
    game = field("..........", "r fighter 1", "b infantry 10", fog=True)
    game.apply(sim.Move("r", at(5)))
    assert [int(game.observe(side).explored.sum()) for side in game.sides] == [7, 2]
