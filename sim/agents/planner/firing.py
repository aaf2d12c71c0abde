"""From where each enemy stack could be fired at."""

from collections.abc import Sequence

import numpy as np

from sim.agents.planner.kernels.layout import Records
from sim.engine import TERRAIN, Position, cells_within, is_in_sight

_NO_SIGHTS = np.zeros((0, 0), np.uint8)


def sights(state: Position, targets: Sequence[int]) -> Records:
    """`[target, cell]`: the range of a clear line of fire, or 0."""
    data = state.scenario.rules.data
    if not (data.fire and targets):
        return _NO_SIGHTS
    if data.sight.units:
        return np.array([_ranges(state, target) for target in targets])
    return np.array([state.cached(TERRAIN, ("ranges", target), _ranges, state, target) for target in targets])


def _ranges(state: Position, target: int) -> Records:
    rows, found = state.scenario.rules.data.fire, np.zeros(len(state.control), np.uint8)
    is_indirect = not all(row.needs_sight for row in rows)
    for cell in cells_within(state, target, max(row.hexes for row in rows)):
        if cell != target and (is_indirect or is_in_sight(state, cell, target)):
            found[cell] = state.terrain.grid.distance(cell, target)
    return found
