"""Headquarters and trucks that pass supply on, and units at the end of their line."""

import pytest

from sim.agents.planner.armies import Armies
from sim.game.questions import position_of
from tests.agents.playing import after, events, invented, play_turn, played
from tests.positions import box, foot, position, unit

both = pytest.mark.parametrize("agent", ["greedy", "search"])
FROM_HOME = {"row": "From home", "start": {"hex": "town"}, "hexes": 3}
FROM_HQ = {"row": "From a headquarters", "start_at": "hq", "hexes": 3}
CHAIN = {"repeat": True, "legs": [FROM_HOME, FROM_HQ], "isolation": {}}
ONE_LINK = {"legs": [{"row": "To a headquarters", "end_at": "hq", "hexes": 9}, FROM_HQ], "isolation": {}}
FAR_OFF = foot("b1", "3-2", "1601")


def hq(id, at):
    return unit(id, "hq", "0-3", at)


def expedition(supply, units, objectives, turns=7, lake=()):
    """Red's only source is 0105."""
    return position(
        invented(supply=supply), (16, 9), units, hexes={"town": ["0105"], "lake": list(lake)}, turns=turns,
        supply={"red": {"unlimited": ["0105"]}}, victory={"objectives": objectives, "losses": 1},
    )  # fmt: skip


def column_of_march():
    return [foot("r1", "4-3", "0105"), hq("r2", "0105"), hq("r3", "0104"), hq("r4", "0106")]


def lost(game):
    return [event["unit"] for event in events(game, "eliminated") if event["unit"].startswith("r")]


def is_won_whole(game):
    return game.winner == "red" and not lost(game)


@both
def test_relays_string_out_to_an_objective_that_needs_them_all(agent):
    game = expedition(CHAIN, [*column_of_march(), foot("b1", "30-0", "1601")], {"1305": 5})
    assert is_won_whole(played(game, agent))
    assert game.supply("r1").level != "none"


def test_the_chain_goes_round_a_lake():
    units = [*column_of_march(), foot("b1", "30-0", "1601")]
    assert is_won_whole(played(expedition(CHAIN, units, {"0805": 5}, lake=box(4, 5, 3, 9)), "greedy"))


def test_the_chain_goes_round_an_enemy_zone():
    units = [*column_of_march(), foot("b1", "30-0", "0605")]
    assert is_won_whole(played(expedition(CHAIN, units, {"1005": 5}), "greedy"))


@both
def test_a_headquarters_follows_the_attack_but_stays_within_reach_of_home(agent):
    units = [
        foot("r1", "6-3", "0205"),
        foot("r2", "6-3", "0204"),
        hq("r3", "0105"),
        foot("b1", "2-0", "1205"),
    ]
    assert is_won_whole(played(expedition(ONE_LINK, units, {"1205": 5}), agent))


def test_a_relay_leaves_an_empty_objective_to_a_unit_that_it_supplies():
    units = [foot("r1", "4-3", "0105"), hq("r2", "0405"), foot("b1", "30-0", "1601")]
    game = after(2, expedition(CHAIN, units, {"0705": 5}), "greedy")
    assert (game.units["r1"].at, game.supply("r1").level != "none") == ("0705", True)


def test_a_headquarters_does_not_stand_alone_where_the_enemy_could_overwhelm_it():
    units = [
        foot("r1", "9-3", "0705"),
        foot("r2", "9-3", "0706"),
        hq("r3", "0505"),
        foot("b1", "4-2", "1205"),
    ]
    game = after(1, expedition(ONE_LINK, units, {"1205": 5}), "greedy")
    is_guarded = game.units["r3"].at in (game.units["r1"].at, game.units["r2"].at)
    assert is_guarded or game.board.distance(game.units["r3"].at, "1205") > 3


def test_relays_that_are_most_of_the_army_fight_like_other_units():
    by_foot = {"repeat": True, "legs": [FROM_HOME, FROM_HQ | {"start_at": "infantry"}]}
    units = [
        foot("r1", "4-3", "0105"),
        foot("r2", "4-3", "0104"),
        hq("r3", "0106"),
        foot("b1", "30-0", "1601"),
    ]
    games = [expedition(supply, units, {"0705": 5}) for supply in (by_foot, CHAIN)]
    assert [Armies(position_of(game), 0).servants for game in games] == [[], [2]]


def facing_a_town():
    """If the headquarters is lost, all three of the others starve."""
    units = [foot("r1", "6-1", "0705"), foot("r2", "6-1", "0705"), foot("r3", "6-1", "0506")]
    units += [unit("r4", "hq", "1-4", "0605"), foot("b1", "6-3", "0904")]
    return position(
        invented(supply=ONE_LINK), (16, 9), units, hexes={"town": ["0105"]}, turns=6,
        supply={"red": {"unlimited": ["0105"]}}, control={"blue": ["0904"]},
        victory={"objectives": {"0904": 10}, "losses": 1},
    )  # fmt: skip


def test_the_only_headquarters_does_not_walk_up_to_the_enemy_alone():
    game = facing_a_town()
    play_turn(game)
    play_turn(game)
    assert "r4" not in lost(game)


def test_a_relay_takes_the_objective_that_only_it_can_reach():
    """Supply has no effect at all here."""
    units = [foot("r1", "4-1", "0105"), hq("r2", "0405"), FAR_OFF]
    game = expedition({"repeat": True, "legs": [FROM_HOME, FROM_HQ]}, units, {"1005": 5}, turns=4)
    assert played(game, "greedy").winner == "red"


def test_a_relay_with_no_source_left_is_an_ordinary_unit():
    units = [foot("r1", "4-1", "0305"), hq("r2", "0305"), foot("b1", "30-0", "0105")]
    game = position(
        invented(supply={"repeat": True, "legs": [FROM_HOME, FROM_HQ]}), (16, 9), units, turns=4,
        hexes={"town": ["0105"]}, supply={"red": {"unlimited": ["0105"]}}, control={"blue": ["0105"]},
        victory={"objectives": {"0905": 5}, "losses": 1},
    )  # fmt: skip
    assert played(game, "greedy").winner == "red"


def test_relays_that_nobody_needs_are_ordinary_units():
    units = [foot("r1", "4-3", "0105"), hq("r2", "0105"), hq("r3", "0104"), FAR_OFF]
    game = expedition(CHAIN | {"needed_by": ["armor"]}, units, {"1005": 5, "0909": 3, "0901": 3}, turns=3)
    assert played(game, "greedy").score["red"] == 11


def stranded(**isolation):
    """Supply reaches column 7. The objective is two turns off, and the unit has one turn to live."""
    supply = {"legs": [FROM_HOME | {"hexes": 6}], "isolation": isolation}
    return expedition(supply, [foot("r1", "4-3", "0905"), foot("b1", "3-3", "1601")], {"1305": 5}, turns=4)


def test_a_unit_that_would_starve_this_turn_walks_back_into_supply():
    assert not lost(after(1, stranded(), "greedy"))


@pytest.mark.parametrize("reprieve", [{}, {"turns": 5}, {"when": {"unit": "infantry"}}])
def test_a_unit_that_isolation_spares_marches_on(reprieve):
    assert is_won_whole(played(stranded(spared=[{"row": "Foragers", **reprieve}]), "greedy"))


@pytest.mark.parametrize("when", [{"unit": "armor"}, {"hex": "town"}])
def test_a_reprieve_for_others_does_not_keep_a_unit_out_of_supply(when):
    assert not lost(after(1, stranded(spared=[{"row": "Foragers", "when": when}]), "greedy"))


def test_a_unit_marches_on_where_a_want_of_supply_is_unlikely_to_kill_it():
    hunger = {"units": {"unit": "unsupplied"}, "roll": "hunger", "each": True}
    rules = invented(
        supply={"legs": [FROM_HOME | {"hexes": 6}]},
        phases=["supply", {"name": "wastage", "at_start": hunger}, "movement", "combat"],
        dice={"hunger": {"rows": {"1": {"eliminated": True}, "2-6": []}}},
    )
    game = position(
        rules, (16, 9), [foot("r1", "4-3", "0905"), foot("b1", "3-0", "1601")], hexes={"town": ["0105"]},
        turns=4, seed=2, supply={"red": {"unlimited": ["0105"]}},
        victory={"objectives": {"1305": 5}, "losses": 1},
    )  # fmt: skip
    assert is_won_whole(played(game, "greedy"))


@pytest.mark.parametrize("enemy", ["3-0", "3-1"])
def test_a_winner_does_not_leave_its_supply_to_look_at_a_slow_enemy(enemy):
    supply = {"legs": [FROM_HOME | {"hexes": 6}], "isolation": {}}
    game = position(
        invented(supply=supply), (16, 9), [foot("r1", "4-3", "0705"), foot("b1", enemy, "1601")],
        hexes={"town": ["0105"]}, turns=4, supply={"red": {"unlimited": ["0105"]}},
        control={"red": ["0705"]}, victory={"objectives": {"0705": 5}, "losses": 1},
    )  # fmt: skip
    assert after(1, game, "greedy").supply("r1").level != "none"


def test_a_side_left_with_only_a_relay_and_a_leader_plays_on():
    unled = {"row": "Unled", "bars": "attack", "unless": {"near": {"hexes": 3, "of": {"unit": "armor"}}}}
    units = [hq("r1", "0105"), unit("r2", "armor", "1-3", "0205"), foot("r3", "30-3", "0105", arrives=3)]
    parts = {"supply": {"red": {"unlimited": ["0105"]}}, "victory": {"objectives": {"0905": 5}}, "turns": 4}
    rules = invented(supply=CHAIN, ban=[unled | {"when": {"unit": "hq"}}])
    game = position(rules, (16, 9), [*units, FAR_OFF], hexes={"town": ["0105"]}, **parts)
    assert sorted(Armies(position_of(game), 0).servants) == [0, 1]
    assert played(game, "greedy").over
