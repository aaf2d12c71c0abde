"""Working memory for searches: a set for each thread, which every search leaves as it found it."""

import threading

import numpy as np
from numpy.typing import NDArray

from sim.grid import Grid
from sim.paths.buckets import new_queue
from sim.paths.codes import UNREACHED
from sim.paths.compiling import Array, aligned
from sim.paths.open_search import open_ground

# The rows of `Scratch.cells`. The first two are UNREACHED between searches; the rest need no clearing.
LABELS = 0  # by cell: the least cost of being there, free to go on
ENDED = 1  # by cell: the least cost of a move that has to end there
STOPS = 2  # a list of the cells with an ENDED label
ORDER = 3  # a list of the cells searched from, in order
RANK = 4  # by cell: its place in ORDER, if ORDER has it there
PATH = 5  # a list of the cells of a path, from its end back

_WORTH_HANDING_OVER = 10_000  # results, past which a new buffer is cheaper than a copy


class Scratch:
    """Sized for the largest grid so far."""

    def __init__(self) -> None:
        self.grid: Grid | None = None
        self.offsets = np.empty(0, np.int64)
        self.cells = np.empty((PATH + 1, 0), np.int32)
        self.path = self.cells[PATH].data  # quicker to read a few cells from
        self.queue = np.empty((3, 0), np.int32)
        self.found = np.empty((3, 4096), np.int32)
        self.offered = np.empty((2, 4096), np.int32)
        self._stripes = np.empty(0, np.uint16)
        self._open_ground: tuple[Array, Array] | None = None
        self._spare: Scratch | None = None

    def fit(self, grid: Grid) -> None:
        if grid.size >= self.cells.shape[1]:
            cells = np.zeros((PATH + 1, grid.size + 1), np.int32)  # A list is written one past its end.
            cells[LABELS] = cells[ENDED] = UNREACHED
            self.queue = new_queue(grid.size)
            self.cells, self.path = cells, cells[PATH].data
        self.offsets = np.array(grid.offsets, np.int64)
        self.grid, self._open_ground = grid, None

    def open_ground(self, grid: Grid) -> tuple[Array, Array]:
        self._open_ground = self._open_ground or open_ground(grid)
        return self._open_ground

    def stripes(self, length: int) -> NDArray[np.uint16]:
        """At least this much room for sweeps, which clear it themselves."""
        if len(self._stripes) < length:
            self._stripes = aligned(length)
        return self._stripes

    def spare(self, grid: Grid) -> "Scratch":
        """Another set, kept between calls, for the far end of a route or for a short-lived thread."""
        if self._spare is None:
            self._spare = Scratch()
        if self._spare.grid is not grid:
            self._spare.fit(grid)
        return self._spare


def handed_over(buffer: Array, end: int, rows: int) -> tuple[Array, Array]:
    """Results that no later search will touch, and the buffer for the next. Unwritten, it takes no memory."""
    if end > max(buffer.shape[1] // 2, _WORTH_HANDING_OVER):
        return buffer[:rows, :end], np.empty_like(buffer)
    return buffer[:rows, :end].copy(), buffer


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.scratch = Scratch()


_per_thread = _PerThread()


def scratch_for(grid: Grid) -> Scratch:
    scratch = _per_thread.scratch
    if scratch.grid is not grid:
        scratch.fit(grid)
    return scratch
