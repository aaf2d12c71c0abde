"""A small force fights when it must, however it is to win, and otherwise keeps its units for the march."""

import pytest

from sim.agents.planner.stakes import Stakes
from sim.agents.planner.weights import Weights
from sim.game.questions import position_of
from tests.agents.playing import after, events, played, wins
from tests.agents.test_deadlines import for_red, plain
from tests.positions import box, foot, position

EXIT = {"regions": ["far"], "exit": [{"row": "Off", "when": {"region": "far"}}]}


def by_count(**count):
    return {"wins": [{"row": "Won", "side": "red", "when": {"count": count}}], "ties": "blue"}


def run(units, victory, size=(12, 6), turns=6, rules=None, **parts):
    far = {"far": box(size[0] - 1, size[0], 1, size[1])}
    return position(rules or plain(**EXIT), size, units, turns=turns, victory=victory, regions=far, **parts)


@pytest.mark.parametrize("where", [{"that_are": "exited"}, {"at": ["far"]}], ids=["exit", "region"])
def test_the_only_unit_that_could_get_there_fights_nobody_on_the_way(where):
    units = [foot("r1", "6-6", "0201"), foot("b1", "2-0", "0602"), foot("b2", "2-0", "0806")]
    game = run(units, by_count(units={}, **where))
    wins(game, "greedy")
    assert not events(game, "battle")


def test_nor_once_it_is_there():
    game = run([foot("r1", "6-6", "1102"), foot("b1", "2-3", "1202")], by_count(units={}, at=["far"]))
    assert not events(played(game, "greedy"), "battle")


def test_a_unit_leaves_at_once_if_that_completes_the_count():
    units = [foot("r1", "8-6", "1002"), foot("b1", "1-0", "0106")]
    game = run(units, by_count(units={}, that_are="exited"), turns=10)
    assert events(after(1, game, "greedy"), "exited")


def test_it_does_not_end_a_march_in_a_zone_that_would_lock_it():
    rules = plain(zones={"movement": {"stop": True, "lock": True}})
    rules["table"] |= {"below": "AE"}
    units = [foot("r1", "1-4", "0202"), foot("b1", "20-0", "0602")]
    wins(run(units, for_red({"1001": 5}), turns=8, rules=rules), "greedy")


def test_it_is_the_bolder_the_fewer_turns_are_left_to_force_a_way():
    def caution(turns, blocker="0502"):
        units = [foot("r1", "4-4", "0402"), foot("b1", "4-0", blocker)]
        game = run(units, for_red({"0802": 5}), (8, 3), turns)
        return Stakes(position_of(game), 0, Weights()).caution

    assert caution(2) < caution(5) < caution(12) == Weights().caution
    assert caution(2, "0101") >= Weights().caution


def test_it_attacks_at_poor_odds_before_it_is_too_late_to_walk_on():
    units = [foot("r1", "3-4", "0302"), *(foot(f"b{row}", "6-0", f"050{row}") for row in (1, 3))]
    rules = plain(zones={"movement": {"stop": True, "zone_to_zone": False}})
    assert events(after(4, run(units, for_red({"0902": 5}), (9, 3), 5, rules), "greedy"), "battle")


@pytest.mark.parametrize(
    ("victory", "turns"),
    [
        (by_count(hexes={"controlled": True}, at=["0503", "1003"], at_least=2), 3),
        ({"objectives": {"0503": 2, "1003": 4}, "sudden": {"red": 6}, "bonus": {"blue": 50}}, 6),
    ],
    ids=["a count", "sudden"],
)
def test_a_lone_unit_goes_on_to_the_second_of_two_hexes_that_it_needs(victory, turns):
    units = [foot("r1", "6-4", "0503"), foot("b1", "6-4", "0701")]
    wins(run(units, victory, turns=turns, control={"red": ["0503"], "blue": ["1003"]}), "greedy")


def test_it_is_not_drawn_back_to_a_post_that_it_has_given_up():
    units, lakes = [foot("r1", "4-4", "0202"), foot("b1", "6-4", "0804")], ["0502", "0302", "0801"]
    rules = plain(
        zones={"movement": {"stop": True, "zone_to_zone": False}}, hexes={"lake": {}},
        ban=[{"row": "Lake", "when": {"hex": "lake"}, "bars": ["move", "zone"]}],
    )  # fmt: skip
    rules["hexes"] |= plain()["hexes"]
    rules["table"] |= {"below": "AE"}
    victory, control = for_red({"0503": 4, "0804": 5, "1101": 2}), {"blue": ["0503", "1101", "0804"]}
    wins(run(units, victory, (11, 4), 11, rules, hexes={"lake": lakes}, control=control), "greedy")


def test_it_does_not_leave_while_there_is_more_to_gain():
    off = {"row": "Off", "side": "red", "points": 1, "when": {"count": {"units": {}, "that_are": "exited"}}}
    victory = {"objectives": {"0906": 10}, "terms": [off], "bonus": {"blue": 6}}
    wins(run([foot("r1", "6-6", "1002"), foot("b1", "1-0", "0101")], victory, turns=10), "greedy")


def test_it_closes_with_a_locking_screen_that_has_no_gap():
    units = [foot("r1", "9-4", "0303"), foot("b1", "1-0", "0602"), foot("b2", "1-0", "0605")]
    rules = plain(zones={"movement": {"stop": True, "lock": True}})
    assert events(after(1, run(units, for_red({"1103": 5}), rules=rules), "greedy"), "battle")


def test_a_term_of_no_points_is_passed_over():
    theirs = {"units": {}, "enemy": True, "at": ["far"]}
    victory = {"terms": [{"row": "Nothing", "side": "red", "points": 0, "for_each": theirs}]}
    assert played(run([foot("r1", "4-4", "0202")], victory), "greedy").winner is None


@pytest.mark.parametrize("more", [{"losses": 1}, {"objectives": {"0606": 1}}])
def test_runners_are_no_more_careful_where_other_things_score_too(more):
    off = {"row": "Off", "side": "red", "points": 5, "for_each": {"units": {}, "that_are": "exited"}}
    units = [foot("r1", "6-6", "0201"), foot("b1", "2-0", "0606")]
    alone, with_more = (run(units, {"terms": [off]} | each) for each in ({}, more))
    assert (
        Stakes(position_of(with_more), 0, Weights()).care == 1 < Stakes(position_of(alone), 0, Weights()).care
    )
