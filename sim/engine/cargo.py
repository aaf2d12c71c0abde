"""Room aboard units that carry others."""

from sim.engine.state.aspects import units_of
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


def _room(state: Position, carrier: int) -> int:
    """Nothing boards inside a holding, where any number of units stand side by side."""
    is_open = state.carrier[carrier] == ASHORE and not state.terrain.holdings[state.at[carrier]]
    return places_free(state, carrier) if is_open else -1


def can_take(state: Position, carrier: int, type: str) -> bool:
    places = state.units[carrier].kind.carries.get(type)
    return places is not None and places <= _room(state, carrier)


def boarding_cells(state: Position, side: int, type: str) -> list[int]:
    """The cells where a unit of this type could board."""
    carriers = state.cached(units_of(side), ("carriers", side), _carriers, state, side)
    return [cell for cell, places, free in carriers if places.get(type, free + 1) <= free]


def _carriers(state: Position, side: int) -> list[tuple[int, dict[str, int], int]]:
    units = state.units
    carriers = [unit for unit in state.forces[side] if units[unit].kind.carries]
    return [(state.at[unit], units[unit].kind.carries, _room(state, unit)) for unit in carriers]


def carrier_for(state: Position, unit: int, cell: int) -> int:
    """The friend in a cell that would take a unit aboard, or ASHORE."""
    counter = state.units[unit]
    for other in state.stacks.get(cell, ()) if state.scenario.rules.data.cargo else ():
        if other != unit and state.units[other].side == counter.side and can_take(state, other, counter.type):
            return other
    return ASHORE
