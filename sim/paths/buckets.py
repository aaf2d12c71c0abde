"""The bucket queue of Dial's algorithm.

A cell's *label* is the least cost found to it so far. A search takes the cheapest bucket, lists the gains
from each cell in it, and then *offers* them one by one. Neither loop has a branch for the processor to
mispredict, and only about one step in four is a gain.

A queue is one int32 array, so that it ties up one register. It holds each bucket's first entry, then the
entries, then the list of gains. An entry is known by its place in the array; 0 is none.
"""

import numpy as np

from sim.paths.codes import UNREACHED
from sim.paths.compiling import Array, helper, index, whole
from sim.paths.intrinsics import choose, not_zero, trailing_zeros

_BUCKETS = 1 << 18  # a ring, longer than the dearest step with both zone costs
FIRST_ENTRY = _BUCKETS
CELL, TICKS, NEXT, ENTRY_SIZE = range(4)


def new_queue(cells: int) -> Array:
    """Room for an entry and a gain for every step and seed. Pages that no search touches take no memory."""
    length = FIRST_ENTRY + (ENTRY_SIZE + 1) * 9 * (cells + 1)
    if length > UNREACHED:
        raise OverflowError(f"a grid of {cells} cells is too large to search")
    return np.zeros(length, np.int32)


@helper
def first_gain(queue: Array) -> int:
    return len(queue) - (len(queue) - FIRST_ENTRY) // (ENTRY_SIZE + 1)


@helper
def offer(labels: Array, queue: Array, end: int, cell: int, ticks: int, shift: int) -> int:
    """File an entry at `end` if it improves the cell's label, and return the new end.

    A bucket spans `2**shift` ticks.
    """
    old, bucket = whole(labels[index(cell)]), index((ticks >> shift) & (_BUCKETS - 1))
    first, improves = queue[bucket], ticks < old
    labels[index(cell)] = choose(improves, ticks, old)
    queue[index(end + CELL)], queue[index(end + TICKS)], queue[index(end + NEXT)] = cell, ticks, first
    queue[bucket] = choose(improves, end, first)
    return end + ENTRY_SIZE * improves


@helper
def take_bucket(queue: Array, number: int) -> tuple[int, int]:
    """Empty the first bucket in use from `number` on, and return its number and first entry."""
    in_use = not_zero(queue, number & (_BUCKETS - 32)) >> (number & 31)
    while in_use == 0:
        number = (number | 31) + 1
        in_use = not_zero(queue, number & (_BUCKETS - 32))
    number += trailing_zeros(in_use)
    entry = queue[number & (_BUCKETS - 1)]
    queue[number & (_BUCKETS - 1)] = 0
    return number, entry


@helper
def abandon(labels: Array, queue: Array, end: int, shift: int) -> None:
    """Undo a search that stopped early: clear its labels and buckets."""
    for entry in range(FIRST_ENTRY, end, ENTRY_SIZE):
        labels[index(queue[index(entry + CELL)])] = UNREACHED
        queue[(queue[index(entry + TICKS)] >> shift) & (_BUCKETS - 1)] = 0
