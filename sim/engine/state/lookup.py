"""From the ids and labels that users give to unit numbers and cells."""

from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.engine.fog.redaction import known_board
from sim.engine.state.columns import EXITED, LOST, OFF_MAP
from sim.engine.state.position import Position


def unit_number(state: Position, id: str) -> int:
    """A unit on the map. Under fog, a hidden unit is refused like one that never was."""
    unit = state.index.get(id) if isinstance(id, str) else None
    if unit is not None and state.at[unit] != OFF_MAP:
        return unit
    if unit is not None and state.viewer in (None, state.units[unit].side):
        raise InputError.of(f"{id} {absence(state, unit)}")
    raise InputError.of(unknown("unit", id, (state.units[u].id for force in state.forces for u in force)))


def absence(state: Position, unit: int) -> str:
    return {LOST: "has been eliminated", EXITED: "has left the map"}.get(
        state.fate[unit], "has not arrived yet"
    )


def side_number(state: Position, name: str) -> int:
    sides = state.scenario.sides
    if name not in sides:
        raise InputError.of(unknown("side", name, sides))
    return sides.index(name)


def cell_number(state: Position, label: str) -> int:
    """Under fog, a place that the viewer has not found is unknown to it."""
    board = state.scenario.board
    if state.viewer is not None and not (isinstance(label, str) and board.labels.parse(label)):
        board = known_board(state)
    return board.cell(label)


def hex_name(state: Position, cell: int) -> str:
    """A label, with the place there if it has a name."""
    place = state.scenario.board.place_names.get(cell)
    if place is None or (state.viewer is not None and not state.knowledge[state.viewer].explored[cell]):
        return state.label(cell)
    return f"{state.label(cell)} ({place})"
