"""Who may attack whom, the exact odds, and what a fight leaves behind."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import sim
from sim.engine.combat.duel import Duel, Duellist, damage_chances
from tests.empire.fields import AIR, LAND, SEA, at, duel, field, fought, moving, next_turn


def round_by_round(hit, attacker, defender):
    """Each pair of damage and its chance, by playing out every round. Each side is (hits, damage a hit)."""

    @cache
    def endings(taken, dealt):
        if taken >= attacker[0] or dealt >= defender[0]:
            return {(min(taken, attacker[0]), min(dealt, defender[0])): Fraction(1)}
        found = Counter()
        for chance, after in ((hit, (taken, dealt + attacker[1])), (1 - hit, (taken + defender[1], dealt))):
            found.update({ending: chance * rest for ending, rest in endings(*after).items()})
        return found

    return dict(+Counter(endings(0, 0)))


def test_the_closed_form_agrees_with_playing_out_every_round():
    sides = list(product([1, 2, 3, 8], [1, 2, 3]))
    for (attack, defense), one, other in product([(2, 1), (Fraction(1, 2), 2), (0, 1), (1, 0)], sides, sides):
        exact = damage_chances(Duel(Duellist(attack, *one), Duellist(defense, *other)))
        assert dict(exact) == round_by_round(Fraction(attack, attack + defense), one, other)


@pytest.mark.parametrize(
    ("attacker", "defender", "hit", "one", "other"),
    [
        ("submarine 1", "battleship 2", Fraction(1, 2), (2, 3), (12, 3)),
        ("battleship 1 5", "carrier 2 1", Fraction(1, 2), (7, 3), (7, 1)),
        ("battleship 1 6", "submarine 2", Fraction(1, 2), (6, 3), (2, 3)),
        ("destroyer 1 1", "cruiser 2 7", Fraction(1, 2), (2, 1), (1, 2)),
        ("destroyer 1 2", "bomber 2", Fraction(1, 5), (1, 1), (1, 2)),
        ("bomber 1", "transport 2", Fraction(2, 3), (1, 2), (3, 1)),
        ("fighter 1", "destroyer 2", Fraction(1, 2), (1, 1), (3, 1)),
    ],
)
def test_odds_give_the_exact_damage_with_ratings_fixed_at_the_start(attacker, defender, hit, one, other):
    odds = field("~~", f"r {attacker}", f"b {defender}").odds(["r"], at(2))
    expected = round_by_round(hit, one, other)
    winning = sum(chance for (_, dealt), chance in expected.items() if dealt == other[0])
    assert odds.losses == expected
    assert odds.outcomes == {"attacker wins": winning, "defender wins": 1 - winning}


def test_played_fights_follow_the_odds():
    game, fights, seen = field("~~", "r cruiser 1 4", "b destroyer 2"), 1500, Counter()
    for seed in range(fights):
        twin = game.copy(seed=seed)
        twin.apply(sim.Attack(["r"], at(2)))
        units = twin.units
        assert len(units) == 1
        seen[units["r"].damage - 4 if "r" in units else 4, units["b"].damage if "b" in units else 3] += 1
    losses = game.odds(["r"], at(2)).losses
    assert seen.keys() == losses.keys()
    chi_square = sum((seen[damage] - fights * p) ** 2 / (fights * p) for damage, p in losses.items())
    assert chi_square < 20.5  # one in a thousand, with five degrees of freedom


@pytest.mark.parametrize(
    ("defender", "square", "attackers"),
    [
        ("infantry", "clear", [*LAND, *AIR, "cruiser", "battleship"]),
        ("fighter", "clear", LAND + AIR + SEA),
        ("fighter", "water", AIR + SEA),
        ("submarine", "water", AIR + SEA),
        (None, "city", [*LAND, "bomber"]),
        ("destroyer", "city", [*LAND, "bomber"]),
        (None, "clear", []),
    ],
)
def test_who_may_attack_what(defender, square, attackers):
    for type in LAND + AIR + SEA:
        game, attack = duel(type, defender, square), sim.Attack(["r"], at(2))
        assert (attack in game.legal_actions()) == (type in attackers)
        if type not in attackers:
            with pytest.raises(sim.IllegalAction):
                game.odds(["r"], at(2))
            with pytest.raises(sim.IllegalAction):
                game.apply(attack)


def test_one_unit_attacks_one_neighbour():
    game = field("....", "r1 infantry 1", "b infantry 2", "r2 infantry 3", "r3 fighter 4")
    for attackers, cause in ((["r1", "r2"], "one unit attacks at a time"), (["r3"], "not adjacent")):
        with pytest.raises(sim.IllegalAction, match=cause):
            game.apply(sim.Attack(attackers, at(2)))


def test_an_attack_costs_one_and_the_winner_goes_on():
    game = field("....", "r armor 1", "b1 infantry 2", "b2 infantry 3", "b3 infantry 4")
    for column in (2, 3):
        game, _ = fought(game, "r", at(column))
        assert (game.units["r"].at, game.units["r"].move_left) == (at(column), 3 - column)
    with pytest.raises(sim.IllegalAction, match="too few MP"):
        game.apply(sim.Attack(["r"], at(4)))
    assert game.odds(["r"], at(4)).defense == 2


@pytest.mark.parametrize(
    ("attacker", "defender", "square", "column", "left"),
    [
        ("armor", "infantry", "forest", 2, 0),
        ("armor", "infantry", "mountain", 1, 1),
        ("armor", None, "city", 2, 1),
        ("cruiser", "infantry", "clear", 1, 1),
        ("destroyer", "fighter", "clear", 1, 2),
        ("destroyer", "fighter", "water", 2, 2),
        ("fighter", "transport", "water", 2, 5),
        ("bomber", None, "city", 1, 3),
    ],
)
def test_the_winner_moves_in_if_it_may_enter(attacker, defender, square, column, left):
    unit = fought(duel(attacker, defender, square), "r", at(2))[0].units["r"]
    assert (unit.at, unit.move_left) == (at(column), left)


def test_a_defender_that_wins_stays_put_and_its_damage_lasts():
    game, events = fought(field("~~", "r cruiser 1", "b battleship 2"), "r", at(2), "defender wins")
    unit = next_turn(next_turn(game)).units["b"]
    assert (unit.at, unit.damage) == (at(2), events[0]["damage"][1])
    assert unit.damage > 0


def test_a_city_defends_with_its_own_ratings_and_what_it_held_is_lost():
    game = field(".B~", "r infantry 1", "b1 armor 2", "b2 battleship 2", "b3 fighter 2", "bt transport 3")
    assert game.odds(["r"], at(2)).outcomes["attacker wins"] == Fraction(2, 3)
    assert list(fought(game, "r", at(2))[0].units) == ["r", "bt"]


def test_a_loaded_ship_in_port_is_lost_with_the_city():
    game = moving(field(".B~", "r infantry 1", "b1 infantry 3", "bt transport 3"), "blue")
    game.apply(sim.Move("bt", at(2)))
    game, _ = fought(moving(game), "r", at(2))
    assert (list(game.units), game.losses["blue"]) == (["r"], 3)


def test_a_bombers_win_destroys_only_the_production_in_hand():
    game = next_turn(next_turn(field(".B", "r bomber 1", "b armor 2", building={at(2): "armor"})))
    assert game.building == {at(2): ("armor", 2)}
    game, _ = fought(game, "r", at(2))
    assert (game.building, list(game.units)) == ({at(2): ("armor", 0)}, ["r", "b"])
