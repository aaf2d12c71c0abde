"""Keeping movers out of full cells.

Block i of `cells` is `starts[i]:starts[i + 1]`, and needs room for `points[i]`. No points need no room,
even in a cell that is over its limit.
"""

from array import array

import numpy as np

from sim.paths.codes import START_DTYPE
from sim.paths.compiling import Array, helper, index, kernel, reads, writes

_INTS = reads(np.int32)


def drop_full(
    starts: Array, cells: Array, ticks: Array, onward: Array, points: Array, load: "array[int]", limit: Array
) -> int:
    """Close up the results of `reach` in place, keeping each mover's own cell. Return how many are left."""
    return _drop_full(starts, cells, ticks, onward, points, np.frombuffer(load, np.int32), limit)


@helper
def _check_blocks(starts: Array, cells: Array, points: Array) -> None:
    if len(starts) != len(points) + 1:
        raise ValueError("starts and points do not describe the same blocks")
    for block in range(len(points)):
        if not 0 <= starts[block] <= starts[block + 1] <= len(cells):
            raise IndexError("a block is out of range")


@helper
def has_room(load: Array, limit: Array, cell: int, needed: int) -> bool:
    if index(cell) >= index(min(len(load), len(limit))):
        raise IndexError("a cell is out of range")
    fits: bool = (needed == 0) | (load[index(cell)] + needed <= limit[index(cell)])
    return fits


@kernel(writes(START_DTYPE), *[writes(np.int32)] * 3, _INTS, _INTS, _INTS)
def _drop_full(
    starts: Array, cells: Array, ticks: Array, onward: Array, points: Array, load: Array, limit: Array
) -> int:
    _check_blocks(starts, cells, points)
    if len(ticks) != len(cells) or len(onward) != len(cells):
        raise ValueError("cells, ticks and onward differ in length")
    end = first = starts[0]
    for block in range(len(points)):
        last, needed = starts[block + 1], points[block]
        for place in range(first, last):
            if has_room(load, limit, cells[index(place)], needed) or place == first:
                if end != place:
                    cells[end], ticks[end], onward[end] = cells[place], ticks[place], onward[place]
                end += 1
        first, starts[block + 1] = last, end
    return int(end)
