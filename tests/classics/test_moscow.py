"""Positions of Battle for Moscow with known answers."""

from fractions import Fraction as F
from functools import partial

import pytest

import sim
from tests.positions import chain, column, position, unit

from .asking import at_phase, destinations, endings, replacements

moscow = partial(position, "battle-for-moscow")


def counter(nation, id, type, factors, at, **more):
    record = unit(id, type, factors, at, traits=[nation], **more)
    if at is None:
        del record["at"]
    return record | {"reduced": record["strength"] // 2}


german, soviet = partial(counter, "german"), partial(counter, "soviet")


@pytest.mark.parametrize(
    "make, type, phase, mud, farthest",
    [
        (german, "armor", "special-movement", False, 4),
        (german, "armor", "special-movement", True, 2),
        (german, "infantry", "special-movement", False, 1),
        (german, "infantry", "movement", False, 4),
        (german, "infantry", "movement", True, 2),
        (soviet, "infantry", "special-movement", False, 5),
        (soviet, "infantry", "special-movement", True, 5),
        (soviet, "infantry", "movement", False, 4),
    ],
)
def test_who_moves_when(make, type, phase, mud, farthest):
    game = moscow(
        (1, 9),
        [make("r", type, "8-4", "0101")],
        hexes={"forest": ["0102"]},
        hexsides={"railroad": chain(1, 9), "river": ["0102-0103"]},
        conditions={"mud": mud},
    )
    assert destinations(at_phase(game, phase), "r") == set(column(2, farthest))


def test_soviet_armor_off_the_line_has_no_special_move():
    game = moscow((1, 9), [soviet("r", "armor", "8-4", "0101")], hexsides={"railroad": chain(2, 9)})
    assert destinations(at_phase(game, "special-movement"), "r") == set()


def test_a_train_passes_a_friend_and_stops_in_a_zone():
    units = [
        soviet("r", "infantry", "8-6", "0101"),
        soviet("r2", "infantry", "8-4", "0102"),
        german("b", "infantry", "4-4", "0206"),
    ]
    game = moscow((2, 9), units, hexsides={"railroad": chain(1, 9)})
    assert destinations(at_phase(game, "special-movement"), "r") == set(column(3, 6))


@pytest.mark.parametrize(
    "attack, defender, hexes, river, mud, heading",
    [
        (15, soviet, [], False, False, "3:1"),
        (15, soviet, ["fortification"], True, False, "1:1"),
        (15, german, ["fortification"], False, False, "3:1"),
        (16, soviet, ["major-city", "fortification"], False, False, "2:1"),
        (16, soviet, ["city"], False, False, "4:1"),
        (40, soviet, ["forest"], False, False, "5:1"),
        (17, soviet, [], False, True, "2:1"),
    ],
)
def test_columns(attack, defender, hexes, river, mud, heading):
    units = [german("r", "armor", f"{attack}-6", "0101"), defender("b", "infantry", "4-4", "0102")]
    game = moscow(
        (1, 4),
        units,
        hexes={name: ["0102"] for name in hexes},
        hexsides={"river": ["0101-0102"]} if river else None,
        conditions={"mud": mud},
    )
    assert game.odds(["r"], "0102").column == heading


@pytest.mark.parametrize("attack, hexes", [(3, None), (7, {"forest": ["0102"]})])
def test_below_the_table_nothing_happens(attack, hexes):
    units = [german("r", "infantry", f"{attack}-4", "0101"), soviet("b", "infantry", "4-4", "0102")]
    assert dict(moscow((1, 4), units, hexes=hexes).odds(["r"], "0102").outcomes) == {"NE": F(1)}


def corridor(attack, rows=5, others=(), **parts):
    units = [german("r", "armor", f"{attack}-6", "0101"), soviet("b", "infantry", "8-4", "0102"), *others]
    return at_phase(moscow((1, rows), units, **parts), "combat")


@pytest.mark.parametrize(
    "attack, result, expected",
    [
        (9, "NE", {"b@0102:8 r@0101:9"}),
        (9, "AL", {"b@0102:8 r@0101:4"}),
        (9, "DR", {"b@0104:8 r@0101:9", "b@0104:8 r@0102:9"}),
        (9, "EX", {"b@0104:4 r@0101:4", "b@0104:4 r@0102:4"}),
        (32, "DRL", {"b@0104:4 r@0101:32", "b@0104:4 r@0102:32"}),
        (32, "DE", {"r@0101:32", "r@0102:32"}),
    ],
)
def test_results(attack, result, expected):
    assert endings(corridor(attack), ["r"], "0102", result) == expected


def test_a_retreat_needs_two_hexes_and_passes_a_friend_but_does_not_end_on_one():
    assert endings(corridor(9, rows=3), ["r"], "0102", "DR") == {"r@0101:9", "r@0102:9"}
    passing = corridor(9, others=[soviet("b2", "infantry", "8-4", "0103")])
    assert "b@0104:8 b2@0103:8 r@0101:9" in endings(passing, ["r"], "0102", "DR")
    blocked = corridor(9, others=[soviet("b2", "infantry", "8-4", "0104")])
    assert endings(blocked, ["r"], "0102", "DR") == {"b2@0104:8 r@0101:9", "b2@0104:8 r@0102:9"}


def test_a_major_city_may_stand_fast():
    game = corridor(16, hexes={"major-city": ["0102"]})
    assert endings(game, ["r"], "0102", "DR") == {
        "b@0102:4 r@0101:16",
        "b@0104:8 r@0101:16",
        "b@0104:8 r@0102:16",
    }


def test_a_surrounded_unit_pays_a_step_to_slip_out_and_only_one_attacker_advances():
    units = [
        german("r1", "armor", "8-6", "0302"),
        german("r2", "armor", "8-6", "0304"),
        soviet("b", "infantry", "8-4", "0303"),
    ]
    found = endings(at_phase(moscow((5, 5), units), "combat"), ["r1", "r2"], "0303", "DR")
    assert {ending.split()[0] for ending in found} == {
        f"b@{hex}:4" for hex in ("0102", "0103", "0104", "0502", "0503", "0504")
    }
    assert {ending.split(" ", 1)[1] for ending in found} == {
        "r1@0302:8 r2@0304:8",
        "r1@0303:8 r2@0304:8",
        "r1@0302:8 r2@0303:8",
    }


def test_replacements():
    units = [
        soviet("r-lost", "infantry", "8-4", None, eliminated=True),
        soviet("r-near", "infantry", "8-4", "0102", damage=1),
        soviet("r-cut", "infantry", "8-4", "0109", damage=1),
        german("b", "infantry", "4-4", "0105"),
    ]
    game = moscow(
        (1, 9),
        units,
        hexes={"city": ["0103", "0107"], "major-city": ["0108"], "capital": ["0108"]},
        control={"red": ["0103", "0107", "0108"]},
        supply={"red": {"unlimited": ["0101"]}},
        side={"red": {"replacements": 2}},
    )
    assert replacements(game) == {
        ("r-near", "0102"),
        ("r-lost", "0101"),
        ("r-lost", "0103"),
        ("r-lost", "0108"),
    }


@pytest.mark.parametrize("home, expected", [(["0101", "0102"], {"0102"}), (None, {"0102", "0103"})])
def test_a_reinforcement_enters_on_its_home_edge_if_it_has_one(home, expected):
    units = [soviet("r", "infantry", "8-4", "east", arrives=1), german("b", "infantry", "4-4", "0105")]
    game = moscow(
        (1, 5), units, regions={"east": column(2, 4)}, supply={"red": {"unlimited": home}} if home else {}
    )
    assert {action.hex for action in game.legal_actions() if isinstance(action, sim.Place)} == expected


def test_a_retreat_is_expected_to_pass_where_an_exchange_destroys_an_attacker():
    units = [
        german("r1", "armor", "12-6", "0101"),
        soviet("b", "infantry", "8-4", "0102"),
        german("r2", "infantry", "8-4", "0103", damage=1),
    ]
    odds = moscow((1, 5), units).odds(["r1", "r2"], "0102")
    assert odds.outcomes == {"DR": F(1, 3), "EX": F(1, 3), "NE": F(1, 3)}
    assert odds.expected_losses == (F(4, 3), F(8, 3) + F(4, 3))


def test_the_game_may_open_at_the_combat_phase():
    units = [german("r", "armor", "8-6", "0101"), soviet("b", "infantry", "8-4", "0102")]
    game = moscow((1, 4), units, opens={"phase": "combat"})
    assert (game.turn, game.side, game.phase) == (1, "red", "combat")
