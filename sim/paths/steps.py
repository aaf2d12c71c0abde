"""What is connected to what, counting steps and ignoring their cost."""

import numpy as np
from numpy.typing import NDArray

from sim.grid import Grid
from sim.paths.bitboards import EXITS, REACHED, ROWS, UNLIMITED, spread_bits
from sim.paths.codes import BLOCKED, DEAD_END
from sim.paths.compiling import INTEGER, Array, exactly, kernel, reads, writes


class StepSet:
    """The steps that are open: bit d of `open_steps[cell]` for the one in direction d.

    Searches start from `seeds`, `bool[cell]`, honour BLOCKED and DEAD_END in `flags`, and take at most
    `limit` steps, or any number for None.
    """

    def __init__(self, grid: Grid, open_steps: Array) -> None:
        self.grid = grid
        self.open_steps = self._by_cell(open_steps, np.uint8)
        self._offsets = np.array(grid.offsets, np.int64)
        self._along = grid.direction_of[1], grid.direction_of[-1]
        spare_words = max(grid.offsets) // 64 + 2
        self._words = grid.size // 64 + 1 + 2 * spare_words
        self._bytes = slice(8 * spare_words, 8 * spare_words + (grid.size + 7) // 8)
        self._steps = self._step_boards()

    def spread(self, seeds: Array, flags: Array, limit: int | None) -> NDArray[np.bool_]:
        """`[cell]` of whether it is reached. The seeds are."""
        flags = self._by_cell(flags, np.uint8)
        seed_bits = _pack(self._by_cell(seeds, np.bool_))
        boards = np.zeros((ROWS, self._words), np.uint64)
        as_bytes = boards.view(np.uint8)[:, self._bytes]
        as_bytes[REACHED] = seed_bits
        # A BLOCKED cell is searched as a dead end, and struck out afterwards.
        as_bytes[EXITS] = seed_bits | ~_pack(flags & (BLOCKED | DEAD_END))
        spread_bits(self._steps, self._offsets, *self._along, self._limit(limit), boards)
        reached = seed_bits | (as_bytes[REACHED] & ~_pack(flags & BLOCKED))
        return np.unpackbits(reached, count=self.grid.size, bitorder="little").view(np.bool_)

    def hops(self, seeds: Array, flags: Array, limit: int | None) -> NDArray[np.int32]:
        """`[cell]` of the steps from the nearest seed, or -1 if it is not reached."""
        seeds, flags = self._by_cell(seeds, np.bool_), self._by_cell(flags, np.uint8)
        hops, queue = np.full(self.grid.size, -1, np.int32), np.empty(self.grid.size, np.int32)
        _breadth_first(self.open_steps, self._offsets, seeds, flags, self._limit(limit), hops, queue)
        return hops

    def _limit(self, limit: int | None) -> int:
        return UNLIMITED if limit is None or limit >= self.grid.size else max(limit, 0)

    def _by_cell(self, values: Array, dtype: type) -> Array:
        array = exactly(values, dtype)
        if array.shape != (self.grid.size,):
            raise ValueError(f"an array of shape {array.shape} does not fit the grid")
        return array

    def _step_boards(self) -> Array:
        boards = np.zeros((self.grid.directions, self._words), np.uint64)
        for direction, offset in enumerate(self.grid.offsets):
            is_open = self.open_steps & (1 << direction)
            is_open[slice(-offset, None) if offset > 0 else slice(-offset)] = 0  # Steps out of the array.
            boards[direction].view(np.uint8)[self._bytes] = _pack(is_open)
        return np.ascontiguousarray(boards.T)


def _pack(values: Array) -> Array:
    return np.packbits(values, bitorder="little")


@kernel(reads(np.uint8), reads(np.int64), reads(np.bool_), reads(np.uint8), INTEGER, *[writes(np.int32)] * 2)
def _breadth_first(
    open_steps: Array, offsets: Array, seeds: Array, flags: Array, limit: int, hops: Array, queue: Array
) -> None:
    head = tail = 0
    for cell in range(len(seeds)):
        if seeds[cell]:
            hops[cell], queue[tail] = 0, cell
            tail += 1
    while head < tail and hops[queue[head]] != limit:
        here = queue[head]
        head += 1
        if flags[here] & DEAD_END and not seeds[here]:
            continue
        for direction in range(len(offsets)):
            to = here + offsets[direction]
            is_open = open_steps[here] >> direction & 1 and 0 <= to < len(hops)
            if is_open and hops[to] < 0 and not flags[to] & BLOCKED:
                hops[to], queue[tail] = hops[here] + 1, to
                tail += 1
