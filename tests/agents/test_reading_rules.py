"""Invented rules that test the position, follow the calendar, or take steps as a turn goes by."""

import pytest

from tests.agents.playing import after, invented, played, wins
from tests.positions import box, foot, lake, position, unit

both = pytest.mark.parametrize("agent", ["greedy", "search"])
HQ = {"unit": "hq"}
IN_COMMAND = {"near": {"hexes": 2, "of": HQ}}
BEHIND = {"bonus": {"blue": 1}}


def storming(rules, hq, turns=1):
    units = [foot("r1", "8-3", "0903"), foot("r2", "8-3", "0903"), unit("rh", "hq", "1-4", hq)]
    return position(
        rules, (12, 5), [*units, foot("b", "3-3", "1003")], hexes={"town": ["0503"]}, turns=turns,
        victory={"objectives": {"1003": 5}},
    )  # fmt: skip


@pytest.mark.parametrize(
    "test",
    [
        IN_COMMAND,
        {"traces": {"to": {"hex": "town"}, "hexes": 9}},
        {"in_supply": True},
        {"turn": {"at_least": 1}},
        {"phase": "combat"},
        {"not": {"in_zone": False, "unit": "infantry"}},
    ],
)
def test_it_attacks_where_a_test_on_the_position_lifts_a_ban(test):
    wins(
        storming(invented(supply={}, ban=[{"row": "Ban", "bars": "attack", "unless": test}]), "0803"),
        "greedy",
    )


@both
@pytest.mark.parametrize(
    "rule",
    [
        {"ban": [{"row": "Command", "bars": "attack", "unless": IN_COMMAND}]},
        {"attack": [{"row": "Command", "multiply": "1/4", "unless": IN_COMMAND}]},
        {
            "attack": [
                {"row": "Depot", "multiply": "1/4", "unless": {"traces": {"to_unit": {"of": HQ}, "hexes": 2}}}
            ]
        },
    ],
)
def test_it_brings_up_the_headquarters_that_an_attack_needs(agent, rule):
    wins(storming(invented(**rule), "0303"), agent)


def test_the_headquarters_goes_with_the_attack_and_not_for_a_small_objective_behind_it():
    rules = invented(ban=[{"row": "Command", "bars": "attack", "unless": IN_COMMAND}])
    units = [foot("r1", "8-3", "0903"), foot("r2", "8-3", "0903"), unit("rh", "hq", "1-3", "0503")]
    victory = {"objectives": {"1003": 20, "0203": 1}}
    wins(position(rules, (12, 5), [*units, foot("b", "3-3", "1003")], turns=1, victory=victory), "greedy")


@both
def test_it_waits_on_the_bank_of_a_marsh_that_will_freeze(agent):
    marsh = {"row": "Marsh", "when": {"hex": "woods", "condition": {"ice": False}}, "bars": "move"}
    game = position(
        invented(conditions={"ice": {"default": False}}, ban=[marsh]), (20, 3), [foot("r", "4-3", "0102")],
        hexes={"woods": box(14, 14, 1, 3)}, changes=[{"first": 6, "conditions": {"ice": True}}], turns=7,
        victory={"objectives": {"1702": 5}} | BEHIND,
    )  # fmt: skip
    wins(game, agent)


THIRST = {"dice": {"thirst": {"rows": {"1": [], "2-6": {"eliminated": True}}}}}


@pytest.mark.parametrize(
    "harm", [{"eliminated": True}, {"steps": 1, "each": True}, {"roll": "thirst", "each": True}]
)
def test_it_does_not_end_a_move_on_ground_that_kills(harm):
    rules = invented(turn_end={"units": {"hex": "woods"}} | harm, **THIRST)
    game = position(
        rules, (14, 3), [foot("r", "4-4", "0102")], hexes={"woods": box(5, 5, 1, 3)}, turns=8,
        victory={"objectives": {"1302": 5}, "losses": 1} | BEHIND,
    )  # fmt: skip
    assert after(1, game, "greedy").units["r"].at[:2] == "04"
    wins(game, "greedy")


STARVING = {"turn_end": {"units": {"unit": "unsupplied"}, "steps": 1, "each": True}}


def test_it_does_not_march_to_its_death_where_an_effect_starves_it():
    rules = invented(supply={"legs": [{"row": "Line", "hexes": 5}]}, **STARVING)
    victory = {"objectives": {"1602": 1}, "losses": 1, "bonus": {"red": 1}}
    game = position(
        rules, (16, 3), [foot("r", "8-3", "0502")], supply={"red": {"unlimited": ["0102"]}}, victory=victory
    )
    assert "r" in played(game, "greedy").units


@pytest.mark.parametrize("rules", [invented(supply={"isolation": {}}), invented(supply={}, **STARVING)])
def test_it_starves_an_enemy_that_it_cannot_attack_where_only_losses_score(rules):
    game = position(
        rules, (12, 5), [foot("r", "2-4", "0701"), foot("b", "20-3", "0203")], hexes=lake(9, 5, "0903"),
        supply={"blue": {"unlimited": box(12, 12, 1, 5)}}, victory={"losses": 1} | BEHIND,
    )  # fmt: skip
    wins(game, "greedy")


@pytest.mark.parametrize("blocks", [False, True])
def test_a_unit_that_takes_nothing_makes_way_for_one_that_does(blocks):
    rules = invented(
        movement={"takes_control": "infantry", "friends_block": blocks},
        stacking=[{"row": "Stacking", "set": 1}],
    )
    units = [unit("ra", "armor", "10-6", "0302"), foot("ri", "2-2", "0102"), foot("b", "1-1", "0902")]
    wins(position(rules, (12, 3), units, turns=6, victory={"objectives": {"0902": 5}}), "greedy")


@both
def test_guns_march_into_range_of_an_enemy_that_they_cannot_walk_to(agent):
    units = [unit("r", "artillery", "12-6", "0103"), foot("b", "2-6", "1803")]
    game = position(
        "blue-and-gray",
        (24, 5),
        units,
        hexes={"river": box(17, 17, 1, 5)},
        turns=8,
        victory={"losses": 1} | BEHIND,
    )
    wins(game, agent)


@pytest.mark.parametrize("points", [1, 50])
def test_a_unit_whose_loss_would_end_the_game_does_not_risk_it_for_a_spare_point(points):
    fallen = {"count": {"units": HQ, "enemy": True, "that_are": "eliminated"}}
    victory = {"objectives": {"1404": points}, "bonus": {"red": 2 * points}}
    victory["wins"] = [{"row": "Fallen", "side": "blue", "sudden": True, "when": fallen}]
    units = [unit("r", "hq", "2-4", "1204"), foot("b", "12-3", "1704")]
    wins(position(invented(), (24, 7), units, turns=3, victory=victory), "greedy", "greedy")
