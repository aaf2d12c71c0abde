"""The kernels behind `reach` and `reach_path`: one search, with every rule of a move."""

from typing import NamedTuple

import numpy as np

from sim.paths.buckets import CELL, FIRST_ENTRY, NEXT, abandon, file_entries, offer, take_bucket
from sim.paths.codes import BERTH, BLOCKED, CLOSED, DEAD_END, UNREACHED, ZONE
from sim.paths.compiling import INTEGER, Array, helper, index, kernel, reads, whole, writes
from sim.paths.gains import flags_near, has_dear_step, offer_gains, stride_of
from sim.paths.scratch import ENDED, LABELS, ORDER, PATH, RANK, STOPS
from sim.paths.tracing import NO_DRIFT_YET, drift, is_among_first, rank_cells

_ZONE_STOPS, _ZONE_LOCKS, _ZONE_TO_ZONE_CLOSED, _ENTER_COST, _LEAVE_COST, _BERTH_COST, _RULES = range(7)
_NO_GOAL = -1
_TABLES = (reads(np.uint16, 3), reads(np.uint8, 2), reads(np.uint8, 2), reads(np.int64), reads(np.int64))
_SCRATCH = (writes(np.int32, 2), writes(np.int32, 2))


class Move(NamedTuple):
    """One mover, with the tables of its class and layer."""

    costs: Array
    halts: Array
    flags: Array
    rules: Array
    offsets: Array
    start: int
    allowance: int
    minimum_move: bool


@kernel(*_TABLES, INTEGER, reads(np.int32, 2), INTEGER, writes(np.int64), writes(np.int32, 2), *_SCRATCH)
def reach_batch(
    costs: Array, halts: Array, overlays: Array, rules: Array, offsets: Array, size: int,
    movers: Array, first: int, starts: Array, found: Array, cells: Array, queue: Array,
) -> tuple[int, int]:  # fmt: skip
    """Search from mover `first` on until `found` is full. Return how many movers and results are done."""
    if movers.shape[1] != 5:
        raise ValueError("a mover is five numbers")
    for number in range(first, len(movers)):
        row = movers[number]
        mover = whole(row[0]), whole(row[1]), whole(row[2]), whole(row[3]), whole(row[4])
        move = _move(costs, halts, overlays, rules, offsets, size, mover)
        end, searched, stops = _search(move, whole(_NO_GOAL), cells, queue)
        if starts[number] + searched + stops > found.shape[1]:
            _abandon(cells, queue, end, stops)
            return number, starts[number]
        starts[number + 1] = _collect(cells, searched, stops, found, starts[number])
    return len(movers), starts[len(movers)]


@kernel(*_TABLES, reads(np.int32, 2), *[INTEGER] * 6, *_SCRATCH)
def reach_goal(
    costs: Array, halts: Array, overlays: Array, rules: Array, offsets: Array, axial: Array,
    start: int, allowance: int, mover_class: int, layer: int, minimum_move: int, goal: int,
    cells: Array, queue: Array,
) -> tuple[int, int]:  # fmt: skip
    """Leave the path in `cells[PATH]`, and return its length (0 for no path) and cost."""
    if not 0 <= goal < len(axial):
        raise IndexError("the goal is out of range")
    mover = start, allowance, mover_class, layer, minimum_move
    move = _move(costs, halts, overlays, rules, offsets, len(axial), mover)
    end, searched, stops = _search(move, goal, cells, queue)
    ticks = whole(min(cells[LABELS, goal], cells[ENDED, goal]))
    length = 0 if ticks == UNREACHED else _trace(move, axial, goal, ticks, cells, searched)
    _abandon(cells, queue, end, stops)
    return length, ticks


@helper
def _move(
    costs: Array, halts: Array, overlays: Array, rules: Array, offsets: Array, size: int,
    mover: tuple[int, int, int, int, int],
) -> Move:  # fmt: skip
    start, allowance, mover_class, layer, minimum_move = mover
    if costs.shape[1] != size or costs.shape[2] != len(offsets) or len(rules) != _RULES:
        raise ValueError("the costs or rules do not fit the grid")
    if len(halts) != len(costs) or halts.shape[1] != size or overlays.shape[1] != size:
        raise ValueError("the halts or overlays do not fit the costs")
    if not (0 <= start < size and 0 <= mover_class < len(costs) and 0 <= layer < len(overlays)):
        raise IndexError("a mover's cell, class or layer is out of range")
    flags = overlays[layer]
    allowance = -1 if flags[start] & ZONE and rules[_ZONE_LOCKS] else min(allowance, UNREACHED - 1)
    may_overspend = minimum_move != 0 and allowance > 0
    return Move(
        costs[mover_class], halts[mover_class], flags, rules, offsets, start, allowance, may_overspend
    )


@helper
def _search(move: Move, goal: int, cells: Array, queue: Array) -> tuple[int, int, int]:
    """Label all that the mover reaches, or enough to settle the goal.

    Return the end of the queue's entries and the lengths of ORDER and STOPS.
    """
    costs, halts, flags, _, offsets, start, allowance, _ = move
    labels, order = cells[LABELS], cells[ORDER]
    stride, first_offset = stride_of(offsets), offsets[0]
    first_inside, inside = stride + 1, index(len(flags) - 2 * stride - 3)
    overspender = start if move.minimum_move and has_dear_step(costs[start], allowance) else -1
    filed = whole(FIRST_ENTRY)
    now = searched = stops = waiting = whole(0)
    end = offer(labels, queue, filed, start, now)
    while True:
        waiting += file_entries(costs, labels, queue, filed, end, whole(0))
        if not waiting:
            break
        now, entry = take_bucket(queue, now)
        if goal != _NO_GOAL and min(labels[goal], cells[ENDED, goal]) <= now:
            break
        filed, dearest = end, min(allowance - now, CLOSED - 1)
        while entry:
            cell = whole(queue[CELL, index(entry)])
            entry = queue[NEXT, index(entry)]
            waiting -= 1
            if labels[index(cell)] != now:
                continue
            order[index(searched)] = cell
            searched += 1
            if index(cell - first_inside) >= inside:  # Only wrong costs lead this far into padding.
                continue
            if halts[index(cell)] | flags_near(flags, cell, stride) or cell == overspender:
                end, stops = _offer_by_rules(move, cell, now, cells, queue, end, stops)
            else:
                end = offer_gains(labels, costs, queue, end, cell, stride, first_offset, now, dearest)
    return end, searched, stops


@helper
def _offer_by_rules(
    move: Move, cell: int, now: int, cells: Array, queue: Array, end: int, stops: int
) -> tuple[int, int]:
    for direction in range(len(move.offsets)):
        to = cell + move.offsets[direction]
        cost, ends_move = _step(move, cell, direction)
        ticks = now + cost if now + cost <= move.allowance else UNREACHED
        if not ends_move:
            end = offer(cells[LABELS], queue, end, to, ticks)
        elif ticks < cells[ENDED, index(to)]:
            if cells[ENDED, index(to)] == UNREACHED:
                cells[STOPS, index(stops)] = to
                stops += 1
            cells[ENDED, index(to)] = ticks
    return end, stops


@helper
def _step(move: Move, cell: int, direction: int) -> tuple[int, bool]:
    """What a step costs under all the rules (UNREACHED if forbidden), and whether it ends the move."""
    rules, cost = move.rules, whole(move.costs[index(cell), index(direction)])
    here, there = move.flags[index(cell)], move.flags[index(cell + move.offsets[index(direction)])]
    if there & BERTH:
        cost = rules[_BERTH_COST]
    elif cost == CLOSED or there & BLOCKED:
        return UNREACHED, False
    if here & there & ZONE and rules[_ZONE_TO_ZONE_CLOSED]:
        return UNREACHED, False
    cost += (rules[_LEAVE_COST] if here & ZONE else 0) + (rules[_ENTER_COST] if there & ZONE else 0)
    if cost > move.allowance and cell == move.start and move.minimum_move:
        return move.allowance, True
    stopping = BERTH | DEAD_END | ZONE * rules[_ZONE_STOPS]
    return cost, (there & stopping) | (move.halts[index(cell)] >> direction & 1) != 0


@helper
def _collect(cells: Array, searched: int, stops: int, found: Array, place: int) -> int:
    """Move a finished search's labels into `found` at `place`, and return the place after them."""
    labels, ended = cells[LABELS], cells[ENDED]
    for rank in range(searched):
        cell = index(cells[ORDER, rank])
        found[0, index(place)] = cell
        found[1, index(place)] = min(labels[cell], ended[cell]) if stops else labels[cell]
        found[2, index(place)] = labels[cell]
        place += 1
        labels[cell] = UNREACHED
        if stops:
            ended[cell] = UNREACHED
    for stop in range(stops):
        cell = index(cells[STOPS, stop])
        found[0, index(place)], found[1, index(place)], found[2, index(place)] = cell, ended[cell], -1
        place += ended[cell] != UNREACHED
        ended[cell] = UNREACHED
    return place


@helper
def _trace(move: Move, axial: Array, goal: int, ticks: int, cells: Array, searched: int) -> int:
    rank_cells(cells, searched)
    cell, length = goal, 1
    cells[PATH, 0] = goal
    while cell != move.start:
        best, least_drift = move.start, NO_DRIFT_YET
        for direction in range(len(move.offsets)):
            before = cell - move.offsets[direction]
            if is_among_first(cells, before, searched):
                cost, ends_move = _step(move, before, direction)
                fits = cells[LABELS, before] + cost == ticks and (cell == goal or not ends_move)
                if fits and drift(axial, move.start, goal, before) < least_drift:
                    best, least_drift = before, drift(axial, move.start, goal, before)
        cell, ticks, searched = best, cells[LABELS, best], cells[RANK, best]
        cells[PATH, length] = cell
        length += 1
    return length


@helper
def _abandon(cells: Array, queue: Array, end: int, stops: int) -> None:
    abandon(cells[LABELS], queue, end, whole(0))
    for stop in range(stops):
        cells[ENDED, cells[STOPS, stop]] = UNREACHED
