"""Room aboard units that carry others."""

from sim.position.state import ASHORE, State


def places_free(state: State, carrier: int) -> int:
    kind = state.units[carrier].kind
    return kind.capacity - sum(kind.carries[state.units[unit].type] for unit in state.cargo(carrier))


def can_take(state: State, carrier: int, type: str) -> bool:
    """Nothing boards inside a holding, where any number of units stand side by side."""
    places = state.units[carrier].kind.carries.get(type)
    return (
        places is not None
        and state.carrier[carrier] == ASHORE
        and not state.terrain.holdings[state.at[carrier]]
        and places <= places_free(state, carrier)
    )


def berths(state: State, side: int, type: str) -> list[int]:
    """The cells where a unit of this type could board."""
    units = state.units
    carriers = [unit for unit in state.forces[side] if type in units[unit].kind.carries]
    return [state.at[unit] for unit in carriers if can_take(state, unit, type)]


def carrier_for(state: State, unit: int, cell: int) -> int:
    """The friend in a cell that would take a unit aboard, or ASHORE."""
    counter = state.units[unit]
    for other in state.stacks.get(cell, ()):
        if other != unit and state.units[other].side == counter.side and can_take(state, other, counter.type):
            return other
    return ASHORE
