"""Positions in which a side would lose by waiting, though each step toward winning is dear."""

import pytest

from sim.agents.planner.stakes import Stakes
from sim.agents.planner.weights import Weights
from sim.game.questions import position_of
from tests.agents.playing import after, events, invented, of_kind, play_turn, wins
from tests.positions import box, column, foot, lake, position

both = pytest.mark.parametrize("agent", ["greedy", "search"])
SUNS = "war-of-the-suns"
HALVED = [{"row": "Unsupplied", "when": {"unit": "unsupplied"}, "multiply": 0.5}]
SHORT = {"legs": [{"hexes": 3}]}
SINGLY = [{"row": "Stacking", "set": 1}]
CAUSEWAY = {"lake": [hex for hex in box(4, 6, 1, 5) if hex[2:] != "03"]}


def far_town(red, blue, at="1303", objectives=None, **more):
    """The town at 1303 is nine hexes beyond red's supply."""
    rules = invented(**{"supply": SHORT, "attack": HALVED, "allowance": HALVED} | more)
    units = [*(foot(f"r{n}", red, f"020{n}") for n in (2, 3, 4)), foot("b1", blue, at)]
    home, victory = {"red": {"unlimited": column(1, 5)}}, {"objectives": objectives or {"1303": 3}}
    return position(rules, (14, 5), units, supply=home, turns=12, victory=victory)


def battles(game):
    return [battle["hex"] for battle in events(game, "battle")]


@both
@pytest.mark.parametrize("garrison", ["1303", "1101"])
def test_an_army_leaves_its_supply_for_an_objective_that_no_line_could_reach(agent, garrison):
    wins(far_town("4-4", "2-4", garrison), agent)


def test_it_stays_in_supply_where_leaving_would_kill_it():
    game = after(8, far_town("4-4", "2-4", supply=SHORT | {"isolation": {}}), "greedy")
    assert {"r2", "r3", "r4"} <= set(game.units)


def test_a_side_that_is_winning_stays_in_supply():
    game = after(4, far_town("4-4", "8-4", "1101", {"1303": 1, "0203": 4}), "greedy")
    assert [event for event in events(game, "supply") if event["unit"] != "b1"] == []


@pytest.mark.parametrize(
    "rules",
    [
        {"allowance": [{"row": "Unsupplied", "when": {"unit": "unsupplied"}, "add": -4}]},
        {"ban": [{"row": "Unsupplied", "when": {"unit": "unsupplied"}, "bars": "move"}]},
    ],
)
def test_it_does_not_set_out_where_that_would_strand_it(rules):
    game = after(1, far_town("4-4", "2-4", "1101", **rules), "greedy")
    assert all(game.units[id].at < "05" for id in ("r2", "r3", "r4"))


def test_it_does_not_set_out_against_a_garrison_that_it_could_beat_only_in_supply():
    game = after(8, far_town("3-4", "3-4"), "greedy")
    assert [event for event in events(game, "supply") if event["unit"] != "b1"] == []


@both
def test_a_losing_side_goes_to_storm_an_objective_at_poor_odds_rather_than_guard_its_own(agent):
    units = [foot("r1", "4-4", "0202"), foot("r2", "4-4", "0204"), foot("b1", "4-3", "1503")]
    parts = {"hexes": {"big-city": ["1503"]}, "control": {"red": ["0103"]}}
    game = position(SUNS, (16, 5), units, victory={"objectives": {"1503": 5, "0103": 1}}, turns=10, **parts)
    assert "1503" in battles(after(7, game, agent))


def test_a_garrison_on_the_edge_of_the_map_is_not_taken_for_one_in_a_pass():
    units = [*(foot(f"r{n}", "4-4", f"010{n}") for n in (1, 2, 3, 4)), foot("b1", "2-3", "1405")]
    parts = {"victory": {"objectives": {"1405": 2, "0101": 3}}, "control": {"red": ["0101"]}}
    game = position(invented(stacking=SINGLY), (14, 5), units, turns=8, **parts)
    assert battles(after(6, game, "greedy"))


@both
def test_it_attacks_the_stack_that_bars_the_only_way_to_an_objective(agent):
    units = [foot("r1", "4-4", "0202"), foot("r2", "4-4", "0204"), foot("b1", "5-3", "0503")]
    game = position(SUNS, (9, 5), units, hexes=CAUSEWAY, victory={"objectives": {"0803": 5}}, turns=8)
    assert battles(after(2, game, agent))


def test_it_leaves_that_stack_alone_if_there_is_a_way_round():
    units = [foot("r1", "4-4", "0202"), foot("r2", "4-4", "0204"), foot("b1", "5-3", "0502")]
    victory = {"objectives": {"0802": 5}}
    game = position(SUNS, (9, 7), units, hexes=lake(5, 7, "0502", "0507"), victory=victory, turns=8)
    wins(game, "greedy")
    assert battles(game) == []


def attackers_on_the_causeway(rules, units):
    """Its only hex beside the objective is 0403."""
    units, victory = [*units, foot("b1", "2-0", "0503")], {"objectives": {"0503": 5}}
    game = position(rules, (7, 5), units, hexes=CAUSEWAY, victory=victory, turns=4)
    return [set(attack.units) for attack in of_kind("attack", play_turn(game))]


def test_weak_units_step_back_from_an_objective_so_that_strong_ones_can_attack_it():
    weak = [foot("r1", "1-3", "0403"), foot("r2", "1-3", "0403")]
    strong = [foot("r3", "5-3", "0302"), foot("r4", "5-3", "0303")]
    assert attackers_on_the_causeway(invented(), weak + strong) == [{"r3", "r4"}]


@pytest.mark.parametrize("behind", ["0302", "0303", "0304"])
def test_two_units_that_cannot_trade_hexes_still_make_way(behind):
    units = [foot("r1", "1-3", "0403"), foot("r2", "10-3", behind)]
    assert attackers_on_the_causeway(invented(stacking=SINGLY), units) == [{"r2"}]


def invasion(guard):
    """Only the beach at 0806 has a port, and the objective is far inland."""
    units = [foot("r1", "5-3", "0404"), foot("r2", "5-3", "0404"), foot("r3", "4-3", "0304")]
    hexes = {"ocean": box(5, 7, 1, 7), "port": ["0404", "0806"], "beach": ["0801", "0806"]}
    return position(
        "world-at-war", (14, 7), [*units, foot("b1", "1-3", guard)], hexes=hexes, turns=14,
        control={"red": box(1, 4, 1, 7), "blue": box(8, 14, 1, 7)}, victory={"objectives": {"1402": 3}},
        side={"red": {"destroyers": 5, "sea_supply": True}}, supply={"red": {"unlimited": column(1, 7)}},
    )  # fmt: skip


@both
def test_an_invasion_lands_at_a_port_for_its_supply_and_then_marches_inland(agent):
    assert after(6, invasion(guard="1207"), agent).score["red"] == 3


def test_it_storms_that_port_if_the_enemy_holds_it():
    assert battles(after(1, invasion(guard="0806"), "greedy")) == ["0806"]


def only_if(**count):
    return {"wins": [{"row": "Red's aim", "side": "red", "when": {"count": count}}], "otherwise": "draw"}


@both
@pytest.mark.parametrize("victory", [{"losses": 1}, only_if(units={}, enemy=True, at_most=0)])
def test_a_side_that_can_win_only_by_the_enemys_losses_does_not_sit_on_its_sources(agent, victory):
    units = [*(foot(f"r{n}", "4-4", f"020{n}") for n in (2, 3, 4)), foot("b1", "2-4", "1103")]
    home = {"red": {"unlimited": column(1, 5)}}
    game = position(invented(supply={}), (12, 5), units, supply=home, victory=victory, turns=10)
    assert battles(after(5, game, agent))


def test_a_side_that_scores_every_turn_does_not_go_hunting_while_it_catches_up():
    held = {"hexes": {"hex": "town", "controlled": True}}
    term = {"row": "Town", "side": "red", "points": 1, "every_turn": True, "for_each": held}
    units = [foot("r1", "4-4", "0203"), foot("b1", "3-0", "0703")]
    victory = {"terms": [term], "bonus": {"blue": 5}, "losses": 0.1}
    parts = {"hexes": {"town": ["0203"]}, "control": {"red": ["0203"]}}
    assert battles(after(4, position(SUNS, (8, 5), units, victory=victory, turns=8, **parts), "greedy")) == []


def test_it_attacks_a_stack_in_the_way_when_a_condition_decides_the_game_and_not_points():
    units = [foot("r1", "4-4", "0202"), foot("r2", "4-4", "0204"), foot("b1", "5-3", "0503")]
    victory = only_if(hexes={"hex": "town", "controlled": True})
    game = position(SUNS, (9, 5), units, hexes=CAUSEWAY | {"town": ["0803"]}, victory=victory, turns=8)
    assert battles(after(2, game, "greedy"))


@both
def test_a_side_that_is_behind_risks_poor_odds_when_it_has_no_better_battle(agent):
    units = [foot("r1", "4-4", "0202"), foot("r2", "4-4", "0204"), foot("b1", "5-3", "0503")]
    parts = {
        "control": {"red": ["0101"], "blue": ["0803"]},
        "victory": {"objectives": {"0803": 5, "0101": 2}},
    }
    game = position(SUNS, (9, 5), units, hexes=CAUSEWAY, turns=8, **parts)
    assert battles(after(1, game, agent)) == ["0503"]


HOLD = {"count": {"hexes": {"hex": "big-city", "controlled": True}}}
LATE = HOLD | {"turn": {"at_least": 8}}
ROUT = {"row": "Rout", "when": {"count": {"units": {}, "enemy": True, "at_most": 0}}}
WON_BY_WAITING = [
    {
        "objectives": {"0203": 5},
        "bonus": {"blue": 4},
        "losses": 0.1,
        "ties": "red",
        "levels": {"marginal": 3},
    },
    {"otherwise": "draw", "wins": [{"row": "Held", "side": "red", "when": LATE}, ROUT | {"side": "blue"}]},
    {
        "losses": 0.1,
        "bonus": {"blue": 3},
        "terms": [{"row": "Held", "side": "red", "points": 5, "when": LATE}],
    },
]


@pytest.mark.parametrize(
    "victory, enemy, hunts",
    [*((each, 3, False) for each in WON_BY_WAITING), ({"losses": 1}, 3, True), ({"losses": 1}, 9, False)],
)
def test_a_side_hunts_only_if_waiting_would_not_win_and_it_has_the_strength(victory, enemy, hunts):
    units = [foot("r1", "4-4", "0203"), foot("r2", "4-4", "0203"), foot("b1", f"{enemy}-4", "1203")]
    parts = {"hexes": {"big-city": ["0203"]}, "control": {"red": ["0203"]}}
    game = position(SUNS, (13, 5), units, victory=victory, turns=10, **parts)
    assert Stakes(position_of(game), 0, Weights()).must_attack == hunts
