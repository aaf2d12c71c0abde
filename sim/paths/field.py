"""Cheapest costs across a whole map."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.grid import Grid
from sim.paths.codes import BLOCKED, CLOSED, UNREACHED
from sim.paths.compiling import Array, exactly
from sim.paths.field_search import flood, meet, to_points
from sim.paths.scratch import PATH, scratch_for
from sim.paths.stripes import Stripes, stripes_if_quicker

_SWEEP_FROM = 0.1  # of the map's width: the distance from which sweeps find a route sooner than a queue


class TooDear(InputError, OverflowError):
    """A way costs more ticks than a label holds."""


class CostField:
    """One class's `uint16[cell, direction]` costs, which must not change afterwards.

    Of an overlay's flags, searches here honour only BLOCKED and DEAD_END. A search whose costs come within
    a step of `UNREACHED` raises `TooDear`.

    Searches sweep where that is quicker, and otherwise use a bucket queue. The choice depends on the costs
    and the question alone, so a route is the same whatever was asked before it.
    """

    def __init__(self, grid: Grid, costs2d: Array) -> None:
        self.grid = grid
        self.costs = exactly(costs2d, np.uint16)
        if self.costs.shape != (grid.size, grid.directions):
            raise ValueError(f"costs of shape {self.costs.shape} do not fit the grid")

    def distances(self, start: int, ticks_per_point: float) -> NDArray[np.float64]:
        """`[row, column]` of the least cost from a cell, in points; infinite where there is no way."""
        grid = self.grid
        by_line = np.empty((grid.lines, grid.line_length))
        labels = scratch_for(grid).cells[PATH, : grid.size]  # New memory would cost as much as the search.
        self._label(np.array([start], np.int32), None, False, labels)
        to_points(labels, grid.line_starts, ticks_per_point, by_line)
        return by_line.T if grid.kind == "flat" else by_line

    def ticks_from(
        self, seeds: Array, flags: Array | None = None, reverse: bool = False
    ) -> NDArray[np.int32]:
        """`[cell]` of the least cost from the nearest seed, or UNREACHED.

        With `reverse` it is the cost to the nearest seed, for a mover that starts in the cell. That mover
        may leave its own cell, and enter a seed, whatever their flags.
        """
        labels = np.empty(self.grid.size, np.int32)
        overlay = None if flags is None else self._overlay(flags)
        self._label(seeds, overlay, reverse, labels)
        if overlay is not None and not reverse:
            labels[(overlay & BLOCKED) != 0] = UNREACHED
            labels[exactly(seeds, np.int32)] = 0
        return labels

    def route(self, start: int, goal: int, flags: Array | None = None) -> tuple[list[int], int] | None:
        """The cells of a cheapest way from start to goal and its cost, or None if there is none."""
        grid, overlay = self.grid, self._overlay(flags)
        if not (0 <= start < grid.size and 0 <= goal < grid.size):
            raise IndexError(f"cell {start} or {goal} is out of range")
        if overlay[goal] & BLOCKED and goal != start:
            return None
        is_long = grid.distance(start, goal) ** 2 >= _SWEEP_FROM**2 * grid.size
        if is_long and self._stripes and (found := self._stripes.route(start, goal, overlay)):
            return found
        near = scratch_for(grid)
        far = near.spare(grid)
        length, ticks, dearest_label = meet(
            self.costs, self._back_costs, near.offsets, self._shift, overlay, grid.axial,
            start, goal, near.cells, near.queue, far.cells, far.queue,
        )  # fmt: skip
        _check_fits(dearest_label)
        return (near.cells[PATH, length - 1 :: -1].tolist(), ticks) if length else None

    def _label(self, seeds: Array, flags: Array | None, reverse: bool, labels: Array) -> None:
        """Fill `labels`. Flagged cells take one, but are not searched from."""
        stripes = self._back_stripes if reverse else self._stripes
        overlay = self._no_flags if flags is None else flags
        if not (stripes and stripes.suits_labels and stripes.label(seeds, overlay, labels)):
            scratch, costs = scratch_for(self.grid), self._back_costs if reverse else self.costs
            labels.fill(UNREACHED)
            _check_fits(
                flood(
                    costs, scratch.offsets, self._shift, overlay, seeds, labels, scratch.cells, scratch.queue
                )
            )

    def _overlay(self, flags: Array | None) -> Array:
        overlay = self._no_flags if flags is None else exactly(flags, np.uint8)
        if overlay.shape != (self.grid.size,):
            raise ValueError(f"flags of shape {overlay.shape} do not fit the grid")
        return overlay

    @cached_property
    def _no_flags(self) -> Array:
        return np.zeros(self.grid.size, np.uint8)

    @cached_property
    def _stripes(self) -> Stripes | None:
        return stripes_if_quicker(self.grid, self.costs)

    @cached_property
    def _back_stripes(self) -> Stripes | None:
        return stripes_if_quicker(self.grid, self._back_costs)

    @cached_property
    def _shift(self) -> int:
        """The widest buckets that the cheapest step allows, as a power of two."""
        return max(int(self.costs.min()).bit_length() - 1, 0)

    @cached_property
    def _back_costs(self) -> Array:
        """`[cell, direction]` of the step into the cell from its neighbour in that direction."""
        grid, back = self.grid, np.empty_like(self.costs)
        for direction in range(grid.directions):
            back[:, direction] = grid.from_neighbour(self.costs[:, grid.opposite(direction)], direction)
        return back


def _check_fits(dearest_label: int) -> None:
    if dearest_label > UNREACHED - CLOSED:
        raise TooDear.of(
            f"a way across this map costs more than {UNREACHED - 2 * CLOSED:,} ticks; "
            "use lower costs, or fewer kinds of fraction in them"
        )
