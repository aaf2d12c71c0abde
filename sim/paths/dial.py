"""Cheapest-first searches on a bucket queue (Dial's algorithm)."""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from sim.paths.codes import BERTH, BLOCKED, CLOSED, DEAD_END, UNREACHED, ZONE
from sim.paths.compiling import INTEGER, Array, helper, index, kernel, reads, writes

BUCKETS = 1 << 18
FREE, ENDED, RANK, ORDER, STOPS, CELL_ROWS = range(6)
CELL, TICKS, NEXT = range(3)
ZONE_STOPS, ZONE_LOCKS, ZONE_TO_ZONE_CLOSED, ENTER_COST, LEAVE_COST, BERTH_COST, RULE_COUNT = range(7)
NO_WAY = 1 << 40
_SCRATCH = (reads(np.int64), writes(np.int32, 2), writes(np.int32, 2), writes(np.int32), writes(np.int64))
_TABLES = (reads(np.uint16, 3), reads(np.uint8, 2), reads(np.uint8, 2), reads(np.int64))


@helper
def _offer(labels: Array, entries: Array, count: int, cell: int, ticks: int, allowed: bool) -> int:
    old = labels[index(cell)]
    new = ticks if allowed else UNREACHED
    labels[index(cell)] = min(old, new)
    entries[index(count), CELL] = cell
    entries[index(count), TICKS] = ticks
    return count + (new < old)


@helper
def _file(entries: Array, heads: Array, occupied: Array, first: int, last: int) -> None:
    for entry in range(first, last):
        bucket = entries[index(entry), TICKS] & (BUCKETS - 1)
        entries[index(entry), NEXT] = heads[bucket]
        heads[bucket] = entry
        occupied[bucket >> 6] |= 1 << (bucket & 63)


@helper
def _take(heads: Array, occupied: Array, now: int) -> tuple[int, int]:
    word = occupied[(now & (BUCKETS - 1)) >> 6] >> (now & 63)
    while word == 0:
        now = (now | 63) + 1
        word = occupied[(now & (BUCKETS - 1)) >> 6]
    now += trailing_zeros(word)
    bucket = now & (BUCKETS - 1)
    entry = heads[bucket]
    heads[bucket] = 0
    occupied[bucket >> 6] &= ~(1 << (bucket & 63))
    return now, entry


@helper
def _forget(labels: Array, entries: Array, heads: Array, occupied: Array, count: int) -> None:
    for entry in range(1, count):
        labels[index(entries[entry, CELL])] = UNREACHED
        bucket = entries[entry, TICKS] & (BUCKETS - 1)
        heads[bucket] = 0
        occupied[bucket >> 6] = 0


@helper
def _step(cost: int, halts: int, here: int, there: int, rules: Array, cap: int) -> tuple[int, bool]:
    if there & BERTH:
        cost = rules[BERTH_COST]
    elif cost == CLOSED or there & BLOCKED:
        return NO_WAY, True
    if here & there & ZONE and rules[ZONE_TO_ZONE_CLOSED]:
        return NO_WAY, True
    cost += (rules[LEAVE_COST] if here & ZONE else 0) + (rules[ENTER_COST] if there & ZONE else 0)
    ends = halts | there & (BERTH | DEAD_END | ZONE * rules[ZONE_STOPS])
    return min(cost, cap), (ends != 0) | (cost > cap)


@helper
def _search(
    costs, halts, flags, rules, start, allowance, cap, goal, offsets, cells, entries, heads, occupied
):
    free, ended = cells[FREE], cells[ENDED]
    margin = max(offsets[2], offsets[3])
    count = _offer(free, entries, np.int64(1), start, np.int64(0), start >= 0)
    filed, taken, settled, stops, now = 1, 1, 0, 0, 0
    if flags[start] & ZONE and rules[ZONE_LOCKS]:
        allowance, cap = -1, NO_WAY
    while taken < count:
        _file(entries, heads, occupied, filed, count)
        filed = count
        now, entry = _take(heads, occupied, now)
        if goal >= 0 and min(free[goal], ended[goal]) <= now:
            break
        while entry:
            cell = entries[entry, CELL]
            entry = entries[entry, NEXT]
            taken += 1
            if free[cell] != now:
                continue
            cells[ORDER, settled] = cell
            cells[RANK, cell] = settled
            settled += 1
            if not margin <= cell < len(flags) - margin:
                continue
            for direction in range(len(offsets)):
                to = cell + offsets[direction]
                cost, ends = _step(
                    np.int64(costs[cell, direction]),
                    halts[cell] >> direction & 1,
                    flags[cell],
                    flags[to],
                    rules,
                    cap if cell == start else NO_WAY,
                )
                if now + cost > allowance:
                    continue
                if not ends:
                    count = _offer(free, entries, count, to, now + cost, not ends)
                elif now + cost < ended[to]:
                    if ended[to] == UNREACHED:
                        cells[STOPS, stops] = to
                        stops += 1
                    ended[to] = now + cost
    return count, settled, stops


@helper
def _check(costs, halts, overlays, rules, size, offsets, start, mover_class, layer):
    if costs.shape[1] != size or costs.shape[2] != len(offsets) or len(rules) != RULE_COUNT:
        raise ValueError("the costs do not fit the grid")
    if halts.shape[0] != costs.shape[0] or halts.shape[1] != size or overlays.shape[1] != size:
        raise ValueError("the halts or overlays do not fit the costs")
    if not (0 <= start < size and 0 <= mover_class < len(costs) and 0 <= layer < len(overlays)):
        raise IndexError("a mover's cell, class or layer is out of range")


@kernel(*_TABLES, INTEGER, reads(np.int32, 2), INTEGER, writes(np.int64), writes(np.int32, 2), *_SCRATCH)
def reach_batch(
    costs,
    halts,
    overlays,
    rules,
    size,
    movers,
    first,
    starts,
    found,
    offsets,
    cells,
    entries,
    heads,
    occupied,
):
    if movers.shape[1] != 5:
        raise ValueError("a mover is five numbers")
    for mover in range(first, len(movers)):
        start, allowance = np.int64(movers[mover, 0]), min(movers[mover, 1], UNREACHED - 1)
        kind, layer = movers[mover, 2], movers[mover, 3]
        _check(costs, halts, overlays, rules, size, offsets, start, np.int64(kind), np.int64(layer))
        cap = allowance if movers[mover, 4] and allowance > 0 else NO_WAY
        count, settled, stops = _search(
            costs[kind],
            halts[kind],
            overlays[layer],
            rules,
            start,
            allowance,
            cap,
            np.int64(-1),
            offsets,
            cells,
            entries,
            heads,
            occupied,
        )
        end = starts[mover]
        fits = end + settled + stops <= found.shape[1]
        if fits:
            for rank in range(settled):
                cell = cells[ORDER, rank]
                found[0, end] = cell
                found[1, end] = min(cells[FREE, cell], cells[ENDED, cell])
                found[2, end] = cells[FREE, cell]
                end += 1
        for stop in range(stops):
            cell = cells[STOPS, stop]
            if fits and cells[FREE, cell] == UNREACHED:
                found[0, end] = cell
                found[1, end] = cells[ENDED, cell]
                found[2, end] = -1
                end += 1
            cells[ENDED, cell] = UNREACHED
        _forget(cells[FREE], entries, heads, occupied, count)
        if not fits:
            return mover, end
        starts[mover + 1] = end
    return len(movers), starts[len(movers)]


@kernel(*_TABLES, reads(np.int32, 2), *[INTEGER] * 6, *_SCRATCH)
def reach_goal(
    costs,
    halts,
    overlays,
    rules,
    axial,
    start,
    allowance,
    kind,
    layer,
    minimum_move,
    goal,
    offsets,
    cells,
    entries,
    heads,
    occupied,
):
    size = len(axial)
    _check(costs, halts, overlays, rules, size, offsets, start, kind, layer)
    if not 0 <= goal < size:
        raise IndexError("the goal is out of range")
    allowance = min(allowance, UNREACHED - 1)
    cap = allowance if minimum_move and allowance > 0 else NO_WAY
    flags = overlays[layer]
    count, settled, stops = _search(
        costs[kind],
        halts[kind],
        flags,
        rules,
        start,
        allowance,
        cap,
        goal,
        offsets,
        cells,
        entries,
        heads,
        occupied,
    )
    total = min(cells[FREE, goal], cells[ENDED, goal])
    for stop in range(stops):
        cells[ENDED, cells[STOPS, stop]] = UNREACHED
    length = 0
    if total != UNREACHED:
        cell, ticks = goal, total
        across, along = axial[goal, 0] - axial[start, 0], axial[goal, 1] - axial[start, 1]
        while cell != start:
            cells[STOPS, length] = cell
            length += 1
            best, least = start, NO_WAY
            for direction in range(len(offsets)):
                before = cell - offsets[direction]
                if not 0 <= before < size:
                    continue
                rank = cells[RANK, before]
                if not 0 <= rank < settled or cells[ORDER, rank] != before:
                    continue
                cost, ends = _step(
                    np.int64(costs[kind, before, direction]),
                    halts[kind, before] >> direction & 1,
                    flags[before],
                    flags[cell],
                    rules,
                    cap if before == start else NO_WAY,
                )
                drift = abs(
                    (axial[before, 0] - axial[start, 0]) * along
                    - (axial[before, 1] - axial[start, 1]) * across
                )
                if cells[FREE, before] + cost == ticks and (cell == goal or not ends) and drift < least:
                    best, least = before, drift
            cell, ticks, settled = best, cells[FREE, best], cells[RANK, best]
        cells[STOPS, length] = start
        length += 1
    _forget(cells[FREE], entries, heads, occupied, count)
    return length, total


@kernel(reads(np.uint16, 2), reads(np.uint8), reads(np.int32), INTEGER, writes(np.int32), *_SCRATCH)
def flood(costs, flags, seeds, reverse, labels, offsets, cells, entries, heads, occupied):
    margin = max(offsets[2], offsets[3])
    count = np.int64(1)
    for seed in seeds:
        if not 0 <= seed < len(labels):
            raise IndexError("a seed is out of range")
        count = _offer(labels, entries, count, np.int64(seed), np.int64(0), seed >= 0)
    last_seed = count
    filed, taken, now, overflow = 1, 1, 0, False
    while taken < count:
        _file(entries, heads, occupied, filed, count)
        filed = count
        now, entry = _take(heads, occupied, now)
        while entry:
            cell, is_seed = entries[entry, CELL], entry < last_seed
            entry = entries[entry, NEXT]
            taken += 1
            if labels[cell] != now or not margin <= cell < len(labels) - margin:
                continue
            if flags[cell] & (BLOCKED | DEAD_END) and not is_seed:
                continue
            for direction in range(len(offsets)):
                to, cost = cell + offsets[direction], costs[cell, direction]
                if cost != CLOSED and (reverse or not flags[to] & BLOCKED):
                    overflow |= now + cost >= UNREACHED
                    count = _offer(labels, entries, count, to, now + cost, cost >= 0)
    return overflow
