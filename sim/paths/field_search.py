"""The kernels behind `CostField`: searches with no allowance, and no flags but BLOCKED and DEAD_END.

Both flags are looked at once a cell, not once a step: a flagged cell takes a label like any other, but is
not searched from. Buckets span `2**shift` ticks, no more than the cheapest step, so that no cell can
improve on another in its own bucket.
"""

from typing import NamedTuple

import numpy as np

from sim.paths.buckets import CELL, FIRST_ENTRY, NEXT, TICKS, abandon, file_entries, offer, take_bucket
from sim.paths.codes import BLOCKED, CLOSED, DEAD_END, UNREACHED
from sim.paths.compiling import INTEGER, REAL, Array, helper, index, kernel, reads, whole, writes
from sim.paths.gains import offer_gains, stride_of
from sim.paths.scratch import LABELS, ORDER, PATH, RANK
from sim.paths.tracing import NO_DRIFT_YET, drift, is_among_first, rank_cells

_COSTS = reads(np.uint16, 2)
_SCRATCH = (writes(np.int32, 2), writes(np.int32, 2))
_NO_WAY = 1 << 62


class Front(NamedTuple):
    """How far a search has got."""

    bucket: int  # no cheaper bucket is in use
    waiting: int  # entries in buckets
    end: int
    searched: int  # the length of ORDER


@kernel(_COSTS, reads(np.int64), INTEGER, reads(np.uint8), reads(np.int32), writes(np.int32), *_SCRATCH)
def flood(
    costs: Array, offsets: Array, shift: int, flags: Array, seeds: Array,
    labels: Array, cells: Array, queue: Array,
) -> int:  # fmt: skip
    """Label every cell that the seeds lead to. Return a cost above every label."""
    for seed in seeds:  # before any is filed, so that a refusal leaves the queue empty
        if not 0 <= seed < len(labels):
            raise IndexError("a seed is out of range")
    end = whole(FIRST_ENTRY)
    for seed in seeds:
        end = _sow(costs, labels, queue, end, whole(seed))
    front = _begin(end)
    while front.waiting:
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
) -> tuple[int, int, int]:  # fmt: skip
    """Search from both ends until no meeting as cheap is possible.

    Leave the way in `cells[PATH]`, from its end back. Return its length (0 for no route), its cost, and a
    cost above every label searched from.
    """
    zero = whole(0)
    seeds_end = _sow(costs, cells[LABELS], queue, whole(FIRST_ENTRY), start)
    _sow(back_costs, back_cells[LABELS], back_queue, whole(FIRST_ENTRY), goal)
    near, far = _begin(seeds_end), _begin(seeds_end)
    best = whole(_NO_WAY)
    while not far.searched or _may_equal(near, far, shift, best):
        # Both ends go first, as a flagged end is left only by its own search. Then the shorter front.
        forward = near.waiting <= far.waiting if far.searched else near.searched == 0
        own, other = (cells, back_cells) if forward else (back_cells, cells)
        steps, own_queue, old = (costs, queue, near) if forward else (back_costs, back_queue, far)
        new = _advance(steps, offsets, shift, flags, own[LABELS], own[ORDER], own_queue, seeds_end, old)
        near, far = (new, far) if forward else (near, new)
        for rank in range(old.searched, new.searched):
            cell = index(own[ORDER, index(rank)])
            if other[LABELS, cell] != UNREACHED:
                best = min(best, own[LABELS, cell] + other[LABELS, cell])
    length = searched = zero
    if best != _NO_WAY:
        searched = _join(costs, offsets, flags, cells, back_cells[LABELS], near.searched, best)
        cells[LABELS, goal] = best
        length = _trace(costs, offsets, axial, start, goal, cells, searched)
    for rank in range(near.searched, searched):
        cells[LABELS, index(cells[ORDER, rank])] = UNREACHED
    cells[LABELS, goal] = UNREACHED
    abandon(cells[LABELS], queue, near.end, shift)
    abandon(back_cells[LABELS], back_queue, far.end, shift)
    return length, best, (max(near.bucket, far.bucket) + 1) << shift


@kernel(reads(np.int32), reads(np.int64), REAL, writes(np.float64, 2))
def to_points(labels: Array, line_starts: Array, ticks_per_point: float, by_line: Array) -> None:
    for line in range(len(line_starts)):
        first, points = line_starts[line], by_line[line]
        for along in range(len(points)):
            ticks = labels[index(first + along)]
            points[along] = np.inf if ticks == UNREACHED else ticks / ticks_per_point


@helper
def _sow(costs: Array, labels: Array, queue: Array, end: int, seed: int) -> int:
    new_end = offer(labels, queue, end, seed, whole(0))
    file_entries(costs, labels, queue, end, new_end, whole(0))
    return new_end


@helper
def _begin(end: int) -> Front:
    return Front(whole(0), end - FIRST_ENTRY, end, whole(0))


@helper
def _may_equal(near: Front, far: Front, shift: int, best: int) -> bool:
    return near.waiting > 0 and far.waiting > 0 and (near.bucket + far.bucket) << shift <= best


@helper
def _advance(
    costs: Array, offsets: Array, shift: int, flags: Array, labels: Array, order: Array, queue: Array,
    seeds_end: int, front: Front,
) -> Front:  # fmt: skip
    """Search from every cell in the cheapest bucket."""
    bucket, waiting, end, searched = front
    stride, first_offset, dearest = stride_of(offsets), offsets[0], whole(CLOSED - 1)
    bucket, entry = take_bucket(queue, bucket)
    while entry:
        cell, ticks = whole(queue[CELL, index(entry)]), whole(queue[TICKS, index(entry)])
        may_leave = not flags[index(cell)] & (BLOCKED | DEAD_END) or entry < seeds_end
        entry = queue[NEXT, index(entry)]
        waiting -= 1
        if may_leave and labels[index(cell)] == ticks:
            order[index(searched)] = cell
            searched += 1
            if stride < cell < len(flags) - stride - 1:  # Only wrong costs lead further into padding.
                end = offer_gains(labels, costs, queue, end, cell, stride, first_offset, ticks, dearest)
    waiting += file_entries(costs, labels, queue, front.end, end, shift)
    return Front(bucket, waiting, end, searched)


@helper
def _join(
    costs: Array, offsets: Array, flags: Array, cells: Array, rest: Array, searched: int, best: int
) -> int:  # fmt: skip
    """Carry the labels from the start on along every cheapest way, so that ties do not depend on where the
    searches met. `rest` has the labels from the goal. Return the new length of ORDER.
    """
    labels, order, rank = cells[LABELS], cells[ORDER], 0
    margin = max(offsets[2], offsets[3])
    rank_cells(cells, searched)
    while rank < searched:
        cell = whole(order[index(rank)])
        rank += 1
        left = rest[index(cell)]
        if (
            labels[index(cell)] + left != best
            or left == UNREACHED
            or not margin <= cell < len(flags) - margin
        ):
            continue
        for direction in range(len(offsets)):
            to, cost = cell + offsets[direction], costs[index(cell), direction]
            is_on_way = rest[index(to)] + cost == left and cost != CLOSED
            if (
                is_on_way
                and not flags[index(to)] & (BLOCKED | DEAD_END)
                and not is_among_first(cells, to, searched)
            ):
                labels[index(to)], order[index(searched)] = best - rest[index(to)], to
                cells[RANK, index(to)] = searched
                searched += 1
    return searched


@helper
def _trace(
    costs: Array, offsets: Array, axial: Array, start: int, goal: int, cells: Array, searched: int
) -> int:  # fmt: skip
    cell, length = goal, whole(1)
    rank = whole(cells[RANK, goal]) if is_among_first(cells, goal, searched) else searched
    cells[PATH, 0] = goal
    while cell != start:
        best, least_drift = start, NO_DRIFT_YET
        for direction in range(len(offsets)):
            before = cell - offsets[direction]
            if is_among_first(cells, before, searched):
                cost = costs[before, direction]
                fits = cost != CLOSED and cells[LABELS, before] + cost == cells[LABELS, cell]
                if fits and (cost or cells[RANK, before] < rank):
                    off_line = drift(axial, start, goal, before)
                    best, least_drift = (before, off_line) if off_line < least_drift else (best, least_drift)
        cell, rank = best, whole(cells[RANK, best])
        cells[PATH, length] = cell
        length += 1
    return length
