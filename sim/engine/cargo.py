"""Room aboard units that carry others."""

from sim.engine.state.columns import ASHORE
from sim.engine.state.position import Position


def cargo_of(state: Position, unit: int) -> list[int]:
    return [other for other in state.stacks.get(state.at[unit], ()) if state.carrier[other] == unit]


def all_aboard(state: Position, unit: int) -> list[int]:
    """A unit's cargo, and what that is carrying."""
    if not state.profile[unit].is_carrier:
        return []
    return [each for other in cargo_of(state, unit) for each in (other, *all_aboard(state, other))]


def places_free(state: Position, carrier: int) -> int:
    units = state.units
    kind = units[carrier].kind
    return kind.capacity - sum([kind.carries[units[unit].type] for unit in cargo_of(state, carrier)])


def types_taken(state: Position, carrier: int) -> list[str]:
    """Those that it has room for. Nothing boards inside a holding, where any number stand side by side."""
    carries = state.units[carrier].kind.carries
    if not carries or state.carrier[carrier] != ASHORE or state.terrain.holdings[state.at[carrier]]:
        return []
    free = places_free(state, carrier)
    return [type for type, places in carries.items() if places <= free]


def berths(state: Position, side: int) -> list[tuple[str, int]]:
    """Each type of unit that could board a side's carrier, with the cell where it could."""
    profile, at = state.profile, state.at
    return [
        (type, at[u]) for u in state.forces[side] if profile[u].is_carrier for type in types_taken(state, u)
    ]


def boarding_cells(state: Position, side: int, type: str) -> list[int]:
    return [cell for taken, cell in berths(state, side) if taken == type]


def carrier_for(state: Position, unit: int, cell: int) -> int:
    """The friend in a cell that would take a unit aboard, or ASHORE."""
    counter = state.units[unit]
    for other in state.stacks.get(cell, ()) if state.scenario.rules.data.cargo else ():
        if (
            other != unit
            and state.units[other].side == counter.side
            and counter.type in types_taken(state, other)
        ):
            return other
    return ASHORE
