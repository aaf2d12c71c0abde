"""The battles of the last turn, under any terms of victory."""

import pytest

from tests.agents.playing import events, invented, played
from tests.positions import box, foot, position, unit

ARMOR_LOST = {"count": {"units": {"unit": "armor"}, "enemy": True, "that_are": "eliminated"}}
TOWN_HELD = {"count": {"hexes": {"controlled": True}, "at": ["0503"]}}


def long_shot(strength, victory, armor="2-0", others=(), **more):
    """Red's one attack wins on a 6, and otherwise loses the attacker. Red moves last, with a large army."""
    rules = invented(**more)
    rules["table"]["rows"] = {"1-5": ["AE"] * 5, "6": ["DE"] * 5}
    units = [foot("r1", f"{strength}-0", "0403"), unit("b1", "armor", armor, "0503", defense=2), *others]
    units += [foot(f"r-rear{n}", "9-0", at) for n, at in enumerate(box(1, 3, 1, 5))]
    return position(rules, (9, 5), units, sides=["blue", "red"], victory=victory, turns=1)


def term(when, points, **more):
    return {"row": "Term", "side": "red", "points": points, "when": when, **more}


@pytest.mark.parametrize("when", [ARMOR_LOST, TOWN_HELD])
@pytest.mark.parametrize("every_turn", [False, True])
@pytest.mark.parametrize(("points", "attacks"), [(1, 0), (4, 1)])
def test_it_takes_a_long_shot_only_if_a_term_would_then_win(when, every_turn, points, attacks):
    victory = {"terms": [term(when, points, every_turn=every_turn)], "bonus": {"blue": 4}, "losses": 1}
    assert len(events(played(long_shot(9, victory), "greedy"), "battle")) == attacks


@pytest.mark.parametrize(("when", "armor"), [(ARMOR_LOST, "2-0"), (ARMOR_LOST, "0-0"), (TOWN_HELD, "2-0")])
def test_it_takes_a_long_shot_at_an_outright_win(when, armor):
    victory = {"wins": [{"row": "Win", "side": "red", "when": when}], "objectives": {"0905": 1}, "losses": 50}
    assert len(events(played(long_shot(9, victory, armor), "greedy"), "battle")) == 1


def test_a_side_that_is_winning_by_a_term_does_not_stake_the_unit_that_earns_it():
    there = {"count": {"units": {"unit": "infantry"}, "at": ["0403"]}}
    victory = {"terms": [term(there, 91)], "objectives": {"0503": 90}}
    game = played(long_shot(1, victory), "greedy")
    assert (events(game, "battle"), game.winner) == ([], "red")


def test_it_does_not_gamble_when_the_rest_of_the_turn_will_win_the_game():
    doomed, doom = unit("b2", "hq", "5-0", "0905"), [{"units": {"unit": "hq"}, "eliminated": True}]
    game = played(long_shot(9, {"losses": 1, "bonus": {"blue": 1}}, others=[doomed], turn_end=doom), "greedy")
    assert (events(game, "battle"), game.winner) == ([], "red")
