"""Battles that are all declared before the first is rolled. Each is numbered by its first attacker."""

from collections import defaultdict

from sim.engine.combat.attackers import why_not_join
from sim.engine.combat.battle import Battle
from sim.engine.facts import facts_of
from sim.engine.procedures.referee import Referee
from sim.engine.state.columns import ATTACKED, DECLARED, NONE, OFF_MAP
from sim.engine.state.position import Position
from sim.rules.matching import matches


def is_declaring(state: Position) -> bool:
    tests = state.scenario.rules.data.combat.declared
    return tests is not None and state.phase.wears_down and matches(tests, facts_of(state, NONE))


def has_rolled(state: Position) -> bool:
    return 1 in state.was_attacked


def declared_battles(state: Position) -> dict[int, Battle]:
    """Those still to be fought, by whoever is left where they could fight it."""
    members: dict[int, list[int]] = defaultdict(list)
    for unit, number in enumerate(state.declared_in):
        if number != NONE and state.at[unit] != OFF_MAP:
            members[number].append(unit)
    battles = {}
    for number, units in members.items():
        defenders = [
            u for u in units if state.profile[u].side != state.phasing and state.has_defended[u] != ATTACKED
        ]
        cells = tuple(dict.fromkeys(state.at[unit] for unit in defenders))
        own = [unit for unit in units if state.has_fought[unit] == DECLARED]
        if attackers := tuple(unit for unit in own if cells and not why_not_join(state, unit, cells)):
            picked = tuple(defenders) if state.scenario.rules.data.combat.part_of_stack else ()
            battles[number] = Battle(attackers, cells, picked)
    return battles


def declared_battle(state: Position, unit: int) -> Battle | None:
    return (
        declared_battles(state).get(state.declared_in[unit])
        if state.declared_in and state.has_fought[unit] == DECLARED
        else None
    )


def declare(referee: Referee, battle: Battle) -> None:
    state, defenders = referee.state, battle.engagement(referee.state).defenders
    for unit in battle.attackers:
        state.has_fought[unit] = DECLARED
    for unit in defenders:
        state.has_defended[unit] = state.has_defended[unit] or DECLARED
    for unit in (*battle.attackers, *defenders):
        state.declared_in[unit] = battle.attackers[0]
    hexes = list(map(state.label, battle.cells))
    referee.announce(
        {
            "event": "declared",
            "attackers": state.ids(battle.attackers),
            "defenders": state.ids(defenders),
            "hexes": hexes,
        }
    )
