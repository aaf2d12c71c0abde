"""Random games with every general mechanism, played only by what the page is told, and checked against it."""

import random
import re
from fractions import Fraction

import pytest

import sim
from sim.formats.log import log_of
from sim.game.actions import Action
from sim.game.questions import position_of
from sim.web import advice, attacks, snapshot
from sim.web.perils import perils
from sim.web.replay_page import replay_record
from tests.kit import worlds
from tests.thorough import how_many
from tests.web.driving import table_for

WORLDS = {
    "civil war": lambda seed: worlds.civil_war(seed, attack_effectiveness=True),
    "east front": lambda seed: worlds.east_front(seed, declare_battles=seed % 2 == 0),
    "mixed": worlds.mixed,
}
AFTERMATH = (sim.Lose, sim.Retreat, sim.Advance, sim.Decline)


def settled(game, chance):
    """The events of the decisions that follow a roll."""
    events = []
    while position_of(game).task and isinstance(game.legal_actions()[0], AFTERMATH):
        events += game.apply(chance.choice(game.legal_actions()))
    return events


def check_forecast(game, plan, chance):
    """Each face is rolled, and what follows is held against the words for its result."""
    attack = sim.Attack(plan["units"], plan["hexes"], plan["column"], plan["table"], plan["defenders"])
    meanings = {outcome["name"]: outcome["meaning"] for outcome in plan["odds"]["outcomes"]}
    for face in range(1, 7) if any(order["id"] == "roll" for order in plan["orders"]) else ():
        trial = game.copy()
        battle, *events = trial.apply(attack, [face])
        events += settled(trial, chance)
        clauses = meanings[battle["result"]].lower()
        for who, units in (("you", battle["attackers"]), ("they", battle["defenders"])):
            lost = {id for id in units if id not in trial.units}
            named = re.search(rf"{who} lose (all|[rb]\d[^;]*)", clauses)
            doomed = [id for id in units if named and (named[1] == "all" or id in named[1])]
            assert len(lost) >= len(set(doomed).difference(battle.get("spared", ()))), clauses
        kinds = {event.get("by", event["event"]) for event in events}
        assert "retreat" in clauses or "retreat" not in kinds, clauses
        assert "become" in clauses or "status" not in kinds or "no retreat" in clauses or "lose" in clauses
        assert "los" in clauses or not kinds & {"damage", "eliminated"} or "retreat" in clauses, clauses


def varied(game, plan, chance):
    """With one of the changes that the panel offers, if that leaves it legal."""
    given = {key: plan[key] for key in ("units", "defenders")} | {"hex": plan["hexes"]}
    changes = [{}, {"units": plan["most"]}]
    changes += [{"hex": [*plan["hexes"], hex]} for hex in plan["further"]]
    changes += [{"defenders": [id]} for id in plan["pickable"]]
    sure = [{"column": column} for column in plan.get("columns", ())[:1]]
    sure += [{"table": table["id"]} for table in plan.get("tables", ())]
    change = chance.choice(changes + sure)
    changed = attacks.about_plan(game, sim.Attack(**given | change), True)
    assert changed["orders"] or change not in sure
    return changed if changed["orders"] else plan


def offered(game, state, chance):
    """What a player could order now, having checked that nothing legal is out of reach."""
    options = [Action.from_json(option["action"]) for option in state["options"]]
    moves = []
    for unit in (unit["id"] for unit in state["units"] if unit["ready"] and not state["must"]):
        for way in advice.about_unit(game, unit, True, True)["ways"]:
            moves += [(sim.Exit if way.get("exits") else sim.Move)(unit, hex) for hex in way["hexes"]]
    assert {*options, *moves} == set(game.legal_actions())
    ready = {unit["id"] for unit in state["units"] + state["arrivals"] if unit["ready"]}
    assert {action.unit for action in options if hasattr(action, "unit")} <= ready

    found = [action for action in options + moves if not isinstance(action, sim.Commit)]
    commits = [action for action in options if isinstance(action, sim.Commit)]
    for commit in chance.sample(commits, min(len(commits), 2)):
        plan = attacks.about_plan(
            game, attacks.proposal(game, commit.hex, chance.choice([commit.unit, None])), True
        )
        if plan["orders"]:
            plan = varied(game, plan, chance)
            found.append((plan, Action.from_json(plan["orders"][-1]["action"])))
        else:
            assert "is below" in plan["refusal"]["reasons"][0]
    return found


def play(game, path, chance):
    table = table_for(game, path)
    while not game.over:
        if table.agent_is_due:
            table.let_agents_play()
            continue
        state = snapshot.snapshot(table)
        assert (sim.EndPhase() in game.legal_actions()) != bool(
            state["must"] or any(not each["words"] for each in state["closed"])
        )
        choices = offered(game, state, chance)
        kind = chance.choice(sorted({type(each).__name__ for each in choices}))
        action = chance.choice([each for each in choices if type(each).__name__ == kind])
        if isinstance(action, tuple):
            plan, action = action
            check_forecast(game, plan, chance)
        perils(game, action)
        table.act(action)
    return game


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("seed", range(how_many(1, 30)))
def test_a_game_can_be_played_and_is_told_truly(world, seed, tmp_path):
    start = WORLDS[world](seed)
    strengths = {id: unit.strength for id, unit in start.units.items()}
    game = play(start, tmp_path / "game.jsonl", random.Random(seed))
    steps = replay_record(log_of(game))["steps"]
    places = {unit["id"]: unit["at"] for step in steps for unit in step.get("units", ())}
    assert {id: at for id, at in places.items() if at} == {id: unit.at for id, unit in game.units.items()}

    lost = Fraction(0)
    for event in (event for decision in game.history for event in decision.events):
        if event["event"] == "placed":
            strengths[event["unit"]["id"]] = event["unit"]["strength"]
        elif event["event"] in ("damage", "eliminated"):
            before, strengths[event["unit"]] = strengths[event["unit"]], event.get("strength", 0)
            lost += max(before - event.get("strength", 0), 0) * is_by_battle(game, event)
    assert (
        sum(each["got"] for step in steps for each in step.get("luck", ()) if each["measure"] == "suffered")
        == lost
    )


def is_by_battle(game, event):
    decision = next(each for each in game.history if any(event is other for other in each.events))
    return not isinstance(decision.action, sim.EndPhase)
