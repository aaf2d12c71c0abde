"""Room aboard units that carry others."""

from sim.engine.state.columns import ASHORE
from sim.engine.state.position import Position


def cargo_of(state: Position, unit: int) -> list[int]:
    return [other for other in state.stacks.get(state.at[unit], ()) if state.carrier[other] == unit]


def all_aboard(state: Position, unit: int) -> list[int]:
    """A unit's cargo, and what that is carrying."""
    cargo = cargo_of(state, unit) if state.units[unit].kind.capacity else []
    return [each for other in cargo for each in (other, *all_aboard(state, other))]


def places_free(state: Position, carrier: int) -> int:
    kind = state.units[carrier].kind
    return kind.capacity - sum(kind.carries[state.units[unit].type] for unit in cargo_of(state, carrier))


def can_take(state: Position, carrier: int, type: str) -> bool:
    """Nothing boards inside a holding, where any number of units stand side by side."""
    places = state.units[carrier].kind.carries.get(type)
    return (
        places is not None
        and state.carrier[carrier] == ASHORE
        and not state.terrain.holdings[state.at[carrier]]
        and places <= places_free(state, carrier)
    )


def boarding_cells(state: Position, side: int, type: str) -> list[int]:
    """The cells where a unit of this type could board."""
    units = state.units
    carriers = [unit for unit in state.forces[side] if type in units[unit].kind.carries]
    return [state.at[unit] for unit in carriers if can_take(state, unit, type)]


def carrier_for(state: Position, unit: int, cell: int) -> int:
    """The friend in a cell that would take a unit aboard, or ASHORE."""
    counter = state.units[unit]
    for other in state.stacks.get(cell, ()) if state.scenario.rules.data.cargo else ():
        if other != unit and state.units[other].side == counter.side and can_take(state, other, counter.type):
            return other
    return ASHORE
