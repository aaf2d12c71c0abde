"""Marching off the map."""

from collections.abc import Sequence

import numpy as np

from sim.engine.arrival import is_locked
from sim.engine.codes import Refused, refuse_if
from sim.engine.facts import unit_facts
from sim.engine.movement.allowance import ticks_left
from sim.engine.movement.listing import why_not_move
from sim.engine.movement.reach import path_onward, search
from sim.engine.orders import Parts, Verb, order
from sim.engine.overlays.control import hexes_where
from sim.engine.overlays.flags import march_aspects
from sim.engine.procedures.changes import leave_map
from sim.engine.procedures.marching import march
from sim.engine.procedures.referee import Deed, Referee
from sim.engine.state.aspects import PHASE
from sim.engine.state.position import Position


def _is_edge(state: Position, cell: int) -> bool:
    return (
        bool(state.terrain.present[cell])
        and len(state.terrain.neighbours(cell)) < state.terrain.grid.directions
    )


def _exit_ticks(state: Position, unit: int, cell: int) -> int | None:
    """The cost of the step off the map, where there is one."""
    is_edge = _is_edge(state, cell)
    rows = [
        row
        for row in state.scenario.rules.data.exit
        if is_edge and row.applies(unit_facts(state, unit, cell))
    ]
    return min((state.scenario.ticks(row.cost) for row in rows), default=None)


def open_exits(state: Position) -> list[int]:
    """The edge hexes from which some unit on the map could leave it, if it were there."""
    found: set[int] = set()
    for row in state.scenario.rules.data.exit:
        for profile, unit in {state.profile[unit]: unit for force in state.forces for unit in force}.items():
            cells = hexes_where(state, profile.side, row, profile.words, unit).nonzero()[0].tolist()
            found.update(cell for cell in cells if _is_edge(state, cell))
    return sorted(found)


def exit_cells(state: Position, unit: int) -> list[int]:
    """The edge hexes that a unit can reach with enough left to go on."""
    profile, left = state.profile[unit], ticks_left(state, unit)
    if why_not_move(state, unit) or not left or is_locked(state, unit):
        return []
    rows = state.scenario.rules.data.exit
    possible = np.any([hexes_where(state, profile.side, row, profile.words, unit) for row in rows], axis=0)
    found = state.cached(
        PHASE | march_aspects(state, profile.side), ("reach", unit, left), search, state, profile.side, [unit]
    )
    near = possible[found.cells] & (found.onward >= 0)
    ends = zip(found.cells[near].tolist(), found.onward[near].tolist(), strict=True)
    return [
        cell
        for cell, spent in ends
        if (cost := _exit_ticks(state, unit, cell)) is not None and spent + cost <= left
    ]


def exit_orders(state: Position, units: Sequence[int]) -> list[int]:
    return [order(Verb.EXIT, unit, cell) for unit in units for cell in exit_cells(state, unit)]


def plan_exit(state: Position, leaving: Parts) -> Deed:
    unit, cell = leaving.unit, leaving.cell
    refuse_if(why_not_move(state, unit), unit)
    if _exit_ticks(state, unit, cell) is None:
        raise Refused("no-exit", unit, cell)
    if cell not in exit_cells(state, unit):
        raise Refused("exit-too-far", unit, cell)
    path, ticks = path_onward(state, unit, cell)

    def leave(referee: Referee) -> None:
        if path[1:]:
            march(referee, unit, path, "move", ticks)
        leave_map(referee, unit, "it marched off the map")

    return leave
