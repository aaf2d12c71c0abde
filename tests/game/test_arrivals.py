"""However a unit changes hex, it never crosses or stands where its bans, stacking or zones forbid.

The oracle reads the ruleset's rows directly, and none of the engine's predicates or overlays.
"""

import random
from collections import Counter
from itertools import pairwise

import pytest

import sim
from sim.engine.state.tasks import Due
from sim.formats.scenariofile import whole_document
from sim.game.questions import position_of
from sim.rules.facts import Situation
from tests.empire.worlds import load, random_world
from tests.game.playing import Invariants, skirmish
from tests.positions import column, play_until, position, unit
from tests.thorough import how_many

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")
ON_FOOT = ("move", "retreat", "advance", "attrition", "exploitation")


def with_other_zones(seed):
    """A skirmish whose zones and retreats have settings that its own ruleset does not use."""
    document, dice = whole_document(position_of(skirmish(seed)).scenario), random.Random(seed)
    switches = ("stop", "lock", "zone_to_zone", "friends_cancel")
    document["rules"]["zones"]["movement"] = {name: dice.random() < 0.5 for name in switches}
    for result in document["rules"]["table"]["results"].values():
        for fate in (result.get("attacker", {}), result.get("defender", {})):
            fate.update({"retreat": dice.choice([1, 2])} if "retreat" in fate else {})
    return sim.load(document, seed=seed)


def step_of(state, words, here, there):
    return state.terrain.step(words, here, state.terrain.grid.direction_of[there - here])


def check_standing(state, number):
    profile, cell, bans = state.profile[number], state.at[number], state.scenario.rules.bans["move"]
    if profile.holds and state.carrier[number] < 0:
        ways_in = [step_of(state, profile.words, near, cell) for _, near in state.terrain.neighbours(cell)]
        assert any(map(bans.allow, [Situation(profile.words, state.terrain.facts(cell)), *ways_in]))


def check_steps(before, after, zoned, event):
    """`zoned` is None where something earlier in the same action may have changed the zones."""
    number, by, rules = before.index[event["unit"]], event["by"], before.scenario.rules
    profile, path = before.profile[number], [before.scenario.board.cell(hex) for hex in event["hexes"]]
    if by in ON_FOOT and not profile.assault:
        steps = list(pairwise(path))[: -1 if after.carrier[number] >= 0 else None]
        for purpose in ("move", "retreat") if by == "retreat" else ("move",):
            assert all(rules.bans[purpose].allow(step_of(before, profile.words, *step)) for step in steps)
    if zoned is None or profile.pool or rules.data.zones is None or len(path) < 2:
        return
    settings, special = rules.data.zones.movement, rules.special_moves.get(by)
    inside = [
        zoned[cell] and not (settings.friends_cancel and before.holder[cell] == profile.side) for cell in path
    ]
    if by in ("move", "exploitation") or special:
        assert not (settings.lock and inside[0])
    if by in ("move", "exploitation") or (special and special.ride and "enemy-units" in special.ride.avoid):
        assert not (settings.stop and any(inside[1:-1]))
        assert settings.zone_to_zone or not any(here and there for here, there in pairwise(inside))


def play_and_check(game, dice):
    seen, invariants = Counter(), Invariants(game)
    while not game.over and game.decisions < 400:
        before, actions = position_of(game), game.legal_actions()
        zoned = before.terrain.grid.by_cell(game.zones(game.side))
        rare = [a for a in actions[-40:] if not isinstance(a, sim.Move | sim.EndPhase | sim.Decline)]
        game.apply(dice.choice(rare if rare and dice.random() < 0.7 else actions))
        after, events = position_of(game), game.history[-1].events
        retreating = after.task and after.task.kind == Due.RETREATS
        if not retreating:  # a retreat may be passing through a full hex
            invariants.check(game)
        for event in events if after.terrain is before.terrain else ():
            if event["event"] == "move":
                check_steps(before, after, zoned if event is events[0] else None, event)
            if event["event"] in ("move", "placed"):
                id = event["unit"] if event["event"] == "move" else event["unit"]["id"]
                seen[event.get("by") or event["cause"]] += 1
                if id in game.units:
                    check_standing(after, after.index[id])
    return seen


def test_no_unit_crosses_or_stands_where_it_may_not():
    seen = Counter()
    for seed in range(how_many(10, 80)):
        games = [with_other_zones(seed), *[load(random_world(seed), seed)] * (seed % 4 == 0)]
        for game in games:
            seen += play_and_check(game, random.Random(seed))
    assert seen.keys() >= {"move", "retreat", "advance", "reinforcement", "built"}
    assert len(seen.keys() - {*ON_FOOT, "reinforcement", "built"}) >= 3  # kinds of special move


def always(result, **more):
    table = {"columns": ["1:9"], "faces": 2, "rows": {"1": ["X"], "2": ["X"]}, "results": {"X": result}}
    return {"format": 1, "phases": ["combat", "movement"], "types": {"infantry": {}}, "table": table, **more}


@pytest.mark.parametrize("who, at, end", [("defender", "0104", "0106"), ("attacker", "0103", "0101")])
@pytest.mark.parametrize("full", [None, "between", "end"])
def test_a_long_retreat_passes_a_full_hex_and_ends_in_an_empty_one(who, at, end, full):
    rules = always({who: {"retreat": 2}}, stacking=[{"row": "Stacking", "set": 1}])
    id, between = ("b", "0105") if who == "defender" else ("r", "0102")
    units = [unit("r", "infantry", "1-1", "0103"), unit("b", "infantry", "1-1", "0104")]
    units += [unit(f"{id}2", "infantry", "1-1", between if full == "between" else end)] * bool(full)
    game = position(rules, (1, 6), units)
    assert game.units[id].at == at
    assert game.odds(["r"], "0104").expected_losses[who == "defender"] == (full == "end")
    game.apply(sim.Attack(["r"], "0104"))
    assert (game.units[id].at if id in game.units else None) == (None if full == "end" else end)


def test_an_attacker_that_retreats_two_hexes_ends_three_from_the_battle():
    units = [unit("r", "infantry", "1-1", "0404"), unit("b", "infantry", "1-1", "0405")]
    game = position(always({"attacker": {"retreat": 2}}), (7, 7), units)
    game.apply(sim.Attack(["r"], "0405"))
    for distance in (2, 3):
        assert {game.board.distance(action.hex, "0405") for action in game.legal_actions()} == {distance}
        game.apply(game.legal_actions()[0])


@pytest.mark.parametrize("far_shore, may", [("red", True), ("blue", False)])
def test_a_shut_strait_stays_shut_over_two_turns(far_shore, may):
    control, ports = {"red": ["0103", "0105"], "blue": []}, ["0101", "0103", "0105"]
    control[far_shore].append("0203")
    game = position(
        "world-at-war", (2, 5), [unit("r", "naval", None, "0101")], control=control,
        hexes={"port": ports, "coast": [*ports, "0203"], "ocean": ["0102", "0104"]},
        hexsides={"ocean": ["0103-0203"], "crossing-arrow": ["0103-0203"]}, side={"red": {"transports": 20}},
    )  # fmt: skip
    game.apply(sim.Move("r", "0103"))
    for phase in ("redeployment", "movement"):
        play_until(game, phase)
        ends = {action.hex for action in game.legal_actions("r")}
        assert ("0105" in ends) == (may and bool(ends))
    assert "0101" in ends
    assert may or "both shores" in str(game.why_not("r", "0105"))


@pytest.mark.parametrize("zones, ends", [
    ({}, {"0101", *column(3, 6)}),
    ({"stop": True}, {"0101", "0103", "0104"}),
    ({"zone_to_zone": False}, {"0101", "0103", "0104"}),
])  # fmt: skip
def test_a_train_that_the_enemy_can_stop_meets_zones_as_a_march_does(zones, ends):
    ride = {"steps": {"across": "rail"}, "avoid": ["enemy-units"]}
    rules = {"format": 1, "types": {"infantry": {}}, "hexsides": {"rail": {}}, "zones": {"movement": zones}}
    rules["special_move"] = [{"id": "rail", "row": "Rail", "ride": ride}]
    units = [unit("r", "infantry", "1-1", "0102"), unit("b", "infantry", "1-1", "0204")]
    game = position(rules, (2, 6), units, hexsides={"rail": ["-".join(column(1, 6))]})
    assert {a.hex for a in game.legal_actions("r") if isinstance(a, sim.SpecialMove)} == ends


@pytest.mark.parametrize("led", ["b1", "b2"])
def test_like_units_in_one_hex_are_each_forecast_their_own_retreat(led):
    ban = {"row": "Leaderless", "bars": "retreat", "unless": {"near": {"same_formation": True, "hexes": 3}}}
    units = [unit(id, "infantry", "2-1", "0102", formation="x" * (id == led)) for id in ("b1", "b2")]
    units += [unit("r", "infantry", "1-1", "0101"), unit("b-hq", "infantry", "1-1", "0105", formation="x")]
    game = position(always({"defender": {"retreat": 1}}, ban=[ban]), (1, 5), units)
    assert game.odds(["r"], "0102").expected_losses == (0, 2)
    game.apply(sim.Attack(["r"], "0102"))
    assert game.losses["blue"] == 2
