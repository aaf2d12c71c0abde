"""Hexes that it costs points to take."""

import pytest

from tests.agents.playing import after, invented, played, wins
from tests.positions import box, column, foot, lake, position

both = pytest.mark.parametrize("agent", ["greedy", "search,budget=100"])
TOWNS = {"hexes": {"hex": "town", "controlled": True}}
BLOCK = box(5, 6, 2, 4)


def fine(points=-5, side="red", **more):
    return {"terms": [{"row": "Towns", "side": side, "points": points, "for_each": TOWNS, **more}]}


def march(victory, towns=BLOCK, turns=6, worth=1, units=None, rules=None, size=(12, 5), lakes=(), **parts):
    units = units or [foot("r1", "4-4", "0203"), foot("b1", "1-0", "1201")]
    victory = {"objectives": {"1003": worth}, "ties": "blue"} | victory
    return position(
        rules or invented(),
        size,
        units,
        hexes={"town": towns, "lake": list(lakes)},
        turns=turns,
        victory=victory,
        **parts,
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


def test_it_does_not_put_off_a_fine_that_it_must_pay():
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


@pytest.mark.parametrize(
    ("terms", "worth", "score"),
    [(fine(-3, ["red", "blue"]), 5, 2), (fine(-3, "blue"), 5, 5), (fine(-1, every_turn=True), 10, 5)],
)
def test_it_takes_a_fined_objective_that_adds_to_its_lead(terms, worth, score):
    game = march(terms, ["1003"], worth=worth, control={"blue": ["1003"]})
    assert played(game, "greedy").score["red"] == score


def test_it_spends_what_a_bound_allows():
    arrived = {"count": {"hexes": {"controlled": True}, "at": ["1003"]}}
    win = {"row": "Few", "side": "red", "when": {"all": [{"count": {**TOWNS, "at_most": 2}}, arrived]}}
    wins(march({"wins": [win], "otherwise": "draw"}, column(1, 5, 6)), "greedy")


def test_a_fine_that_is_due_only_once_is_not_feared_again():
    once = {"terms": [{"row": "Any town", "side": "red", "points": -10, "when": {"count": TOWNS}}]}
    assert played(march(once, [*column(1, 5, 6), "0203"], worth=5), "greedy").score["red"] == -5


def test_a_way_round_that_the_enemy_bars_is_none():
    units, victory = [foot("r1", "4-4", "0201"), foot("b1", "30-0", "0609")], {"objectives": {"1001": 10}}
    lakes = lake(6, 9, "0601", "0609")["lake"]
    game = march(fine(-1) | victory, ["0601"], 10, units=units, size=(12, 9), lakes=lakes)
    assert played(game, "greedy").score["red"] == 9


def test_nor_is_one_that_only_a_scout_has_time_for():
    units = [foot("r1", "20-3", "0201"), foot("r2", "1-8", "0202"), foot("b1", "3-0", "1001")]
    wins(
        march(fine(-1) | {"objectives": {"1001": 10}}, column(1, 8, 6), 4, units=units, size=(12, 9)),
        "greedy",
    )


def test_all_the_fines_on_a_way_are_set_against_all_that_lies_beyond():
    several = fine(-3) | {"objectives": {"1002": 2, "1003": 2, "1004": 2}}
    assert played(march(several, column(1, 5, 6)), "greedy").score["red"] == 3
    assert played(march(fine(-2), box(4, 7, 1, 5), 8, worth=5), "greedy").score["red"] == 0


def test_an_army_crosses_a_belt_at_one_place():
    units = [*(foot(f"r{row}", "4-4", f"020{row}") for row in range(1, 6)), foot("b1", "3-0", "1003")]
    assert played(march(fine(-3), column(1, 5, 6), 8, 10, units), "greedy").score["red"] == 7


def test_it_crosses_a_belt_once_for_two_objectives():
    units = [foot("r1", "4-4", "0202"), foot("r2", "4-4", "0204"), foot("b1", "1-0", "1201")]
    game = march(fine(-1) | {"objectives": {"1001": 4, "1005": 4}}, column(1, 5, 6), units=units)
    assert played(game, "greedy").score["red"] == 7


def test_it_pays_to_get_at_an_enemy_whose_losses_would_win():
    units = [foot("r1", "20-4", "0203"), foot("b1", "4-0", "1003")]
    wins(march(fine(-1) | {"objectives": {}, "losses": 1}, column(1, 5, 6), units=units), "greedy")


@both
def test_no_fine_is_too_much_for_an_outright_win(agent):
    arrived = {"count": {"hexes": {"controlled": True}, "at": ["1003"]}}
    win = {"objectives": {}, "wins": [{"row": "There", "side": "red", "when": arrived}]}
    wins(march(fine(-25) | win, column(1, 5, 6)), agent)


def test_an_objective_that_a_crossing_does_not_open_does_not_pay_for_it():
    victory, moat = fine() | {"objectives": {"1003": 2, "1205": 10}}, ["1204", "1105", "1104"]
    assert played(march(victory, column(1, 5, 6), lakes=moat), "greedy").score["red"] == 0


def test_nor_do_the_several_hexes_of_one_exit():
    off = {"row": "Off", "side": "red", "points": 2, "for_each": {"units": {}, "that_are": "exited"}}
    rules = invented(regions=["far"], exit=[{"row": "East", "when": {"region": "far"}}])
    victory, far = {"objectives": {}, "terms": [*fine()["terms"], off]}, {"far": column(1, 5, 12)}
    assert played(march(victory, column(1, 5, 6), rules=rules, regions=far), "greedy").score["red"] == 0
