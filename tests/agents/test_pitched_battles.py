"""What a battle risks and gains besides its losses: supply, a way back, a fortress, and a head."""

import pytest

from tests.agents.playing import after, events, invented, play_turn
from tests.positions import box, chain, column, foot, position, unit

both = pytest.mark.parametrize("agent", ["greedy", "search"])


def with_results(*entries, **more):
    """Every column has these six results."""
    rules = invented(**more)
    rules["table"]["results"] |= {"AR": {"attacker": {"retreat": 1}}, "DR": {"defender": {"retreat": 1}}}
    rules["table"]["rows"] = {str(roll): [entry] * 5 for roll, entry in enumerate(entries, 1)}
    rules["zones"]["retreat"] = {"closed": True, "friends_cancel": True}
    return rules


def battles(game, agent="greedy"):
    return [battle["hex"] for battle in events(after(1, game, agent), "battle")]


WASTING = {"name": "wastage", "at_start": {"units": {"in_supply": False}, "steps": 1, "each": True}}


@pytest.mark.parametrize(
    ("zones", "phases"),
    [
        ({"effect": "dead-end"}, []),
        ({"effect": "closed", "friends_cancel": True}, []),
        ({"effect": "closed", "friends_cancel": True}, [WASTING]),
        ({"effect": "closed"}, []),
    ],
)
def test_supply_does_not_keep_a_unit_from_closing_with_the_enemy(zones, phases):
    halved = [{"row": "Unsupplied", "when": {"unit": "unsupplied"}, "multiply": "1/2"}]
    rules = with_results("DR", "DR", "DR", "NE", "NE", "NE", supply={}, attack=halved, allowance=halved)
    rules["table"]["below"], rules["zones"]["supply"] = "AE", zones
    rules["phases"] = ["supply", "movement", "combat", *phases]
    units = [foot("r1", "9-4", "0303"), foot("b1", "2-0", "0503")]
    supply = {"red": {"unlimited": column(1, 5)}, "blue": {"unlimited": column(1, 5, 9)}}
    assert battles(position(rules, (9, 5), units, supply=supply, turns=8, victory={"ties": "red"})) == [
        "0503"
    ]


@both
@pytest.mark.parametrize(("others", "attacks"), [([], ["0503"]), (["0302", "0304"], [])])
def test_it_does_not_risk_a_repulse_with_no_way_back(agent, others, attacks):
    units = [foot("r1", "6-0", "0403"), foot("b1", "2-0", "0503")]
    units += [foot(f"b{number}", "20-0", at) for number, at in enumerate(others, 2)]
    rules = with_results("AR", "AR", "DE", "DE", "NE", "NE")
    rules["table"]["columns"] = ["2:1", "3:1", "4:1", "5:1", "6:1"]
    rules["ban"].append({"row": "Wall", "when": {"hex": "town"}, "bars": "attack"})
    game = position(rules, (9, 5), units, hexes={"town": others}, turns=6, victory={"losses": 1})
    assert battles(game, agent) == attacks


@pytest.mark.parametrize(("objective", "attacks"), [("0101", ["0503"]), ("0403", [])])
def test_a_garrison_does_not_sally_at_the_risk_of_being_thrown_out(objective, attacks):
    units = [foot("r1", "6-0", "0403"), foot("b1", "2-4", "0503")]
    parts = {"victory": {"objectives": {objective: 20}}, "control": {"red": [objective]}, "turns": 3}
    rules = with_results("AR", "AR", "DE", "DE", "NE", "NE")
    assert battles(position(rules, (9, 5), units, **parts)) == attacks


@pytest.mark.parametrize(("result", "attacks"), [("DE", ["0503"]), ("DR", [])])
def test_a_price_on_a_head_is_not_won_by_driving_it_back(result, attacks):
    head = {"units": {"unit": "armor"}, "enemy": True, "that_are": "eliminated"}
    victory = {"terms": [{"row": "Tanks", "side": "red", "points": 30, "for_each": head}], "losses": 1}
    units = [foot("r1", "3-0", "0403"), unit("b1", "armor", "3-0", "0503"), foot("b2", "3-0", "0905")]
    rules = with_results("AE", "AE", "NE", "NE", result, result)
    assert battles(position(rules, (9, 5), units, victory=victory, turns=3)) == attacks


def test_it_clears_a_road_block_that_has_supply_all_round_it():
    legs = [{"row": "Road", "steps": {"across": "road"}}, {"row": "Overland", "hexes": 4}]
    rules = with_results("AE", "AE", "NE", "NE", "DE", "NE", supply={"legs": legs})
    rules["hexsides"] = {"road": {}}
    del rules["zones"]
    fed = {"hexes": {"controlled": True, "in_supply": True}, "at": ["0314"]}
    victory = {"terms": [{"row": "Relief", "side": "red", "points": 20, "for_each": fed}], "ties": "blue"}
    units = [foot("r1", "4-0", "0304"), foot("b1", "3-0", "0305")]
    units += [foot(f"r-rear{n}", "1-0", at) for n, at in enumerate(box(1, 5, 1, 3))]
    parts = {"supply": {"red": {"unlimited": ["0301"]}}, "control": {"red": box(1, 5, 1, 14)}, "turns": 3}
    game = position(rules, (5, 14), units, hexsides={"road": chain(1, 14, 3)}, victory=victory, **parts)
    assert [action.hex for action in play_turn(game) if action.kind == "attack"] == ["0305"]


@both
def test_an_army_that_moves_or_attacks_closes_up_one_turn_and_strikes_the_next(agent):
    rules = invented(ban=[{"row": "Move or attack", "bars": "attack", "when": {"this_turn": "moved"}}])
    units = [foot(f"r{n}", "4-4", at) for n, at in enumerate(["0302", "0303", "0304"])]
    units.append(foot("b1", "2-4", "0603"))
    game = position(rules, (9, 5), units, victory={"losses": 1, "objectives": {"0903": 3}}, turns=6)
    assert "b1" not in after(2, game, agent).units


@pytest.mark.parametrize(("objective", "advances"), [("0101", 1), ("0403", 0)])
def test_half_a_garrison_does_not_advance_out_of_an_objective_under_siege(objective, advances):
    units = [foot("r1", "5-0", "0403"), foot("r2", "5-0", "0403"), foot("b1", "1-0", "0503")]
    units.append(foot("b2", "15-4", "0303"))
    parts = {"victory": {"objectives": {objective: 20}}, "control": {"red": [objective]}, "turns": 5}
    actions = play_turn(position(invented(), (9, 5), units, **parts))
    assert [action.hex for action in actions if action.kind == "attack"] == ["0503"]
    assert len([action for action in actions if action.kind == "advance"]) == advances


def test_it_keeps_off_ground_that_does_the_same_harm_as_want_of_supply():
    harm = {"units": [{"hex": "woods"}, {"in_supply": False}], "steps": 1, "each": True}
    rules = invented(supply={}, phases=["movement", "combat", {"name": "wastage", "at_start": harm}])
    parts = {"supply": {"red": {"unlimited": column(1, 5)}}, "victory": {"objectives": {"0903": 5}}}
    game = position(rules, (12, 5), [foot("r1", "4-4", "0103")], hexes={"woods": column(1, 5, 5)}, **parts)
    assert after(3, game, "greedy").units["r1"].at == "0903"
