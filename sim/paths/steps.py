"""What is connected to what, counting steps and ignoring their cost."""

import numpy as np

from sim.grid import Grid
from sim.paths.codes import BLOCKED, DEAD_END
from sim.paths.compiling import INTEGER, Array, exactly, kernel, reads, writes


class StepSet:
    def __init__(self, grid: Grid, open_steps: Array) -> None:
        self.grid = grid
        self.open_steps = exactly(open_steps, np.uint8)
        self._offsets = np.array(grid.offsets, np.int64)

    def spread(self, seeds, flags, limit):
        return self.hops(seeds, flags, limit) >= 0

    def hops(self, seeds, flags, limit):
        size = self.grid.size
        if not len(seeds) == len(flags) == len(self.open_steps) == size:
            raise ValueError("the arrays do not fit the grid")
        hops = np.full(size, -1, np.int32)
        _breadth_first(
            self.open_steps,
            self._offsets,
            seeds,
            flags,
            size if limit is None else limit,
            hops,
            np.empty(size, np.int32),
        )
        return hops


@kernel(
    reads(np.uint8),
    reads(np.int64),
    reads(np.bool_),
    reads(np.uint8),
    INTEGER,
    writes(np.int32),
    writes(np.int32),
)
def _breadth_first(
    open_steps: Array, offsets: Array, seeds: Array, flags: Array, limit: int, hops: Array, queue: Array
) -> None:
    head = tail = 0
    for cell in range(len(seeds)):
        if seeds[cell]:
            hops[cell] = 0
            queue[tail] = cell
            tail += 1
    while head < tail and hops[queue[head]] < limit:
        here = queue[head]
        head += 1
        if flags[here] & DEAD_END and not seeds[here]:
            continue
        for direction in range(len(offsets)):
            to = here + offsets[direction]
            is_open = open_steps[here] >> direction & 1 and 0 <= to < len(hops)
            if is_open and hops[to] < 0 and not flags[to] & BLOCKED:
                hops[to] = hops[here] + 1
                queue[tail] = to
                tail += 1
