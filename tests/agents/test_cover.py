"""Cover is found, whichever kind of rule gives it."""

import pytest

from sim.agents.planner.leanings import pip_sign
from sim.game.questions import position_of
from tests.agents.playing import after, events, invented, played
from tests.positions import foot, position

IN_WOODS = {"row": "Woods", "when": {"hex": "woods"}}
COLUMNS = ["1:2", "1:1", "2:1", "3:1", "5:1"]


def table(*, low_is_good=False, ease=0):
    """Each column, and each pip, is a sixth likelier to kill."""
    rows = {
        str(7 - roll if low_is_good else roll): ["DE" if roll + n + ease > 5 else "NE" for n in range(5)]
        for roll in range(1, 7)
    }
    return {"columns": COLUMNS, "rows": rows, "results": {"NE": {}, "DE": {"defender": {"eliminated": True}}}}


COVERS = {
    "a multiplier": {"table": table(), "defense": [IN_WOODS | {"multiply": 3}]},
    "pips off the die": {"table": table(), "die": [IN_WOODS | {"add": -3}]},
    "pips on a die whose low rolls kill": {"table": table(low_is_good=True), "die": [IN_WOODS | {"add": 3}]},
    "added strength": {"table": table(), "defense_bonus": [IN_WOODS | {"add": 6}]},
    "a table of its own": {
        "table": table(),
        "tables": {"woods": table(ease=-3) | {"when": {"hex": "woods"}}},
    },
}


@pytest.mark.parametrize("woods", ["0202", "0204"])
@pytest.mark.parametrize("cover", COVERS)
def test_a_unit_that_can_keep_one_of_two_objectives_keeps_the_one_in_cover(cover, woods):
    units = [foot("r1", "3-1", "0203"), *(foot(f"b{n}", "4-6", f"06{n:02}") for n in (2, 3, 4))]
    game = position(
        invented(**COVERS[cover]), (6, 5), units, hexes={"woods": [woods]}, turns=1,
        control={"red": ["0202", "0204"]}, victory={"objectives": {"0202": 9, "0204": 9}},
    )  # fmt: skip
    assert after(1, game, "greedy").units["r1"].at == woods


def attacks_the_woods(rules, defense):
    """With all three units, at a safe 3:1, instead of making for the trifle behind them."""
    units = [*(foot(f"r{n}", "6-2", f"070{n + 1}") for n in (1, 2, 3)), foot("b1", f"{defense}-0", "1303")]
    victory = {"objectives": {"1303": 9, "0102": 1}}
    game = position(
        rules, (14, 6), units, hexes={"woods": ["1303"]}, control={"blue": ["1303"]}, victory=victory
    )
    return bool(events(played(game, "greedy"), "battle"))


def test_added_strength_is_counted_once():
    assert attacks_the_woods(invented(defense_bonus=[IN_WOODS | {"add": 4}]), 2)


@pytest.mark.parametrize(
    "when", [{"attacking_units": {"at_most": 1}}, {"not": {"turn": {"at_most": 6}}}], ids=str
)
def test_a_harsh_table_for_other_battles_is_no_cover(when):
    harsh = {"columns": COLUMNS, "rows": {"1-6": ["AE"] * 5}, "when": when}
    assert attacks_the_woods(invented(tables={"harsh": harsh}), 6)


@pytest.mark.parametrize(
    "effect", [{"status": "shaken"}, {"eliminated": True, "units": {"unit": "infantry"}}], ids=str
)
def test_the_way_that_a_die_runs_is_seen_from_any_harm(effect):
    rules = invented(statuses={"shaken": {}}, table=table(low_is_good=True), die=[IN_WOODS | {"add": 2}])
    rules["table"]["results"]["DE"] = {"defender": effect}
    assert pip_sign(position_of(position(rules, (3, 3), [foot("r1", "1-1", "0101")]))) == -1
