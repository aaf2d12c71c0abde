"""The fewest cells that break every supply line to a cell.

First comes a least cut of the graph of all steps that supply can take. A leg of limited length can
make a smaller set enough, so a search over the real lines then looks for one, or proves there is none.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from sim.engine.supply.tracing import Trace
from sim.grid import Grid
from sim.paths import BLOCKED, DEAD_END
from sim.paths.least_cut import least_cut

Tracer = Callable[[Sequence[int]], Trace]
"""Traces supply, supposing these cells lost."""
_MOST_TRACES = 4000
_MOST_CELLS_TRACED = 100_000_000  # so that a large map gives up after seconds too


def cut_lines(grid: Grid, cell: int, trace: Tracer, most: int | None = None) -> tuple[list[int], bool]:
    """The cut for a cell that is not a source, and whether it is proven that no fewer cells would do.

    With `most`, it is the least only if that has no more cells.
    """
    traced = trace(())
    if not traced.supplied[cell]:
        return [], True
    cut, paths = least_cut(grid, _usable_steps(grid, traced, cell), traced.sources, cell)
    if len(traced.flows) == 1 and traced.flows[0].leg.is_unlimited:
        return cut, True
    if all(trace(_all_but([*path, cell], grid.size)).supplied[cell] for path in paths):
        return cut, True
    search = _Search(trace, cell, min(_MOST_TRACES, _MOST_CELLS_TRACED // grid.size))
    most = len(cut) if most is None else most
    while (smaller := search.cut_within([], min(len(cut) - 1, most), frozenset())) is not None:
        cut = smaller
    return cut, search.traces_left > 0 and len(cut) <= most + 1


def _all_but(cells: list[int], size: int) -> list[int]:
    others = np.ones(size, bool)
    others[cells] = False
    lost: list[int] = np.flatnonzero(others).tolist()
    return lost


def _usable_steps(grid: Grid, traced: Trace, cell: int) -> NDArray[np.uint8]:
    usable = np.zeros(grid.size, np.uint8)
    for number, (leg, steps, seeds, flags, _, _) in enumerate(traced.flows):
        hops = steps.hops(seeds, flags, leg.hexes)
        leaves = seeds | ((hops >= 0) & (flags & DEAD_END == 0))
        if leg.hexes is not None:
            still_to_go = grid.distances(cell) if number == len(traced.flows) - 1 else 1
            leaves &= hops + still_to_go <= leg.hexes
        for direction in range(grid.directions):
            enters = grid.from_neighbour(flags & BLOCKED == 0, direction)
            usable |= steps.open_steps & (leaves & enters).view(np.uint8) << direction
    return usable


class _Search:
    def __init__(self, trace: Tracer, cell: int, traces: int) -> None:
        self._trace, self._cell = trace, cell
        self.traces_left = traces

    def cut_within(self, lost: list[int], more: int, spared: frozenset[int]) -> list[int] | None:
        """A cut of `lost` and at most `more` other cells. Every cut takes a cell from every line."""
        if more < 0 or self.traces_left <= 0:
            return None
        lines, blocked = [], list(lost)
        while line := self._line(blocked):
            lines.append([cell for cell in line if cell not in spared])
            blocked += lines[-1]
            if len(lines) > more or not lines[-1]:
                return None
        if not lines:
            return lost
        for cell in min(lines, key=len):
            if (cut := self.cut_within([*lost, cell], more - 1, spared)) is not None:
                return cut
            spared |= {cell}
        return None

    def _line(self, lost: list[int]) -> list[int]:
        self.traces_left -= 1
        traced = self._trace(lost)
        return [c for c in traced.cells(self._cell) if c != self._cell] if traced.supplied[self._cell] else []
