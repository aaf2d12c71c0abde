"""The bucket queue of Dial's algorithm.

A cell's *label* is the least cost found to it so far. A search takes the cheapest bucket, *offers* new
labels to the neighbours of each cell in it, and then *files* the offers that are still improvements.
Neither loop has a branch for the processor to mispredict.

A queue has a column for each *entry*, or offer; 0 is none. Before the first, NEXT has each bucket's first
entry. The order in which entries come out is that of a reach's cells, on which stored games depend.
"""

import numpy as np

from sim.paths.codes import UNREACHED
from sim.paths.compiling import Array, helper, index, whole
from sim.paths.intrinsics import choose, not_zero, prefetch, trailing_zeros

_BUCKETS = 1 << 18  # a ring, longer than the dearest step with both zone costs
FIRST_ENTRY = _BUCKETS
NEXT, CELL, TICKS = range(3)


def new_queue(cells: int) -> Array:
    """Room for an entry for every step and seed. Pages that no search touches take no memory."""
    length = FIRST_ENTRY + 9 * (cells + 1)
    if length > UNREACHED:
        raise OverflowError(f"a grid of {cells} cells is too large to search")
    return np.zeros((3, length), np.int32)


@helper
def offer(labels: Array, queue: Array, end: int, cell: int, ticks: int) -> int:
    """Write an entry at `end`, keep it if it is below the cell's label, and return the new end."""
    queue[CELL, index(end)], queue[TICKS, index(end)] = cell, ticks
    return end + whole(ticks < labels[index(cell)])


@helper
def file_entries(costs: Array, labels: Array, queue: Array, first: int, end: int, shift: int) -> int:
    """Label the cell of each entry that improves on it, and put the entry in its bucket. Return how many.

    A bucket spans `2**shift` ticks.
    """
    filed, entry = 0, index(first)
    one = index(len(queue) - TICKS)  # Hidden from the compiler, which would unroll this short loop at a loss.
    while entry < index(end):
        cell, ticks = index(queue[CELL, entry]), queue[TICKS, entry]
        prefetch(costs, whole(cell) * costs.shape[1])  # to be there when the cell is searched from
        old, bucket = labels[cell], index((ticks >> shift) & (_BUCKETS - 1))
        queue[NEXT, entry] = following = queue[NEXT, bucket]
        labels[cell] = choose(ticks < old, ticks, old)
        queue[NEXT, bucket] = choose(ticks < old, entry, following)
        filed += ticks < old
        entry += one
    return filed


@helper
def take_bucket(queue: Array, number: int) -> tuple[int, int]:
    """Empty the first bucket in use from `number` on, and return its number and first entry."""
    in_use = whole(0)
    for ahead in range(3):  # One wide read would have to wait for the writes just made.
        in_use |= whole(queue[NEXT, index((number + ahead) & (_BUCKETS - 1))] != 0) << ahead
    if in_use == 0:
        in_use = not_zero(queue, number & (_BUCKETS - 32)) >> (number & 31)
    while in_use == 0:
        number = (number | 31) + 1
        in_use = not_zero(queue, number & (_BUCKETS - 32))
    number += trailing_zeros(in_use)
    entry = queue[NEXT, number & (_BUCKETS - 1)]
    queue[NEXT, number & (_BUCKETS - 1)] = 0
    return number, entry


@helper
def abandon(labels: Array, queue: Array, end: int, shift: int) -> None:
    """Undo a search that stopped early: clear its labels and buckets."""
    for entry in range(FIRST_ENTRY, end):
        labels[index(queue[CELL, index(entry)])] = UNREACHED
        queue[NEXT, (queue[TICKS, index(entry)] >> shift) & (_BUCKETS - 1)] = 0
