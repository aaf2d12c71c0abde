"""Positions of Blue & Gray with known answers."""

from fractions import Fraction as F
from functools import partial

import pytest

import sim
from tests.positions import column, position, unit

from .asking import at_phase, destinations, endings, may_attack, may_end_phase

field = partial(position, "blue-and-gray")


def foot(id, strength, at):
    return unit(id, "infantry", f"{strength}-6", at)


def guns(id, strength, at):
    return unit(id, "artillery", f"{strength}-6", at)


def battle(size, units, **parts):
    return at_phase(field(size, units, **parts), "combat")


@pytest.mark.parametrize(
    "hexes, hexsides, cost",
    [
        ([], [], 1),
        (["forest"], [], 3),
        (["forest", "rough"], [], 6),
        (["town"], [], 1),
        (["forest", "rough"], ["road"], 1),
        (["forest"], ["trail"], 2),
        ([], ["trail"], 1),
        (["forest"], ["creek", "ford"], 4),
        ([], ["creek", "bridge"], 1),
        ([], ["creek"], None),
        (["river"], [], None),
    ],
)
def test_one_step(hexes, hexsides, cost):
    game = field(
        (1, 2),
        [foot("r", 4, "0101")],
        hexes={name: ["0102"] for name in hexes},
        hexsides={name: ["0101-0102"] for name in hexsides},
    )
    assert game.reach("r").get("0102") == cost


def test_a_ferry_is_passed_but_not_stopped_on():
    game = field((1, 9), [foot("r", 4, "0101")], hexes={"ferry": ["0102"]})
    assert destinations(game, "r") == set(column(3, 5))


@pytest.mark.parametrize(
    "start, creek, night, open",
    [
        ("0101", False, False, column(2, 4)),
        ("0101", False, True, column(2, 3)),
        ("0104", False, False, []),
        ("0104", True, False, column(1, 3)),
    ],
)
def test_zones(start, creek, night, open):
    game = field(
        (1, 6),
        [foot("r", 4, start), foot("b", 4, "0105")],
        conditions={"night": night},
        hexsides={"creek": ["0104-0105"]} if creek else None,
    )
    assert destinations(game, "r") == set(open)


def test_a_unit_between_two_enemies_must_fight_both_at_once():
    game = battle(
        (1, 5),
        [foot("b1", 2, "0102"), foot("r", 8, "0103"), foot("b2", 1, "0104")],
        hexes={"rough": ["0104"]},
    )
    assert not may_end_phase(game)
    assert not may_attack(game, ["r"], "0102")
    assert may_attack(game, ["r"], ("0102", "0104"))
    assert game.odds(["r"], ("0102", "0104")).column == "2:1"


def test_guns_can_take_on_one_of_them():
    game = battle(
        (1, 6), [foot("b1", 2, "0102"), foot("r", 8, "0103"), foot("b2", 1, "0104"), guns("rg", 1, "0106")]
    )
    assert may_attack(game, ["r"], "0102")
    assert may_attack(game, ["rg"], "0104")
    assert not may_attack(game, ["r"], "0104")


def test_nobody_is_left_out():
    game = battle(
        (1, 5), [foot("r1", 4, "0102"), foot("r2", 4, "0102"), foot("b", 4, "0103"), foot("r3", 4, "0104")]
    )
    assert not may_attack(game, ["r1", "r3"], "0103")
    assert not may_attack(game, ["r1", "r2"], "0103")
    assert may_attack(game, ["r1", "r2", "r3"], "0103")


def test_a_creek_parts_enemies_but_guns_fire_over_it():
    game = battle(
        (1, 3),
        [foot("r", 4, "0101"), guns("rg", 4, "0101"), foot("b", 4, "0102")],
        hexsides={"creek": ["0101-0102"]},
    )
    assert may_end_phase(game)
    assert not may_attack(game, ["r"], "0102")
    assert may_attack(game, ["rg"], "0102")


@pytest.mark.parametrize(
    "target, hexes, seen",
    [
        ("0104", {}, True),
        ("0105", {}, False),
        ("0104", {"forest": ["0103"]}, False),
        ("0104", {"town": ["0102"]}, False),
        ("0104", {"rough": ["0103"]}, True),
        ("0104", {"forest": ["0101", "0104"]}, True),
    ],
)
def test_range_and_sight(target, hexes, seen):
    assert (
        may_attack(battle((1, 5), [guns("rg", 4, "0101"), foot("b", 4, target)], hexes=hexes), ["rg"], target)
        == seen
    )


@pytest.mark.parametrize("forest, seen", [(["0201"], True), (["0202"], True), (["0201", "0202"], False)])
def test_sight_along_a_hexside(forest, seen):
    game = battle((3, 3), [guns("rg", 4, "0102"), foot("b", 4, "0302")], hexes={"forest": forest})
    assert may_attack(game, ["rg"], "0302") == seen


@pytest.mark.parametrize(
    "strength, result, expected",
    [
        (1, "AE", {"b@0103:4 rg@0101:1"}),
        (8, "EX", {"rg@0101:8"}),
    ],
)
def test_bombarding_guns_suffer_nothing(strength, result, expected):
    assert (
        endings(battle((1, 4), [guns("rg", strength, "0101"), foot("b", 4, "0103")]), ["rg"], "0103", result)
        == expected
    )


def test_a_defender_may_advance():
    game = battle((1, 4), [foot("r", 4, "0102"), foot("b", 4, "0103")])
    assert endings(game, ["r"], "0103", "AR") == {"b@0103:4 r@0101:4", "b@0102:4 r@0101:4"}


def test_one_attacker_advances():
    game = battle((1, 3), [foot("r1", 8, "0101"), foot("r2", 8, "0101"), foot("b", 4, "0102")])
    assert endings(game, ["r1", "r2"], "0102", "DE") == {
        "r1@0101:8 r2@0101:8",
        "r1@0102:8 r2@0101:8",
        "r1@0101:8 r2@0102:8",
    }


@pytest.mark.parametrize(
    "rows, expected",
    [
        (4, {"b@0103:4 b2@0104:1 b3@0103:2", "b@0103:4 b2@0103:1 b3@0104:2"}),
        (3, {"b2@0103:1 b3@0103:2"}),
    ],
)
def test_displacement(rows, expected):
    game = battle(
        (1, rows), [foot("r", 4, "0101"), foot("b", 4, "0102"), foot("b2", 1, "0103"), foot("b3", 2, "0103")]
    )
    assert {ending.rsplit(" ", 1)[0] for ending in endings(game, ["r"], "0102", "DR")} == expected


def test_a_second_retreat_is_expected_to_displace_through_the_hex_that_the_first_has_filled():
    stacks = {"b1": "0102", "b2": "0102", "b3": "0103", "b4": "0103", "b5": "0104"}
    game = battle((1, 5), [foot("r", 24, "0101"), *(foot(id, 4, at) for id, at in stacks.items())])
    odds = game.odds(["r"], "0102")
    assert odds.outcomes == {"DE": F(1, 6), "EX": F(1, 6), "DR": F(2, 3)}
    assert odds.expected_losses == (4, F(8, 3))


def test_a_commitment_neither_rolls_nor_can_be_called_off():
    game = battle((1, 4), [foot("r1", 1, "0102"), foot("r2", 1, "0102"), foot("b", 12, "0103")])
    game.apply(sim.Commit("r1", "0103"))
    assert list(game.legal_actions()) == [sim.Resolve()]
    with pytest.raises(sim.IllegalAction, match=r"cannot be called off.*r1 and r2 must attack"):
        game.apply(sim.Decline())
    with pytest.raises(sim.IllegalAction, match="r2 is in this battle already"):
        game.apply(sim.Commit("r2", "0103"))


def test_one_battery_cannot_take_on_two_hexes_that_are_left_out():
    units = [foot("r", 8, "0202"), foot("b1", 1, "0201"), foot("b2", 1, "0302"), foot("b3", 1, "0303")]
    one_stack = battle((5, 3), [*units, guns("rg1", 1, "0502"), guns("rg2", 1, "0502")])
    assert may_attack(one_stack, ["r"], ("0201", "0302"))
    assert not may_attack(one_stack, ["r"], "0201")
    assert may_attack(battle((5, 3), [*units, guns("rg1", 1, "0502"), guns("rg2", 1, "0503")]), ["r"], "0201")


@pytest.mark.parametrize("night", [False, True])
def test_no_reinforcement_enters_a_zone_at_night(night):
    game = field(
        (1, 4), [foot("r", 4, "0101") | {"arrives": 1}, foot("b", 4, "0102")], conditions={"night": night}
    )
    assert (sim.Place("r", "0101") in game.legal_actions()) != night
