"""Seeking attrition, and giving ground before it."""

import pytest

import sim
from tests.agents.playing import events, play, play_turn
from tests.positions import box, column, foot, position

ROWS = 8


def invasion(rules="world-at-war", coming=12, enemy="4-3", turns=8, arrives=3, **victory):
    """Red has a thin line before a far stronger blue, with a town in it, and a capital far to the west."""
    units = [foot(f"r{n}", "2-3", at) for n, at in enumerate(column(1, ROWS, 14))]
    units += [foot(f"b{n}", enemy, at) for n, at in enumerate(column(1, ROWS, 16) * 2)]
    units += [
        foot(f"r-late{n}", "4-3", f"01{n % ROWS + 1:02}", arrives=arrives + n // ROWS) for n in range(coming)
    ]
    control = {"red": box(1, 15, 1, ROWS), "blue": box(16, 18, 1, ROWS)}
    victory = {"objectives": {"0304": 9, "1404": 2}, "losses": "1/10"} | victory
    return position(rules, (18, ROWS), units, control=control, victory=victory, turns=turns)


def in_reach(game):
    """Red's units that blue could close with, after red's turn."""
    play_turn(game)
    return [each.at for each in game.units.values() if each.side == "red" and int(each.at[:2]) >= 12]


def test_an_outmatched_side_falls_back_on_its_reinforcements_but_for_a_garrison():
    assert in_reach(invasion()) == ["1404"]


@pytest.mark.parametrize(
    "change",
    [
        {"coming": 1},
        {"enemy": "1-3"},
        {"turns": 4, "arrives": 2},
        {"sudden": {"blue": 2}},
        {"rules": "war-of-the-suns"},
    ],
    ids=[
        "little help is due",
        "it is a match",
        "the end is near",
        "the town decides",
        "there is no attrition",
    ],
)
def test_it_stands_where_giving_ground_would_not_pay(change):
    assert len(in_reach(invasion(**change))) > 1


def test_it_does_not_fall_back_past_its_capital():
    game = invasion(objectives={"1304": 9, "0202": 2, "0207": 2})
    assert len(in_reach(game)) > ROWS / 2


def test_a_side_that_is_only_a_match_closes_up_for_attrition():
    units = [foot(f"r{n}", "3-3", at) for n, at in enumerate(column(1, ROWS, 3) * 2)]
    units += [foot(f"b{n}", "3-3", at) for n, at in enumerate(column(1, ROWS, 6) * 2)]
    game = position(
        "world-at-war", (8, ROWS), units, hexes={"mountain": column(1, ROWS, 6)},
        control={"red": box(1, 5, 1, ROWS)}, turns=4, victory={"losses": 1},
    )  # fmt: skip
    play_turn(game)
    (roll,) = events(game, "attrition")
    assert roll["factors"] > 40, "the best column that 48 can reach"


def test_the_soviets_end_barbarossa_with_an_army_and_mostly_with_moscow():
    games = [play(sim.load("barbarossa-1941", seed)).game for seed in range(8)]
    armies = [[each for each in game.units.values() if each.side == "soviet"] for game in games]
    assert sum(map(len, armies)) >= 14 * len(games)
    moscow = games[0].board.index("Moscow")
    assert sum(game.control[moscow] == game.sides.index("soviet") for game in games) > len(games) / 2
