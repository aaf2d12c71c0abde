"""Which units are engaged: in an enemy's zone, with that enemy in theirs."""

from itertools import chain

from sim.engine.state.aspects import PHASE
from sim.engine.state.columns import NONE, OFF_MAP
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.scenario.units import NO_ZONE


def _exerts(state: Position, unit: int, cell: int) -> bool:
    profile, here = state.profile[unit], state.at[unit]
    steps = state.terrain.open_steps("zone", profile.words, (), state.control[cell] == profile.side)
    return profile.zone_class != NO_ZONE and bool(
        steps.item(here) >> state.terrain.grid.direction_of[cell - here] & 1
    )


def _is_in_contact(state: Position, unit: int, cell: int) -> bool:
    enemies = state.defenders(cell, state.profile[unit].side)
    return (
        bool(enemies)
        and _exerts(state, unit, cell)
        and any(_exerts(state, enemy, state.at[unit]) for enemy in enemies)
    )


def note_engagements(state: State) -> None:
    """As combat begins. A unit stays engaged for as long as it stays in that hex."""
    for unit in chain(*state.forces) if state.engaged_at else ():
        state.engaged_at[unit] = state.at[unit] if _is_in_any_contact(state, unit) else NONE
    state.changed(PHASE)


def _is_in_any_contact(state: Position, unit: int) -> bool:
    side, near = state.profile[unit].side, state.terrain.neighbours(state.at[unit])
    return any(state.enemy_holds(cell, side) and _is_in_contact(state, unit, cell) for _, cell in near)


def is_engaged(state: Position, unit: int) -> bool:
    if state.at[unit] == OFF_MAP:
        return False
    return (
        state.engaged_at[unit] == state.at[unit]
        if state.phase.fights and state.engaged_at
        else _is_in_any_contact(state, unit)
    )


def is_engaged_with(state: Position, unit: int, cell: int) -> bool:
    """For a neighbouring hex."""
    enemies = state.defenders(cell, state.profile[unit].side)
    return (
        is_engaged(state, unit)
        and any(is_engaged(state, enemy) for enemy in enemies)
        and _is_in_contact(state, unit, cell)
    )
