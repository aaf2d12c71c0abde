"""Straits, which only the side that controls both shores may pass."""

import numpy as np

from sim.board.board import Layer
from sim.engine.state.aspects import TERRAIN
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.rules.terrain import Terrain


def shut_straits(state: Position, side: int) -> list[int]:
    """The hexes of every strait of which the side does not control both shores."""
    return [cell for cell, _ in _shut(state, side)]


def closed_exits(state: Position, unit: int) -> int:
    """Bits for the directions that would take a unit that has stopped in a shut strait on through it."""
    if not state.came_from or (back := state.came_from[unit]) == NONE:
        return 0
    terrain, profile, here = state.terrain, state.profile[unit], state.at[unit]
    across = [
        terrain.grid.direction_of[shore - here] for cell, shore in _shut(state, profile.side) if cell == here
    ]
    if not across or back in across:
        return 0
    count, steps = terrain.grid.directions, terrain.open_steps("move", profile.words).item(here)
    closed = (1 << count) - 1 & ~(1 << back)
    for turn in (1, -1):  # the water on its own side reaches round as far as land or the strait
        direction = (back + turn) % count
        while direction not in across and steps >> direction & 1:
            closed &= ~(1 << direction)
            direction = (direction + turn) % count
    return closed


def strait_aspects(state: Position) -> int:
    return state.control_of(strait_shores(state)[1]) if state.scenario.rules.data.straits else 0


def strait_shores(state: Position) -> tuple[list[tuple[int, int]], Layer]:
    """Each shore with the one across from it, and all of them by cell."""
    return state.cached(TERRAIN, "straits", _shores, state.terrain)


def _shores(terrain: Terrain) -> tuple[list[tuple[int, int]], Layer]:
    straits, grid = terrain.rules.data.straits, terrain.grid
    pairs, shores = [], np.zeros(grid.size, bool)
    for name in terrain.rules.hexsides_named(straits.across if straits else ()):
        for cell, direction in np.argwhere(grid.by_cell(terrain.board.hexsides[name])).tolist():
            across = cell + grid.offsets[direction]
            pairs += [(cell, across), (across, cell)]
            shores[[cell, across]] = True
    return pairs, shores


def _shut(state: Position, side: int) -> list[tuple[int, int]]:
    control = state.control
    return [(a, b) for a, b in strait_shores(state)[0] if control[a] != side or control[b] != side]
