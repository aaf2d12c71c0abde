"""The combat phase: attacks from where units stand, attrition, and exploiting breakthroughs."""

from collections.abc import Callable

from sim.agents.greedy.attacks import AttackPlanner, Battle, Target
from sim.agents.greedy.prizes import Stakes
from sim.engine import (
    Position,
    Refused,
    attrition_orders,
    check_battle,
    contact,
    destinations,
    exploit_orders,
    offensive_refusal,
    parts_of,
    roll_modifier,
    suppose,
    why_not_fight,
)
from sim.game.actions import Action, Attrition, Exploit
from sim.game.spelling import actions_of


def plan_battles(stakes: Stakes, vary: Callable[[], float]) -> list[Battle]:
    state = stakes.state
    reachers: dict[int, list[int]] = {}
    for unit in stakes.friends if state.scenario.rules.data.table else ():
        cell = state.at[unit]
        if not why_not_fight(state, unit) and state.profile[unit].holds:
            reachers.setdefault(cell, []).append(unit)
    if not reachers and not state.aims:
        return []
    battles = AttackPlanner(stakes, state, reachers, lambda cell: 0).battles(vary)
    return [battle for battle in battles if not offensive_refusal(state, battle.units, battle.cell)]


def is_still_good(stakes: Stakes, battle: Battle) -> bool:
    """Earlier battles may have moved either side."""
    state = stakes.state
    if tuple([state.at[unit] for unit in battle.units]) != battle.origins:
        return False
    try:
        check_battle(state, battle.units, battle.cell)
    except Refused:
        return False
    return Target(stakes, state, battle.cell).confirmed(battle) is not None


def better_attrition(stakes: Stakes, battles: list[Battle]) -> Action | None:
    """Attrition on a front where it promises more than the battles that it would rule out."""
    state = stakes.state
    for action in actions_of(state, attrition_orders(state)) if state.phase.wears_down else ():
        assert isinstance(action, Attrition)
        there = [battle for battle in battles if state.scenario.fronts[action.front][battle.cell]]
        if any(state.profile[unit].assault for battle in there for unit in battle.units):
            continue
        if not there or _attrition_value(stakes, action.front) > sum(battle.value for battle in there):
            return action
    return None


def _attrition_value(stakes: Stakes, front: str) -> float:
    state, rules = stakes.state, stakes.state.scenario.rules.data.attrition
    assert rules
    touching = contact(state, list(state.scenario.fronts).index(front))
    factors = sum(map(state.strength, touching.units))
    modifier = roll_modifier(state, touching, factors, [])
    victims = sorted(
        float(state.strength(u)) for cell in touching.cells for u in state.defenders(cell, stakes.side)
    )
    value = 0.0
    for roll, chance in rules.roll_chances.items():
        counters, hexes = rules.counters_and_hexes(roll + modifier, factors)
        value += float(chance) * (sum(victims[:counters]) + hexes * stakes.weights.ground * stakes.typical)
    return value


def next_exploiter(stakes: Stakes) -> Action | None:
    """A unit to put on a breakthrough hex, if it would have somewhere to go from there."""
    state = stakes.state
    for option in [] if any(state.has_moved) or any(state.has_fought) else exploit_orders(state):
        unit, cell = parts_of(option)[1:3]
        if not stakes.is_sole_garrison(unit) and _has_outlet(state, unit, cell):
            return Exploit(state.units[unit].id, state.label(cell))
    return None


def _has_outlet(state: Position, unit: int, cell: int) -> bool:
    """Whether all that would be over the stacking limit could move off."""
    rules = state.scenario.rules.data.exploitation
    assert rules
    supposed = suppose(state, {unit: cell}, gain=frozenset({rules.status}))
    excess = supposed.load[cell] - state.terrain.stacking_limits.item(cell)
    return bool(len(destinations(supposed, state.phasing, [unit]).cells) > max(1, excess + 1))
