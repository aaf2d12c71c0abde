"""The bucket queue of Dial's algorithm, and the inner loop that feeds it.

A cell's *label* is the least cost found to it so far. A search takes the cheapest bucket, *offers* new
labels to the neighbours of each cell in it, and then *files* the offers that were improvements. Offering
has no branch for the processor to mispredict, and only about one offer in six has to be filed.

A queue is one int32 array, so that it ties up one register. It holds a bit for each bucket in use, then
each bucket's first entry, then the entries. An entry is known by its place in the array; 0 is none.
"""

import numpy as np

from sim.paths.codes import UNREACHED
from sim.paths.compiling import Array, helper, index
from sim.paths.intrinsics import prefetch, trailing_zeros

_BUCKETS = 1 << 18  # a ring, longer than the dearest step with both zone costs
_HEADS = _BUCKETS // 32
FIRST_ENTRY = _HEADS + _BUCKETS
CELL, TICKS, NEXT, ENTRY_SIZE = range(4)


def new_queue(cells: int) -> Array:
    """Room for an entry for every step and every seed. Pages that no search touches take no memory."""
    length = FIRST_ENTRY + ENTRY_SIZE * (9 * cells + 1)
    if length > UNREACHED:
        raise OverflowError(f"a grid of {cells} cells is too large to search")
    return np.zeros(length, np.int32)


@helper
def offer(labels: Array, queue: Array, end: int, cell: int, ticks: int) -> int:
    """Write an entry at `end`, keep it if it improves the cell's label, and return the new end."""
    old = labels[index(cell)]
    labels[index(cell)] = min(old, ticks)
    queue[index(end + CELL)] = cell
    queue[index(end + TICKS)] = ticks
    return end + ENTRY_SIZE if ticks < old else end


@helper
def offer_steps(
    costs: Array, offsets: Array, labels: Array, queue: Array, end: int, cell: int, ticks: int, dearest: int
) -> int:
    """Offer every step from a cell that costs no more than `dearest`."""
    row = costs[index(cell)]
    for direction in range(6):  # Constant bounds let the compiler unroll.
        total = ticks + row[direction] if row[direction] <= dearest else UNREACHED
        end = offer(labels, queue, end, cell + offsets[direction], total)
    if len(offsets) == 8:
        for direction in range(6, 8):
            total = ticks + row[direction] if row[direction] <= dearest else UNREACHED
            end = offer(labels, queue, end, cell + offsets[direction], total)
    return end


@helper
def file_entries(queue: Array, entry: int, end: int, shift: int) -> None:
    """Put each entry from this one on in its bucket. A bucket spans `2**shift` ticks."""
    while entry < end:
        bucket = (queue[index(entry + TICKS)] >> shift) & (_BUCKETS - 1)
        queue[index(entry + NEXT)] = queue[_HEADS + bucket]
        queue[_HEADS + bucket] = entry
        queue[bucket >> 5] |= 1 << (bucket & 31)
        entry += ENTRY_SIZE


@helper
def take_bucket(queue: Array, number: int) -> tuple[int, int]:
    """Empty the first bucket in use from `number` on, and return its number and first entry."""
    in_use = queue[(number & (_BUCKETS - 1)) >> 5] >> (number & 31)
    while in_use == 0:
        number = (number | 31) + 1
        in_use = queue[(number & (_BUCKETS - 1)) >> 5]
    number += trailing_zeros(in_use)
    bucket = number & (_BUCKETS - 1)
    entry = queue[_HEADS + bucket]
    queue[_HEADS + bucket] = 0
    queue[bucket >> 5] &= ~(1 << (bucket & 31))
    return number, entry


@helper
def next_entry(queue: Array, entry: int, costs: Array) -> int:
    """The entry after this one in its bucket. Its cell's costs are sent for, to be there when needed."""
    following: int = queue[index(entry + NEXT)]
    prefetch(costs, queue[index(following + CELL)] * costs.shape[1])
    return following


@helper
def abandon(labels: Array, queue: Array, end: int, shift: int) -> None:
    """Undo a search that stopped early: clear its labels and buckets."""
    for entry in range(FIRST_ENTRY, end, ENTRY_SIZE):
        labels[index(queue[index(entry + CELL)])] = UNREACHED
        bucket = (queue[index(entry + TICKS)] >> shift) & (_BUCKETS - 1)
        queue[_HEADS + bucket] = queue[bucket >> 5] = 0
