"""The fewest cells that part a target from every source: a maximum flow in which a cell carries one path.

A target has at most eight neighbours, so this is at most nine breadth-first searches.
"""

from typing import NamedTuple

import numpy as np

from sim.grid import Grid
from sim.paths.compiling import INTEGER, Array, kernel, reads, writes

_NONE = -1


class LeastCut(NamedTuple):
    """`paths` run from a source to the target, which they omit. They share no cell, so no fewer would do."""

    cells: list[int]
    paths: list[list[int]]


def least_cut(grid: Grid, open_steps: Array, sources: Array, target: int) -> LeastCut:
    """Of the least cuts, the nearest to the target, which must not be a source. Sources may be cut.

    Bit d of `open_steps[cell]` is for the step in direction d.
    """
    offsets = np.array(grid.offsets, np.int64)
    onward = np.full(grid.size, _NONE, np.int32)
    parents, queue = np.empty((2, 2 * grid.size), np.int32)
    starts = []
    while (start := _add_path(open_steps, offsets, sources, target, onward, parents, queue)) != _NONE:
        starts.append(start)
    paths = [[start] for start in starts]
    for path in paths:
        while (cell := int(onward[path[-1]])) != target:
            path.append(cell)
    met, passed = (parents != _NONE).reshape(-1, 2).T
    return LeastCut(np.flatnonzero(met & ~passed).tolist(), paths)


@kernel(reads(np.uint8), reads(np.int64), reads(np.bool_), INTEGER, *[writes(np.int32)] * 3)
def _add_path(
    open_steps: Array,
    offsets: Array,
    sources: Array,
    target: int,
    onward: Array,
    parents: Array,
    queue: Array,
) -> int:
    """Search back from the target, rerouting the paths in `onward` to fit one more, and give its source.

    Node 2c is cell c once met, and node 2c + 1 is that cell once passed.
    """
    for node in range(len(parents)):
        parents[node] = _NONE
    root = 2 * target + 1
    parents[root - 1] = parents[root] = queue[0] = root
    head, tail = 0, 1
    while head < tail:
        node = queue[head]
        cell = node >> 1
        head += 1
        if node & 1 and sources[cell]:
            while node != root:
                if not node & 1:
                    onward[node >> 1] = _NONE if parents[node] == node + 1 else parents[node] >> 1
                node = parents[node]
            return int(cell)
        for way in range(len(offsets) + 1 if node & 1 else 1):
            if not node & 1:
                to = 2 * (cell if onward[cell] == _NONE else onward[cell]) + 1
            elif way == len(offsets):
                to = 2 * cell
            else:
                before = cell - offsets[way]
                if not (0 <= before < len(onward) and open_steps[before] >> way & 1):
                    continue
                to = 2 * before
            if parents[to] == _NONE:
                parents[to], queue[tail] = node, to
                tail += 1
    return _NONE
