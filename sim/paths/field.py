"""Cheapest costs across a whole map."""

from functools import cached_property

import numpy as np

from sim.grid import Grid
from sim.paths.codes import BLOCKED, DEAD_END, UNREACHED
from sim.paths.compiling import exactly
from sim.paths.dial import flood
from sim.paths.moves import reach_path, reach_rules
from sim.paths.scratch import scratch_for


class CostField:
    def __init__(self, grid: Grid, costs2d):
        self.grid = grid
        self.costs = exactly(costs2d, np.uint16)
        if self.costs.shape != (grid.size, grid.directions):
            raise ValueError("the costs do not fit the grid")

    @cached_property
    def _reversed(self):
        grid = self.grid
        return np.stack(
            [grid.from_neighbour(self.costs[:, grid.opposite(d)], d) for d in range(grid.directions)], axis=1
        )

    def distances(self, start, ticks_per_point):
        ticks = self.grid.by_position(self.ticks_from(np.array([start], np.int32)))
        return np.where(ticks == UNREACHED, np.inf, ticks / ticks_per_point)

    def ticks_from(self, seeds, flags=None, reverse=False):
        flags = np.zeros(self.grid.size, np.uint8) if flags is None else flags
        if len(flags) != self.grid.size:
            raise ValueError("the flags do not fit the grid")
        labels = np.full(self.grid.size, UNREACHED, np.int32)
        if flood(
            self._reversed if reverse else self.costs,
            flags,
            seeds,
            reverse,
            labels,
            *scratch_for(self.grid).arrays,
        ):
            raise OverflowError("a total cost does not fit in 31 bits")
        return labels

    def route(self, start, goal, flags=None):
        none = np.zeros((1, self.grid.size), np.uint8)
        overlays = none if flags is None else flags[None] & (BLOCKED | DEAD_END)
        return reach_path(
            self.grid,
            self.costs[None],
            none,
            overlays,
            (start, UNREACHED, 0, 0, 0),
            reach_rules(False, False, False, 0, 0, 0),
            goal,
        )
