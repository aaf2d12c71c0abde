"""Ground that costs more than a unit's whole move, or where it may not stop."""

import pytest

from tests.agents.playing import events, invented, play_turn, wins
from tests.positions import box, column, foot, position

both = pytest.mark.parametrize("agent", ["greedy", "search"])


def costs(**woods):
    return [{"row": "Any", "add": 1}, {"row": "Woods", "when": {"hex": "woods"}, **woods}]


@both
@pytest.mark.parametrize("move, way", [(4, "0507"), (5, "0501")])
def test_it_goes_round_what_it_could_never_pay_for(agent, move, way):
    hexes = {"woods": ["0501"], "lake": column(2, 6, 5)}
    units, victory = [foot("r1", f"2-{move}", "0401"), foot("b1", "1-0", "0107")], {"objectives": {"0601": 3}}
    game = position(invented(move=costs(add=4)), (7, 7), units, hexes=hexes, victory=victory, turns=6)
    wins(game, agent)
    assert way in {hex for event in events(game, "move") for hex in event["hexes"]}


def test_it_waits_for_a_flood_to_go_down_rather_than_take_a_way_round_that_is_too_long():
    units, flood = [foot("r1", "2-3", "0102"), foot("b1", "1-0", "0905")], {"woods": column(1, 8, 4)}
    parts = {"changes": [{"first": 1, "last": 2, "hexes": flood}], "victory": {"objectives": {"0802": 3}}}
    wins(position(invented(move=costs(add=4)), (9, 9), units, turns=4, **parts), "greedy")


def test_it_also_waits_for_mud_that_an_effect_will_dry():
    mud = {"row": "Mud", "when": {"hex": "woods", "condition": {"mud": True}}, "add": 4}
    drying = {"when": {"turn": {"at_least": 3}}, "set": {"mud": False}}
    rules = invented(
        move=[{"row": "Any", "add": 1}, mud], conditions={"mud": {"default": True}}, turn_start=drying
    )
    units, hexes = [foot("r1", "2-3", "0102"), foot("b1", "1-0", "0905")], {"woods": column(1, 8, 4)}
    wins(position(rules, (9, 9), units, hexes=hexes, victory={"objectives": {"0802": 3}}, turns=4), "greedy")


def with_bonus(when, woods):
    """Red has 3 MP, or 4 with the bonus."""
    rules = invented(move=costs(**woods), allowance=[{"row": "Bonus", "when": when, "add": 1}])
    units, hexes = (
        [foot("r1", "2-3", "0103"), foot("b1", "9-0", "0903")],
        {"town": ["0103"], "woods": ["0601"]},
    )
    return position(rules, (12, 5), units, hexes=hexes, victory={"objectives": {"1203": 3}}, turns=6)


dear_or_whole = pytest.mark.parametrize("woods", [{"add": 3}, {"whole": True}])


@both
@dear_or_whole
@pytest.mark.parametrize("when", [{"hex": "town"}, {"turn": {"at_most": 1}}])
def test_it_plans_for_an_allowance_that_comes_and_goes(agent, when, woods):
    wins(with_bonus(when, woods), agent)


@dear_or_whole
def test_such_a_game_goes_on_from_a_record_as_it_would_have(woods):
    game, resumed = (with_bonus({"turn": {"at_least": 2}}, woods) for _ in range(2))
    for action in play_turn(game) + play_turn(game):
        resumed.apply(action)
    assert play_turn(game) == play_turn(resumed)


@both
@pytest.mark.parametrize("cost", [3, 5, 8])
def test_it_crosses_a_range_by_the_minimum_move_when_that_is_quicker_than_going_round(agent, cost):
    rules = invented(move=costs(add=cost), minimum_move={"row": "One hex"})
    units, hexes = [foot("r1", "2-3", "0101"), foot("b1", "1-0", "0114")], {"woods": box(2, 4, 1, 6)}
    wins(position(rules, (5, 14), units, hexes=hexes, victory={"objectives": {"0501": 5}}, turns=4), agent)


@both
@pytest.mark.parametrize(("move", "width", "turns"), [(3, 3, 9), (4, 4, 9), (4, 3, 3)])
def test_it_goes_round_a_belt_where_no_unit_may_stop_unless_one_march_crosses_it(agent, move, width, turns):
    rules = invented(move=costs(add=0), ban=[{"row": "No halt", "when": {"hex": "woods"}, "bars": ["stop"]}])
    units, hexes = (
        [foot("r1", f"2-{move}", "0101"), foot("b1", "1-0", "0909")],
        {"woods": box(3, width + 2, 1, 6)},
    )
    wins(position(rules, (9, 9), units, hexes=hexes, victory={"objectives": {"0901": 5}}, turns=turns), agent)


@pytest.mark.parametrize(("move", "bonus", "other"), [(4, 0, 2), (3, 1, 3)])
def test_it_crosses_such_a_belt_with_a_faster_unit_or_a_bonus(move, bonus, other):
    ban = [{"row": "No halt", "when": {"hex": "woods"}, "bars": ["stop"]}]
    rules = invented(move=costs(add=0), ban=ban, allowance=[{"row": "Bonus", "add": bonus}])
    units = [foot("r1", f"2-{move}", "0101"), foot("r2", f"2-{other}", "0109"), foot("b1", "1-0", "0909")]
    hexes = {"woods": box(3, 5, 1, 6)}
    wins(position(rules, (9, 9), units, hexes=hexes, victory={"objectives": {"0901": 5}}, turns=3), "greedy")


@both
@pytest.mark.parametrize("unless", [{"turn": {"at_least": 3}}, {"in_zone": False}], ids=str)
def test_it_marches_on_ground_that_only_an_exception_opens(agent, unless):
    rules = invented(ban=[{"row": "Marsh", "bars": "move", "when": {"hex": "woods"}, "unless": unless}])
    marsh, victory = {"woods": column(1, 5, 7)}, {"objectives": {"1203": 1}}
    wins(position(rules, (14, 5), [foot("r1", "6-3", "0103")], hexes=marsh, victory=victory), agent)


@pytest.mark.parametrize("unless", [{"turn": {"at_least": 99}}, {"near": {"of": {"unit": "hq"}}}], ids=str)
def test_it_does_not_wait_for_an_exception_that_will_never_be_met(unless):
    rules = invented(ban=[{"row": "Marsh", "bars": "move", "when": {"hex": "woods"}, "unless": unless}])
    marsh, victory = {"woods": column(1, 5, 13)}, {"objectives": {"1503": 5, "0103": 1}}
    wins(position(rules, (20, 5), [foot("r1", "6-3", "1003")], hexes=marsh, victory=victory), "greedy")
