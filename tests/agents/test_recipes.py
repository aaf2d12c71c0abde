"""Mechanisms from the cookbook, each in a position where it decides the game."""

import pytest

from tests.agents.playing import after, events, invented, of_kind, play_turn, played, wins
from tests.positions import box, foot, position, unit

BEHIND = {"bonus": {"blue": 1}}
EAST = {"east": box(9, 10, 1, 5)}


def lone_march(victory, rules=None, **more):
    return position(
        rules or invented(regions=["east"]), (10, 5), [foot("r", "4-3", "0103")], victory=victory, **more
    )


@pytest.mark.parametrize("counted", [{"units": {"region": "east"}}, {"units": {}, "at": ["east"]}])
def test_it_marches_to_where_a_term_counts_its_units_however_that_is_written(counted):
    term = {"row": "Across", "side": "red", "for_each": counted, "points": 2}
    wins(lone_march({"terms": [term]} | BEHIND, regions=EAST), "greedy")


def test_it_reads_a_way_to_win_that_is_written_as_an_exception():
    win = {"row": "Held", "side": "blue", "unless": {"count": {"units": {}, "enemy": True, "at": ["0903"]}}}
    wins(lone_march({"wins": [win], "bonus": {"red": 1}}), "greedy")


def test_it_marches_to_where_an_effect_scores():
    rules = invented(turn_end={"units": {"hex": "town"}, "score": 2, "each": True})
    wins(lone_march(BEHIND, rules, hexes={"town": ["0903"]}), "greedy")


@pytest.mark.parametrize(("turns", "goal"), [(1, "1103"), (2, "2303")])
def test_armor_uses_both_its_phases_of_the_last_turn(turns, goal):
    units, victory = (
        [unit("r", "armor", "6-6", "0103", traits=["german"])],
        {"objectives": {goal: 5}} | BEHIND,
    )
    wins(position("battle-for-moscow", (24, 5), units, turns=turns, victory=victory), "greedy")


def assault(rules, units, turns=3):
    victory = {"objectives": {"0603": 5}}
    return position(rules, (10, 5), [*units, foot("b", "3-3", "0603")], turns=turns, victory=victory)


@pytest.mark.parametrize(
    "rule",
    [
        {"attack_bonus": [{"row": "Elite", "add": 6}]},
        {"shift": [{"row": "Mass", "when": {"attacking_units": {"at_least": 2}}, "add": 3}]},
        {
            "shift": [
                {
                    "row": "Arms",
                    "add": 3,
                    "when": {"all": [{"any_attacker": {"unit": each}} for each in ("armor", "infantry")]},
                }
            ]
        },
    ],
)
def test_it_makes_an_attack_that_pays_only_by_a_rule_that_forecasts_leave_out(rule):
    wins(assault(invented(**rule), [foot("r1", "2-3", "0303"), unit("r2", "armor", "2-3", "0303")]), "greedy")


def test_it_attacks_where_the_only_result_is_a_morale_check():
    rules = invented(dice={"morale": {"rows": {"1-5": {"eliminated": True}, "6": []}}})
    rules["table"]["results"]["DE"] = {"defender": {"roll": "morale", "each": True}}
    assert events(played(assault(rules, [foot("r", "15-3", "0303")]), "greedy"), "battle")


def test_a_disrupted_unit_keeps_out_of_the_enemys_zone_to_recover():
    rally = {"name": "combat", "does": "fight", "at_end": {"clear": "disrupted", "units": {"in_zone": False}}}
    rules = invented(
        statuses={"disrupted": {"until": "cleared"}}, phases=["movement", rally],
        ban=[{"row": "Disrupted", "bars": "attack", "when": {"unit": "disrupted"}}],
    )  # fmt: skip
    wins(assault(rules, [foot("r", "15-3", "0503", status=["disrupted"])]), "greedy")


FIRE = [{"row": "Fire", "when": {"unit": "armor"}, "least": 2, "hexes": 3}]


def test_guns_that_may_move_or_fire_stay_where_they_have_a_shot():
    ban = [{"row": "Limbered", "bars": "attack", "when": {"unit": "armor", "this_turn": "moved"}}]
    game = assault(
        invented(fire=FIRE, ban=ban), [unit("r1", "armor", "11-4", "0303"), foot("r2", "4-4", "0303")]
    )
    assert [sorted(attack.units) for attack in of_kind("attack", play_turn(game))] == [["r1", "r2"]]


def test_guns_take_a_free_shot_on_their_own_table():
    barrage = {"when": {"all_attackers": {"range": {"at_least": 2}}}, "columns": ["1:9"], "faces": 2}
    rules = invented(fire=FIRE, tables={"barrage": barrage | {"rows": {"1": ["DE"], "2": ["DE"]}}})
    game = position(
        rules,
        (10, 5),
        [unit("r", "armor", "2-4", "0303"), foot("b", "9-3", "0603")],
        victory={"losses": 1} | BEHIND,
    )
    assert "b" not in after(1, game, "greedy").units


def test_a_unit_that_moves_in_parts_goes_on_after_an_overrun():
    rules = invented(overrun={"row": "Overrun", "cost": 1}, movement={"in_parts": True})
    units, victory = (
        [unit("r", "armor", "9-8", "0101"), foot("b", "1-3", "0401")],
        {"objectives": {"0701": 5}},
    )
    wins(position(rules, (8, 1), units, turns=1, victory=victory | BEHIND), "greedy")
