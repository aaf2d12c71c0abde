"""The combat phase: attacks from where units stand, attrition, and exploiting breakthroughs."""

from collections.abc import Callable

from sim.agents.greedy.attacks import AttackPlanner, Battle, Target
from sim.agents.greedy.prizes import Stakes
from sim.core.errors import IllegalAction
from sim.game.actions import Action, Attrition
from sim.game.attrition import attrition_options, contact, roll_modifier
from sim.game.battles import check_battle, may_attack_now
from sim.game.exploitation import exploit_options
from sim.game.fronts import offensive_refusal
from sim.movement.reach import destinations
from sim.position.state import State


def plan_battles(stakes: Stakes, vary: Callable[[], float]) -> list[Battle]:
    state = stakes.state
    reachers: dict[int, list[int]] = {}
    for unit in stakes.friends if state.scenario.rules.data.table else ():
        cell = state.at[unit]
        if may_attack_now(state, unit) and state.profile[unit].holds:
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
    except IllegalAction:
        return False
    return Target(stakes, state, battle.cell).confirmed(battle) is not None


def better_attrition(stakes: Stakes, battles: list[Battle]) -> Action | None:
    """Attrition on a front where it promises more than the battles that it would rule out."""
    state = stakes.state
    for action in attrition_options(state) if state.phase == "combat" else ():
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
    touching = contact(state, front)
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
    for action in [] if state.moved or state.fought else exploit_options(state):
        unit, cell = state.index[action.unit], state.scenario.board.cell(action.hex)
        if not stakes.is_sole_garrison(unit) and _has_outlet(state, unit, cell):
            return action
    return None


def _has_outlet(state: State, unit: int, cell: int) -> bool:
    """Whether all that would be over the stacking limit could move off."""
    rules = state.scenario.rules.data.exploitation
    assert rules
    supposed = state.copy()
    supposed.put(unit, cell)
    supposed.reword(unit, frozenset({rules.status}))
    supposed.spent[unit] = 0
    excess = supposed.load[cell] - state.terrain.stacking_limits.item(cell)
    return bool(len(destinations(supposed, state.phasing, [unit]).cells) > max(1, excess + 1))
