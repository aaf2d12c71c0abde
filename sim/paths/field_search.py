"""The kernels behind `CostField`: searches with no allowance, and no flags but BLOCKED and DEAD_END.

Both flags are looked at once a cell, not once a step: a flagged cell takes a label like any other, but is
not searched from. Buckets span `2**shift` ticks, no more than the cheapest step, so that no cell can
improve on another in its own bucket.
"""

from typing import NamedTuple

import numpy as np

from sim.paths.buckets import (
    CELL,
    ENTRY_SIZE,
    FIRST_ENTRY,
    NEXT,
    TICKS,
    abandon,
    file_entries,
    offer,
    offer_steps,
    take_bucket,
)
from sim.paths.codes import BLOCKED, CLOSED, DEAD_END, UNREACHED
from sim.paths.compiling import INTEGER, REAL, Array, helper, index, kernel, reads, whole, writes
from sim.paths.intrinsics import prefetch
from sim.paths.scratch import LABELS, ORDER, PATH, RANK
from sim.paths.tracing import NO_DRIFT_YET, drift, is_among_first, rank_cells

_COSTS = reads(np.uint16, 2)
_SCRATCH = (writes(np.int32, 2), writes(np.int32))
_NO_WAY = 1 << 62


class Front(NamedTuple):
    """How far a search has got."""

    bucket: int  # no cheaper bucket is in use
    taken: int  # falls short of `end` while any entry waits
    end: int
    searched: int  # the length of ORDER


@kernel(_COSTS, reads(np.int64), INTEGER, reads(np.uint8), reads(np.int32), writes(np.int32), *_SCRATCH)
def flood(
    costs: Array, offsets: Array, shift: int, flags: Array, seeds: Array,
    labels: Array, cells: Array, queue: Array,
) -> int:  # fmt: skip
    """Label every cell that the seeds lead to. Return a cost above every label."""
    end = whole(FIRST_ENTRY)
    for seed in seeds:
        if not 0 <= seed < len(labels):
            raise IndexError("a seed is out of range")
        end = offer(labels, queue, end, whole(seed), whole(0))
    front = _begin(queue, end, shift)
    while front.taken < front.end:
        front = _advance(costs, offsets, shift, flags, labels, cells[ORDER], queue, end, front)
    return (front.bucket + 1) << shift


@kernel(
    _COSTS,
    _COSTS,
    reads(np.int64),
    INTEGER,
    reads(np.uint8),
    reads(np.int32, 2),
    *[INTEGER] * 2,
    *_SCRATCH * 2,
)
def meet(
    costs: Array, back_costs: Array, offsets: Array, shift: int, flags: Array, axial: Array,
    start: int, goal: int, cells: Array, queue: Array, back_cells: Array, back_queue: Array,
) -> tuple[int, int, int, int]:  # fmt: skip
    """Search from both ends until no cheaper meeting is possible.

    Leave the way from the meeting back to each end in that end's PATH. Return their lengths (0 for no
    route), the route's cost, and a cost above every label searched from.
    """
    first, zero = whole(FIRST_ENTRY), whole(0)
    seeds_end = offer(cells[LABELS], queue, first, start, zero)
    offer(back_cells[LABELS], back_queue, first, goal, zero)
    near, far = _begin(queue, seeds_end, shift), _begin(back_queue, seeds_end, shift)
    best, meeting, near_then, far_then = whole(_NO_WAY), start, zero, zero
    while not far.searched or _may_improve(near, far, shift, best):
        # Both ends go first, as a flagged end is left only by its own search. Then the shorter front.
        forward = near.end - near.taken <= far.end - far.taken if far.searched else near.searched == 0
        own, other = (cells, back_cells) if forward else (back_cells, cells)
        steps, own_queue, old = (costs, queue, near) if forward else (back_costs, back_queue, far)
        new = _advance(steps, offsets, shift, flags, own[LABELS], own[ORDER], own_queue, seeds_end, old)
        near, far = (new, far) if forward else (near, new)
        for rank in range(old.searched, new.searched):
            cell = own[ORDER, index(rank)]
            rest = other[LABELS, index(cell)]
            if rest != UNREACHED and own[LABELS, cell] + rest < best:
                best, meeting = own[LABELS, cell] + rest, whole(cell)
                near_then, far_then = (rank, far.searched) if forward else (near.searched, rank)
    there = back = zero
    if best != _NO_WAY:
        there = _trace(costs, offsets, axial, start, goal, meeting, cells, near_then)
        back = _trace(back_costs, offsets, axial, goal, start, meeting, back_cells, far_then)
    abandon(cells[LABELS], queue, near.end, shift)
    abandon(back_cells[LABELS], back_queue, far.end, shift)
    return there, back, best, (max(near.bucket, far.bucket) + 1) << shift


@kernel(reads(np.int32), reads(np.int64), REAL, writes(np.float64, 2))
def to_points(labels: Array, line_starts: Array, ticks_per_point: float, by_line: Array) -> None:
    for line in range(len(line_starts)):
        first, points = line_starts[line], by_line[line]
        for along in range(len(points)):
            ticks = labels[index(first + along)]
            points[along] = np.inf if ticks == UNREACHED else ticks / ticks_per_point


@helper
def _begin(queue: Array, end: int, shift: int) -> Front:
    file_entries(queue, whole(FIRST_ENTRY), end, shift)
    return Front(whole(0), whole(FIRST_ENTRY), end, whole(0))


@helper
def _may_improve(near: Front, far: Front, shift: int, best: int) -> bool:
    return near.taken < near.end and far.taken < far.end and (near.bucket + far.bucket) << shift < best


@helper
def _advance(
    costs: Array, offsets: Array, shift: int, flags: Array, labels: Array, order: Array, queue: Array,
    seeds_end: int, front: Front,
) -> Front:  # fmt: skip
    """Search from every cell in the cheapest bucket."""
    bucket, taken, end, searched = front
    margin = max(offsets[2], offsets[3])
    bucket, entry = take_bucket(queue, bucket)
    while entry:  # First weed out bettered entries and flagged cells, without a branch.
        cell = index(queue[index(entry + CELL)])
        prefetch(costs, whole(cell) * costs.shape[1])
        may_leave = (flags[cell] & (BLOCKED | DEAD_END) == 0) | (entry < seeds_end)
        order[index(searched)] = cell
        searched += may_leave & (labels[cell] == queue[index(entry + TICKS)])
        entry = queue[index(entry + NEXT)]
        taken += ENTRY_SIZE
    for rank in range(front.searched, searched):
        here = whole(order[index(rank)])
        if margin <= here < len(flags) - margin:  # Only wrong costs lead further into padding.
            ticks = whole(labels[index(here)])
            end = offer_steps(costs, offsets, labels, queue, end, here, ticks, whole(CLOSED - 1))
    file_entries(queue, front.end, end, shift)
    return Front(bucket, taken, end, searched)


@helper
def _trace(
    costs: Array, offsets: Array, axial: Array, start: int, goal: int, cell: int, cells: Array, searched: int
) -> int:
    rank_cells(cells, searched)
    cells[PATH, 0], length = cell, 1
    while cell != start:
        best, least_drift = start, NO_DRIFT_YET
        for direction in range(len(offsets)):
            before = cell - offsets[direction]
            if is_among_first(cells, before, searched) and costs[before, direction] != CLOSED:
                fits = cells[LABELS, before] + costs[before, direction] == cells[LABELS, cell]
                if fits and drift(axial, start, goal, before) < least_drift:
                    best, least_drift = before, drift(axial, start, goal, before)
        cell, searched = best, cells[RANK, best]
        cells[PATH, length] = cell
        length += 1
    return length
