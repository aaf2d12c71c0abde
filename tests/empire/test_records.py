"""Every record of the ruleset takes effect and is cited."""

from fractions import Fraction

import pytest

import sim
from sim.rules.chart import chart_markdown
from tests.empire.fields import LETTERS, RULES, at, duel, field, home_square, moving, next_turn
from tests.positions import position
from tests.rules.coverage import REFUSED, Cases

cases = Cases(RULES)


def charted():
    """No question explains these records, so the printed chart is their explanation."""
    return chart_markdown(cases.rules)


def step(type, squares, level="advanced"):
    """The cost of entering a square with these features."""
    hexes = {name: [at(2)] for name in squares.split()}
    if home_square(type) == "~":
        hexes["water"] = [*hexes.get("water", []), at(1)]
    unit = {"id": "r", "side": "red", "type": type, "at": at(1)}
    conditions = {"level": level, "fog": False}
    game = position(
        RULES, (2, 1), [unit], grid="square", hexes=hexes, conditions=conditions, control={"red": [at(2)]}
    )
    route = game.route("r", at(2))
    return route.cost, route.steps[0].reasons


def goes_on(square):
    refusal = field(f".{LETTERS[square]}.", "r armor 1").why_not("r", at(3))
    return refusal is None, refusal


def ratings(attacker, defender, square, damage=0):
    game = duel(attacker, defender, square)
    if damage:
        game = field("~~", f"r {attacker} 1 {damage}", f"b {defender} 2")
    odds = game.odds(["r"], at(2))
    return (odds.attack, odds.defense), odds.reasons


def builds(type, picture, level):
    game = field(picture, level=level)
    game.apply(sim.Build(at(1), type))
    return game.building[at(1)][0], ""


def daily_work(number, level="advanced"):
    board = {"grid": "square", "columns": 1, "rows": 1, "hexes": {"city": [at(1)]}}
    game = field("R", level=level, map=board | {"numbers": {"production": {at(1): number}}})
    game.apply(sim.Build(at(1), "infantry"))
    return next_turn(game).building[at(1)][1], charted()


cases.add("step", 1, step, "infantry", "clear")
cases.add("simple-terrain", 1, step, "armor", "mountain", "standard")
cases.add("simple-terrain", REFUSED, step, "armor", "mountain")
cases.add("mountain-armor", REFUSED, step, "armor", "mountain")
cases.add("water-land-units", REFUSED, step, "infantry", "water")
for square in ("rough", "river", "forest"):
    cases.add(f"{square}-armor", False, goes_on, square)
for square in ("clear", "rough", "river", "forest", "mountain"):
    cases.add(f"{square}-ships", REFUSED, step, "destroyer", square)
    cases.add(f"{square}-ships", 1, step, "destroyer", f"{square} city")

cases.add("duel", (2, 2), ratings, "infantry", "infantry", "clear")
cases.add("city", (2, 1), ratings, "infantry", None, "city")
cases.add("river-defense", (2, 4), ratings, "infantry", "infantry", "river")
cases.add("river-defense", (2, 2), ratings, "fighter", "infantry", "river")
cases.add("forest-defense", (2, 4), ratings, "fighter", "infantry", "forest")
cases.add("mountain-defense", (2, 4), ratings, "fighter", "infantry", "mountain")
cases.add("shore-bombardment", (2, 1), ratings, "cruiser", "infantry", "clear")
cases.add("bomber-defense", (2, 1), ratings, "fighter", "bomber", "clear")
cases.add("bomber-attack", (1, 2), ratings, "bomber", "fighter", "clear")
cases.add("crippled-attack", (1, 2), ratings, "cruiser", "cruiser", "water", damage=4)
cases.add("ship-against-aircraft", (1, 2), ratings, "destroyer", "fighter", "clear")
cases.add("land-attacks-land", REFUSED, ratings, "infantry", "destroyer", "water")
cases.add("bombardment", REFUSED, ratings, "destroyer", "infantry", "clear")
cases.add("bombardment", (2, 1), ratings, "battleship", "infantry", "clear")
cases.add("city-attack", REFUSED, ratings, "battleship", None, "city")
cases.add("city-attack", (2, 1), ratings, "bomber", None, "city")

for id, type, level, refusing in [
    ("basic-sea", "transport", "basic", [("R.", "advanced")]),
    ("standard-air", "fighter", "standard", [("R~", "basic")]),
    ("standard-sea", "carrier", "standard", [("R~", "basic"), ("R.", "advanced")]),
    ("advanced-units", "armor", "advanced", [("R~", "standard")]),
]:
    cases.add(id, type, builds, type, "R~", level)
    for picture, other_level in refusing:
        cases.add(id, REFUSED, builds, type, picture, other_level)
for id in ("production", "basic-land"):
    cases.add(id, "infantry", lambda: (builds("infantry", "R", "basic")[0], charted()))
for number, tenths in enumerate([7, 8, 9, 10, 11, 12, 13, 15], 1):
    cases.add(f"production-level-{number}", Fraction(tenths, 10), daily_work, number)
    cases.add(f"production-level-{number}", 1, daily_work, number, "standard")


@cases.case("movement", True)
def friend_in_the_way():
    refusal = field("...", "r armor 1", "r2 infantry 2").why_not("r", at(3))
    return refusal is not None, refusal


@cases.case("boarding", 1)
def boarding():
    route = field(".~", "r infantry 1", "r2 transport 2").route("r", at(2))
    return route.cost, route.steps[0].reasons


@cases.case("fog", ["r"])
def far_enemy():
    return list(field("....", "r infantry 1", "b infantry 4", fog=True).observe("red").units), charted()


@cases.case("submarine-stealth", ["r"])
def near_submarine():
    game = moving(field("~~", "r battleship 1", "b submarine 2", fog=True))
    return list(game.observe("red").units), charted()


@pytest.mark.parametrize("id", [id for id in cases.ids if id != "production-level-4"])
def test_record(id):
    cases.check(id)


def test_level_four_is_the_pace_of_a_city_with_no_level():
    assert daily_work(4)[0] == next_turn(field("R", building={at(1): "infantry"})).building[at(1)][1] == 1
