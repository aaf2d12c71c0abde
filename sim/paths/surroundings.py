"""The cells near some others, each of which has a range of its own."""

from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sim.grid import Grid
from sim.paths.compiling import Array, index, kernel, reads, whole, writes
from sim.paths.scratch import PATH, scratch_for


def surroundings(
    grid: Grid, present: NDArray[np.bool_], cells: Sequence[int], ranges: Sequence[int]
) -> NDArray[np.bool_]:
    """`[cell]`: whether it is within the range of one of the `cells`, in steps over those `present`."""
    scratch, found = scratch_for(grid), np.zeros(grid.size, bool)
    centres = np.frombuffer(array("q", [*cells, *ranges]), np.int64)
    _surround(scratch.offsets, present, centres, scratch.cells[PATH], found)
    return found


@kernel(reads(np.int64), reads(np.bool_), reads(np.int64), writes(np.int32), writes(np.bool_))
def _surround(offsets: Array, present: Array, centres: Array, queue: Array, found: Array) -> None:
    """Ring by ring, and those with the longest range set out first."""
    count, longest, head, tail = len(centres) // 2, whole(0), whole(0), whole(0)
    for number in range(count):
        longest = max(longest, centres[count + number])
    for left in range(longest, -1, -1):
        for number in range(count):
            if centres[count + number] == left and not found[centres[number]]:
                found[centres[number]], queue[tail] = True, centres[number]
                tail += 1
        ring, head = queue[head:tail], tail
        for here in ring[: len(ring) if left else 0]:
            for offset in offsets:
                there = index(here + offset)
                if present[there] and not found[there]:
                    found[there], queue[index(tail)] = True, there
                    tail += 1
