"""Hexes that it costs points to take."""

import pytest

from tests.agents.playing import after, invented, played, wins
from tests.positions import box, column, foot, position

both = pytest.mark.parametrize("agent", ["greedy", "search,budget=100"])
TOWNS = {"hexes": {"hex": "town", "controlled": True}}
BLOCK = box(5, 6, 2, 4)


def fine(points=-5, side="red", **more):
    return {"terms": [{"row": "Towns", "side": side, "points": points, "for_each": TOWNS, **more}]}


def march(victory, towns=BLOCK, turns=6, worth=1, units=None, rules=None, **parts):
    units = units or [foot("r1", "4-4", "0203"), foot("b1", "1-0", "1201")]
    victory = {"objectives": {"1003": worth}, "ties": "blue"} | victory
    return position(
        rules or invented(), (12, 5), units, hexes={"town": towns}, turns=turns, victory=victory, **parts
    )


@both
@pytest.mark.parametrize("turns", [3, 12])
@pytest.mark.parametrize("terms", [fine(), fine(-1, every_turn=True)], ids=["at the end", "every turn"])
def test_it_goes_round_them(agent, turns, terms):
    assert played(march(terms, turns=turns), agent).score["red"] == 1


@both
def test_it_takes_the_free_one_of_two_equal_ways(agent):
    for town in ("0303", "0302", "0403", "0503", "0502"):
        assert played(march(fine(), [town], turns=2), agent).score["red"] == 1


@both
def test_it_leaves_them_to_an_enemy_who_is_fined_for_them(agent):
    game = played(march(fine(-1, "blue"), control={"blue": BLOCK}), agent)
    assert game.score == {"red": 1, "blue": -len(BLOCK)}


@both
def test_it_keeps_out_of_a_country_whose_invasion_loses_the_game(agent):
    untouched = {"count": {**TOWNS, "at_most": 0}}
    arrived = {"count": {"hexes": {"controlled": True}, "at": ["1003"]}}
    win = {"row": "Clean hands", "side": "red", "when": {"all": [untouched, arrived]}}
    wins(march({"wins": [win], "otherwise": "draw"}), agent)


@both
@pytest.mark.parametrize(("worth", "score"), [(10, 9), (0.5, 0)])
def test_with_no_way_round_it_pays_only_if_the_objective_is_worth_it(agent, worth, score):
    assert played(march(fine(-1), column(1, 5, 6), worth=worth), agent).score["red"] == score


@both
def test_it_pays_when_the_way_round_is_too_long(agent):
    victory = fine(-1) | {"objectives": {"1001": 10}}
    units = [foot("r1", "4-4", "0201"), foot("b1", "1-0", "1205")]
    assert played(march(victory, column(1, 4, 6), turns=2, units=units), agent).score["red"] == 9
    assert played(march(victory, column(1, 4, 6), turns=4, units=units), agent).score["red"] == 10


def test_it_does_not_put_off_a_toll_that_it_must_pay():
    game = march(fine(-1), column(1, 5, 6), turns=12, worth=10)
    assert after(3, game, "greedy").score["red"] == 9


@both
def test_it_takes_an_objective_that_pays_more_than_it_costs(agent):
    assert played(march(fine(-2), ["1003"], worth=5), agent).score["red"] == 3
    assert played(march(fine(-7), ["1003"], worth=5), agent).score["red"] == 0


@both
def test_it_does_not_advance_into_one(agent):
    units = [foot("r1", "20-0", "0403"), foot("b1", "1-0", "0503")]
    rules = invented(advances={"by": ["attacker"]})
    game = played(march(fine() | {"losses": 1}, ["0503"], turns=2, units=units, rules=rules), agent)
    assert game.score["red"] == 1
