"""Rows that judge attackers as a group, and picking the defenders."""

import pytest

import sim
from sim.agents.planner.deep.luck import battle_in, endings_at
from sim.game.questions import position_of
from tests.agents.playing import after, events, invented, play_turn, played
from tests.positions import foot, play_until, position, unit

both = pytest.mark.parametrize("agent", ["greedy", "search"])
PICKING = {"part_of_stack": True, "once": "unit"}


def first_battle(when, units, agent="greedy", columns=2):
    """Against a defender of 4 in 0505."""
    rules = invented(shift=[{"row": "Teamwork", "when": when, "add": columns}], zones={})
    game = position(
        rules, (9, 9), [*units, foot("b1", "4-0", "0505")], victory={"objectives": {"0505": 5}, "losses": 1}
    )
    return next(iter(events(after(1, game, agent), "battle")), None)


@both
@pytest.mark.parametrize("strength", [4, 6], ids=["only-so-does-it-pay", "it-would-attack-anyway"])
def test_two_units_go_to_opposite_sides_for_a_concentric_attack(agent, strength):
    units = [foot("r1", f"{strength}-5", "0305"), foot("r2", f"{strength}-5", "0304")]
    assert first_battle({"concentric": True}, units, agent)["column"] == "5:1"


def test_a_stack_splits_up_to_attack_from_three_hexes():
    units = [foot(f"r{n}", "2-4", at) for n, at in enumerate(["0305", "0305", "0304"], 1)]
    assert first_battle({"attacking_hexes": {"at_least": 3}}, units, columns=3)["column"] == "5:1"


def test_a_weak_tank_joins_in_for_combined_arms():
    units = [foot("r1", "4-3", "0305"), unit("r2", "armor", "1-3", "0304")]
    both_arms = {"any_attacker": {"unit": "armor"}, "all": [{"any_attacker": {"unit": "infantry"}}]}
    assert first_battle(both_arms, units, columns=3)["column"] == "5:1"


def test_it_does_not_attack_in_hope_of_a_bonus_that_it_cannot_get():
    assert first_battle({"concentric": True}, [foot("r1", "2-1", "0305"), foot("r2", "2-1", "0304")]) is None


@pytest.mark.parametrize(("fortress", "defenders"), [(20, ["b1"]), (1, ["b1", "b2"])])
def test_it_picks_the_weak_unit_out_of_a_stack_only_if_it_cannot_beat_them_all(fortress, defenders):
    units = [foot("r1", "15-0", "0504"), foot("b1", "2-0", "0505"), foot("b2", f"{fortress}-0", "0505")]
    rules = invented(combat=PICKING)
    game = position(rules, (9, 9), units, victory={"objectives": {"0505": 5}, "losses": 1})
    assert [battle["defenders"] for battle in events(after(1, game, "greedy"), "battle")] == [defenders]


def test_a_winner_does_not_risk_its_game_on_a_picked_defender():
    rules = invented(combat=PICKING)
    rules["table"]["rows"] = {"1-5": ["AE", "DE", "DE", "DE", "DE"], "6": ["AE"] * 5}
    units = [foot("r1", "6-0", "0504"), foot("b1", "5-0", "0505"), foot("b2", "30-0", "0505")]
    game = position(
        rules, (9, 9), units, sides=["blue", "red"], turns=1, control={"red": ["0101"]},
        victory={"objectives": {"0101": 2}, "losses": 1},
    )  # fmt: skip
    assert not events(played(game, "greedy"), "battle")


def beside_a_fortress():
    units = [foot("r1", "15-0", "0504"), foot("b1", "2-0", "0505"), foot("b2", "20-0", "0505")]
    game = position(invented(combat=PICKING), (9, 9), units, victory={"losses": 1})
    play_until(game, "combat")
    return game


def test_it_finishes_an_open_battle_against_a_picked_defender():
    game = beside_a_fortress()
    game.apply(sim.Commit("r1", "0505"))
    game.apply(sim.Commit("b1", "0505"))
    play_turn(game)
    assert [battle["defenders"] for battle in events(game, "battle")] == [["b1"]]


def test_an_attack_on_part_of_a_stack_has_its_own_endings_and_takes_no_hex():
    game = beside_a_fortress()
    state, attack = position_of(game), sim.Attack(["r1"], "0505", defenders=["b1"])
    ends = endings_at(state, attack, battle_in(state, attack))
    assert {(end.result, end.takes_hex) for end in ends} == {("DE", False)}


def test_a_landing_attacks_the_whole_stack():
    ship = {"id": "ship", "row": "Ship", "ride": {"avoid": []}, "target": "any", "assault_status": "landing"}
    statuses = {"landing": {"until": "combat", "assault": "adjacent"}}
    rules = invented(combat=PICKING, statuses=statuses, special_move=[ship])
    units = [foot("r1", "20-1", "0501"), foot("b1", "1-0", "0505"), foot("b2", "4-0", "0505")]
    game = position(rules, (9, 9), units, victory={"losses": 1})
    game.apply(sim.SpecialMove("r1", "0505", "ship"))
    play_turn(game)
    assert [battle["defenders"] for battle in events(game, "battle")] == [["b1", "b2"]]


def test_two_units_escape_a_penalty_for_an_attack_that_is_not_concentric():
    units = [foot("r1", "10-5", "0305"), foot("r2", "10-5", "0304")]
    assert first_battle({"concentric": False}, units, columns=-3)["column"] == "5:1"


@pytest.mark.parametrize(("section", "times"), [("attack", 3), ("defense", "1/3")])
def test_it_seeks_a_bonus_that_multiplies_strength(section, times):
    rules = invented(
        **{section: [{"row": "Pincers", "when": {"concentric": True}, "multiply": times}]}, zones={}
    )
    units = [foot("r1", "4-5", "0305"), foot("r2", "4-5", "0304"), foot("b1", "4-0", "0505")]
    game = position(rules, (9, 9), units, victory={"objectives": {"0505": 5}, "losses": 1})
    assert [battle["column"] for battle in events(after(1, game, "greedy"), "battle")] == ["5:1"]
