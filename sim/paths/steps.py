"""What is connected to what, counting steps and ignoring their cost."""

import numpy as np
from numpy.typing import NDArray

from sim.grid import Grid
from sim.paths.bitboards import ROWS, UNLIMITED, spread_bits
from sim.paths.cellsets import CellSet, pack, unpack
from sim.paths.codes import BLOCKED, DEAD_END
from sim.paths.compiling import INTEGER, Array, exactly, kernel, reads, writes

_NOWHERE = -1


class StepSet:
    """The steps that are open: bit d of `open_steps[cell]` for the one in direction d.

    Searches start from `seeds`, `bool[cell]`, honour BLOCKED and DEAD_END in `flags`, and take at most
    `limit` steps, or any number for None.
    """

    def __init__(self, grid: Grid, open_steps: Array) -> None:
        self.grid = grid
        self.open_steps = self._by_cell(open_steps, np.uint8)
        self._offsets = np.array(grid.offsets, np.int64)
        self.sorted_offsets = np.sort(self._offsets)
        self._words = grid.size // 64 + 1
        self.spare_words = max(grid.offsets) // 64 + 2
        self.boards = self._step_boards()

    def spread(self, seeds: Array, flags: Array, limit: int | None) -> NDArray[np.bool_]:
        """`[cell]` of whether it is reached. The seeds are."""
        seeds, flags = self._by_cell(seeds, np.bool_), self._by_cell(flags, np.uint8)
        reached = self.spread_set(pack(seeds), pack(flags, BLOCKED), pack(flags, DEAD_END), limit)
        return unpack(reached, self.grid.size)

    def spread_set(self, seeds: CellSet, blocked: CellSet, dead_ends: CellSet, limit: int | None) -> CellSet:
        """`spread`, from sets to a set."""
        boards, reached = np.empty((ROWS, self.boards.shape[1]), np.uint64), np.empty(self._words, np.uint64)
        spread_bits(
            self.boards, self.sorted_offsets, self.spare_words,
            seeds, blocked, dead_ends, self.kernel_limit(limit), boards, reached,
        )  # fmt: skip
        return reached

    def hops(self, seeds: Array, flags: Array, limit: int | None) -> NDArray[np.int32]:
        """`[cell]` of the steps from the nearest seed, or -1 if it is not reached."""
        return self._search(seeds, flags, limit, _NOWHERE)[0]

    def trail(self, seeds: Array, flags: Array, limit: int | None, end: int) -> list[int]:
        """The cells of a shortest way from a seed to `end`; none if it is not reached."""
        cells: list[int] = self._search(seeds, flags, limit, end)[1].tolist()
        return cells

    def _search(self, seeds: Array, flags: Array, limit: int | None, end: int) -> tuple[Array, Array]:
        size = self.grid.size
        if not (len(seeds) == len(flags) == size > end):
            raise ValueError("the seeds, the flags or the end do not fit the grid")
        hops, queue = np.empty(size, np.int32), np.empty(size, np.int32)
        length = _breadth_first(
            self.open_steps, self._offsets, seeds, flags, self.kernel_limit(limit), end, hops, queue
        )
        return hops, queue[:length]

    def kernel_limit(self, limit: int | None) -> int:
        return UNLIMITED if limit is None or limit >= self.grid.size else max(limit, 0)

    def _by_cell(self, values: Array, dtype: type) -> Array:
        array = exactly(values, dtype)
        if array.shape != (self.grid.size,):
            raise ValueError(f"an array of shape {array.shape} does not fit the grid")
        return array

    def _step_boards(self) -> Array:
        boards = np.empty((self.grid.directions, self._words + 2 * self.spare_words), np.uint64)
        before = 64 * self.spare_words
        for board, (offset, direction) in zip(boards, sorted(self.grid.direction_of.items()), strict=True):
            first, last = max(-offset, 0), self.grid.size - max(offset, 0)  # No step may leave the array.
            is_open = np.zeros(64 * len(board), np.uint8)
            is_open[before + first : before + last] = self.open_steps[first:last] & (1 << direction)
            board[:] = np.packbits(is_open, bitorder="little").view(np.uint64)
        return boards


@kernel(
    reads(np.uint8),
    reads(np.int64),
    reads(np.bool_),
    reads(np.uint8),
    *[INTEGER] * 2,
    *[writes(np.int32)] * 2,
)
def _breadth_first(
    open_steps: Array,
    offsets: Array,
    seeds: Array,
    flags: Array,
    limit: int,
    end: int,
    hops: Array,
    queue: Array,
) -> int:
    """It stops at `end`, leaves the way there in `queue`, and returns that way's length."""
    head = tail = 0
    for cell in range(len(seeds)):
        hops[cell] = -1
    for cell in range(len(seeds)):
        if seeds[cell]:
            hops[cell], queue[tail] = 0, cell
            tail += 1
    while head < tail and hops[queue[head]] != limit and (end == _NOWHERE or hops[end] < 0):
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
    if end == _NOWHERE or hops[end] < 0:
        return 0
    queue[hops[end]] = end
    for hop in range(hops[end] - 1, -1, -1):
        for direction in range(len(offsets)):
            before, back = queue[hop + 1] + offsets[direction], (direction + len(offsets) // 2) % len(offsets)
            is_open = 0 <= before < len(hops) and hops[before] == hop and open_steps[before] >> back & 1
            if is_open and not (hop and flags[before] & DEAD_END):
                queue[hop] = before
                break
    return int(hops[end] + 1)
