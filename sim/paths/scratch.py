"""Working memory for searches: a set for each thread, which every search leaves as it found it."""

import threading

import numpy as np

from sim.grid import Grid
from sim.paths.codes import UNREACHED
from sim.paths.compiling import Array
from sim.paths.dial import BUCKETS, CELL_ROWS, ENDED, FREE


class Scratch:
    """Sized for the largest grid so far. Pages that no search touches take no memory."""

    def __init__(self) -> None:
        self.grid: Grid | None = None
        self.cells = np.empty((CELL_ROWS, 0), np.int32)
        self.entries = np.empty((0, 3), np.int32)
        self.heads = np.zeros(BUCKETS, np.int32)
        self.occupied = np.zeros(BUCKETS // 64, np.int64)
        self.found = np.empty((3, 4096), np.int32)
        self.arrays: tuple[Array, ...] = ()
        self._spare: Scratch | None = None

    def fit(self, grid: Grid) -> None:
        if grid.size > self.cells.shape[1]:
            cells = np.empty((CELL_ROWS, grid.size), np.int32)
            cells[FREE] = cells[ENDED] = UNREACHED
            # A cell is queued at most once for each step into it, and once as a seed.
            self.entries = np.empty((9 * grid.size + 2, 3), np.int32)
            self.cells = cells
        self.arrays = (np.array(grid.offsets, np.int64), self.cells, self.entries, self.heads, self.occupied)
        self.grid = grid

    def spare(self, grid: Grid) -> "Scratch":
        """Another set, kept between calls, to lend to a short-lived thread."""
        if self._spare is None:
            self._spare = Scratch()
        self._spare.fit(grid)
        return self._spare


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.scratch = Scratch()


_per_thread = _PerThread()


def scratch_for(grid: Grid) -> Scratch:
    scratch = _per_thread.scratch
    if scratch.grid is not grid:
        scratch.fit(grid)
    return scratch
