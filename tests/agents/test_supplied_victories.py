"""Victory terms that count only what is in supply or can trace a line, where that does nothing else."""

import pytest

from tests.agents.playing import invented, played, wins
from tests.positions import box, foot, lake, position

both = pytest.mark.parametrize("agent", ["greedy", "search"])
RULES = invented(supply={}, regions=["goal", "edge"])
SUPPLIED_UNITS = {"units": {"in_supply": True}, "at": ["goal"]}
SUPPLIED_TOWNS = {"hexes": {"hex": "town", "controlled": True, "in_supply": True}}
either = pytest.mark.parametrize("counted", [SUPPLIED_UNITS, SUPPLIED_TOWNS])
TO_THE_EDGE = {"traces": {"to": {"region": "edge"}, "bans": "move", "friends_cancel": True}}
TRACED_UNITS = {"units": TO_THE_EDGE, "at": ["goal"]}
TRACED_TOWNS = {"hexes": {"hex": "town", "controlled": True, **TO_THE_EDGE}}
NO_SUPPLY = {"rules": invented(regions=["goal", "edge"]), "supply": {}}
supplied_or_traced = pytest.mark.parametrize(
    "counted, parts",
    [(SUPPLIED_UNITS, {}), (SUPPLIED_TOWNS, {}), (TRACED_UNITS, NO_SUPPLY), (TRACED_TOWNS, NO_SUPPLY)],
)


def isthmus(units, scorer, counted, turns, rules=RULES, **more):
    """The scorer's supply comes from 0103 through the one hex 0603, and its goal is the town at 1003."""
    term = {"row": "Supplied", "side": scorer, "points": 6, "for_each": counted}
    return position(
        rules, (12, 5), units, hexes=lake(6, 5, "0603") | {"town": ["1003"]}, turns=turns,
        regions={"goal": ["1003"], "edge": ["0103"]}, victory={"terms": [term], "losses": 0.1},
        **{"supply": {scorer: {"unlimited": ["0103"]}}, **more},
    )  # fmt: skip


@both
@supplied_or_traced
@pytest.mark.parametrize("turns", [1, 3])
def test_it_cuts_the_line_that_the_enemy_needs_to_score(agent, counted, parts, turns):
    game = isthmus([foot("r1", "2-4", "0901"), foot("b1", "9-0", "1003")], "blue", counted, turns, **parts)
    assert game.score["blue"] == 6
    assert played(game, agent).score["blue"] == 0


@both
@supplied_or_traced
def test_it_clears_its_own_line_on_the_last_turn(agent, counted, parts):
    units = [foot("r1", "1-0", "1003"), foot("r2", "5-4", "0303"), foot("b1", "1-0", "0603")]
    game = isthmus([*units, foot("b2", "2-0", "0201"), foot("r3", "5-4", "0302")], "red", counted, 1, **parts)
    assert played(game, agent).score["red"] >= 6


@either
def test_a_unit_guards_the_neck_to_keep_the_line_open(counted):
    units = [foot("r1", "4-0", "1003"), foot("r2", "4-4", "0303"), foot("b1", "2-4", "0801")]
    rules = RULES | {"zones": {"movement": {"stop": True}}}
    game = isthmus(units, "red", counted, 1, rules=rules, control={"red": box(1, 12, 2, 5)})
    assert played(game, "greedy", "greedy").score["red"] >= 6


def traced_to(region, points):
    line = {"traces": {"to": {"region": region}, "bans": "move"}}
    return {"row": region, "side": "blue", "points": points, "for_each": {"units": line, "at": ["goal"]}}


def two_ways(units, victory, rules=None, **more):
    """Blue's unit at 1003 is near a port, and its only way west is through 0603."""
    regions = {"goal": ["1003"], "port": ["1203"], "west": ["0103"]}
    rules, units = invented(regions=[*regions], **rules or {}), [*units, foot("b1", "9-0", "1003")]
    return position(
        rules, (12, 5), units, hexes=lake(6, 5, "0603"), regions=regions, victory=victory, turns=1, **more
    )


@pytest.mark.parametrize("has_supply", [True, False])
def test_it_does_not_cut_one_line_for_the_points_of_another(has_supply):
    terms = [traced_to("port", 6)] if has_supply else [traced_to("west", 1), traced_to("port", 6)]
    victory = {"terms": terms, "bonus": {"red": 5.5}, "objectives": {"0101": 2}}
    parts = {"rules": {"supply": {}}, "supply": {"blue": {"unlimited": ["0103"]}}} if has_supply else {}
    wins(two_ways([foot("r1", "2-4", "0301")], victory, **parts), "greedy")


def test_a_third_side_does_not_hide_the_line_of_the_one_that_scores():
    units = [foot("r1", "2-4", "0901"), foot("g1", "1-0", "0101", side="green")]
    game = two_ways(units, {"terms": [traced_to("west", 6)]}, sides=["red", "blue", "green"])
    assert played(game, "greedy").score["blue"] == 0
