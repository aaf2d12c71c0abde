"""A cost field laid out for sweeps.

Lines are *striped*: each is cut into 32 equal runs, one to a lane, and its vector j holds the j-th hex of
every run. So a hex's neighbours, in its own line and in those beside it, are in the same lane of the same,
the next or the previous vector, and nothing has to be shuffled but at the ends of a line.
"""

import numpy as np

from sim.grid import Grid
from sim.paths.codes import CLOSED
from sim.paths.compiling import Array, aligned, index, kernel, reads, writes
from sim.paths.lanes import FAR, LANES
from sim.paths.scratch import PATH, scratch_for
from sim.paths.sweep_search import sweep_labels, sweep_route
from sim.paths.sweeps import GAVE_UP

_SHORTEST_LINE = 12  # hexes; shorter lines leave too many lanes idle
# A trial's loops over each line, past which a bucket queue is quicker: for whole maps, and for routes too.
_LOOPS_FOR_LABELS, _LOOPS_A_LINE = 90, 200


class Stripes:
    """A search here may give up: if it winds too much, or if its costs do not fit in 16 bits."""

    def __init__(self, grid: Grid, costs: Array, loops_a_line: int = _LOOPS_A_LINE) -> None:
        self.grid, self._costs = grid, costs
        self.suits_labels = True
        self._budget = loops_a_line * grid.lines
        self._cheapest = int(costs.min())
        self._dearest = max(int((costs + np.uint16(1)).max()) - 1, 0)  # CLOSED wraps round to 0.
        run = -(-grid.line_length // LANES)
        lanes, vectors = np.divmod(np.arange(grid.line_length), run)
        starts = np.append(grid.line_starts, grid.line_start(grid.lines))
        # A hex's first neighbour in a line beside its own is this much further along.
        leans = starts[:-1] + grid.stride - 1 - starts[1:]
        neighbours = sorted(grid.offsets)
        entries = np.array([neighbours, [grid.direction_of[-offset] for offset in neighbours]], np.int64)
        planes = aligned(grid.lines * grid.directions * run * LANES).reshape(grid.lines, grid.directions, -1)
        places = np.zeros(grid.size, np.int32)
        _stripe(costs, entries, grid.line_starts, vectors * LANES + lanes, planes, places)
        self._tables = planes, leans, places
        self._room = 2 * (grid.lines + 2) * (run + 2) * LANES + 2 * LANES + grid.lines + 2

    def label(self, seeds: Array, flags: Array, labels: Array) -> bool:
        """Fill `labels` by cell, unless it gives up. Flagged cells take one, but are not searched from."""
        return self._label(seeds, flags, labels) != GAVE_UP

    def try_from(self, seeds: Array) -> bool:
        """Whether sweeps finish. It also settles `suits_labels`."""
        left = self._label(seeds, np.zeros(self.grid.size, np.uint8), np.empty(self.grid.size, np.int32))
        self.suits_labels = self._budget - left <= _LOOPS_FOR_LABELS * self.grid.lines
        return left != GAVE_UP

    def _label(self, seeds: Array, flags: Array, labels: Array) -> int:
        room = scratch_for(self.grid).stripes(self._room)
        return sweep_labels(*self._tables, flags, room, self._budget, seeds, self._dearest, labels)

    def route(self, start: int, goal: int, flags: Array) -> tuple[list[int], int] | None:
        """A cheapest way and its cost, with ties broken as `reach_path` does; None if it finds none."""
        if not self._cheapest:  # Tracing back over free steps could go round in circles.
            return None
        scratch = scratch_for(self.grid)
        path = scratch.cells[PATH]
        length, ticks = sweep_route(
            *self._tables, flags, scratch.stripes(self._room), self._budget,
            self._costs, scratch.offsets, self.grid.axial, start, goal, self._cheapest, path,
        )  # fmt: skip
        return (path[length - 1 :: -1].tolist(), ticks) if length else None


def stripes_if_quicker(grid: Grid, costs: Array) -> Stripes | None:
    """None for a narrow map, or one on which a trial from near the middle gives up, as in a maze."""
    if grid.line_length < _SHORTEST_LINE or int(costs.min()) * max(grid.shape) >= FAR:
        return None
    stripes, open_cells = Stripes(grid, costs), np.flatnonzero(costs[:, 0] != CLOSED)
    seeds = open_cells[len(open_cells) // 2 :][:1].astype(np.int32)
    return stripes if stripes.try_from(seeds) else None


@kernel(
    reads(np.uint16, 2), reads(np.int64, 2), *[reads(np.int64)] * 2, writes(np.uint16, 3), writes(np.int32)
)
def _stripe(costs: Array, entries: Array, starts: Array, slots: Array, planes: Array, places: Array) -> None:
    """Fill in the cost of entering each hex from each side, and where each cell's label is kept."""
    span = planes.shape[2] + 2 * LANES
    for line in range(len(starts)):
        for along in range(len(slots)):
            places[index(starts[line] + along)] = (line + 1) * span + LANES + slots[along]
        for side in range(planes.shape[1]):
            plane, first, direction = planes[line, side], starts[line] + entries[0, side], entries[1, side]
            for slot in range(len(plane)):
                plane[slot] = FAR
            for along in range(len(slots)):
                plane[index(slots[along])] = costs[index(first + along), index(direction)]
