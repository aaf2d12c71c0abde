"""The kernels that find where special moves lead. `ride_tables` describes their arrays."""

from typing import Any, NamedTuple

import numpy as np

from sim.paths.codes import BLOCKED, DEAD_END, ZONE
from sim.paths.compiling import INTEGER, Array, helper, index, kernel, reads, whole, writes
from sim.paths.intrinsics import choose, trailing_zeros
from sim.paths.ride_tables import (
    ALLOWANCE,
    ASSAULTING,
    CLOSED_EXITS,
    EITHER,
    END,
    FARES,
    FEE,
    FIRST,
    GOING,
    HOME,
    KIND,
    LAST,
    LEAVING,
    MOVE,
    NONE,
    ROLES,
    ROLES_IF_CONTROLLED,
    SERVICE,
    SERVICE_NUMBER,
    SIZE,
    START,
    STAYING,
    STEPS,
    STRENGTH,
    THROUGH,
    UNIT,
    USER,
    WHOLE,
    is_over_quota,
)  # fmt: skip

# The rows of `work`, which starts as zeros and is one longer than the grid.
HOPS = 0  # by cell: one more than its steps from the start of the present flood
QUEUE = 1  # a list of cells
MARKS = 2  # by cell: the bits below, on top of a stamp that is new for each rider and move
ORIGINS = 3  # by cell: the nearest start from which a ride could end there, or NONE if that is not known
ENDS = 4  # a bit for each cell that has an origin, 16 to a word
KEPT_AT = 5  # by cell: where the flood from there is kept, if one is
WORK_ROWS = 6

# A start may be rich enough to end in a zone, and may pass the `either` test. An end needs some of those two
# rights, and its bit number `needs` is set once a start that has them leads there.
_RICH, _EITHER = 1, 2
_MEETS = (0b0001, 0b0011, 0b0101, 0b1111)  # by a start's rights
REACHED, STARTED, LINKED, _STAMP = 1, 16, 32, 64

_LINES = (
    reads(SERVICE),
    reads(np.uint8, 2),
    reads(np.uint8, 2),
    reads(np.uint8, 2),
    reads(np.int64),
    INTEGER,
)


class _Line(NamedTuple):
    """One service, for one rider."""

    name: int  # equal for two that lead to the same places; NONE if it is like no other
    steps: Array
    roles: Array
    roles_if_controlled: Array
    obstacles: Array
    overlay: Array
    offsets: Array
    side: int
    control: Array
    hexes: int
    is_network: bool
    zone_to_zone_closed: bool
    home: int
    closed_exits: int


@kernel(
    *_LINES, reads(np.int8), reads(np.int8), reads(np.int64, 2), reads(np.int64, 3), reads(np.int64, 2),
    reads(np.int32, 2), reads(np.int64), reads(np.int32), reads(np.int32), INTEGER,
    writes(np.int64, 2), writes(np.int32, 2), writes(np.int32, 2), writes(np.int32),
)  # fmt: skip
def find_offers(
    services: Array, planes: Array, obstacles: Array, overlays: Array, offsets: Array, side: int,
    control: Array, holder: Array, quotas: Array, used: Array, riders: Array,
    movers: Array, starts: Array, cells: Array, onward: Array, with_marches: int,
    offers: Array, found: Array, work: Array, kept: Array,
) -> tuple[int, int]:  # fmt: skip
    """Fill `offers`, and `found` with their cells and origins: the marches, and then move by move.

    `movers` and the next three arrays are as for `reach`. Returns the numbers of offers and of cells, or NONE
    for both if `found` is too short. `kept` is room for floods, and longer than `work` by 3 at least.
    """
    count = end = stamp = whole(0)
    kept[0] = 1
    if with_marches and len(cells) > found.shape[1]:
        return NONE, NONE
    for number in range(len(riders) if with_marches else 0):
        _describe(offers[count], riders[number], movers[number, 0], GOING, NONE, NONE, 0, end)
        for place in range(starts[number] + 1, starts[number + 1]):
            found[0, index(end)] = cells[index(place)]
            end += 1
        offers[count, LAST] = end
        count += end > offers[count, FIRST]
    for column in range(FARES, riders.shape[1], 2):
        for number in range(len(riders)):
            rider, home = riders[number], whole(movers[number, 0])
            if rider[column] == NONE:
                continue
            service, fee = services[rider[column]], rider[column + 1]
            line = _line(
                service, planes, obstacles, overlays, offsets, side, control, home, rider[CLOSED_EXITS]
            )
            if (service["zone_locks"] and line.overlay[home] & ZONE) or not _role(line, home) & USER:
                continue
            fee, stamp = max(rider[ALLOWANCE], 1) if fee == WHOLE else fee, stamp + _STAMP
            lowest, highest = whole(len(control)), whole(0)
            for place in range(starts[number + 1] - starts[number] if service["marches"] else 1):
                start, spent = home, whole(0)
                if service["marches"]:
                    start, spent = whole(cells[starts[number] + place]), whole(onward[starts[number] + place])
                if spent < 0 or not _may_board(line, start):
                    continue
                spare = (
                    movers[number, 1]
                    - spent
                    - fee
                    - service["leaving_fee"] * (line.overlay[start] & ZONE != 0)
                )
                if spare >= 0 and not is_over_quota(
                    service, planes, quotas, used, rider[STRENGTH], LEAVING, start
                ):
                    low, high = _mark_from(line, start, spare >= service["entering_fee"], stamp, work, kept)
                    lowest, highest = min(lowest, low), max(highest, high)
            ends = _take_ends(work, lowest, highest)
            if end + 2 * ends > found.shape[1]:
                return NONE, NONE
            for kind in range(3 if ends else 0):
                _describe(offers[count], rider, home, kind, rider[column], service["move"], fee, end)
                for cell in work[QUEUE, : ends * (service["kinds"] >> kind & 1)]:
                    found[0, index(end)], found[1, index(end)] = cell, work[ORIGINS, index(cell)]
                    end += _is_of_kind(line, holder, kind, cell)
                offers[count, LAST] = end
                count += end > offers[count, FIRST]
    return count, end


@kernel(*_LINES, reads(np.int8), *[INTEGER] * 5, writes(np.int32, 2))
def trace_ride(
    services: Array, planes: Array, obstacles: Array, overlays: Array, offsets: Array, side: int,
    control: Array, service: int, home: int, closed_exits: int, start: int, goal: int, work: Array,
) -> int:  # fmt: skip
    """Leave in `work[MARKS]` the steps by which a ride from `start` could go on from each cell; and in
    `work[QUEUE]` a shortest way to any `goal`, whose length is returned."""
    line = _line(services[service], planes, obstacles, overlays, offsets, side, control, home, closed_exits)
    hops, queue, exits = work[HOPS], work[QUEUE], work[MARKS]
    for cell in queue[: _flood(line, start, goal, hops, queue)]:
        exits[cell] = 0 if _is_dead_end(line, whole(cell)) else _steps_from(line, whole(cell))
    length = 0 if goal == NONE else hops[goal]
    for hop in range(length - 1, 0, -1):
        queue[hop] = goal
        for direction in range(len(offsets)):
            before, back = goal + offsets[direction], (direction + len(offsets) // 2) % len(offsets)
            if index(before) < index(len(hops)) and hops[before] == hop and exits[before] >> back & 1:
                goal = before
                break
    return int(length)


@helper
def _line(
    service: Any, planes: Array, obstacles: Array, overlays: Array, offsets: Array, side: int,
    control: Array, home: int, closed_exits: int,
) -> _Line:  # fmt: skip
    first, closed_exits = service["plane"], closed_exits * service["minds_exits"]
    name = (
        NONE if closed_exits else (service["move"] * len(planes) + first) * len(overlays) + service["layer"]
    )
    return _Line(
        name, planes[first + STEPS], planes[first + ROLES], planes[first + ROLES_IF_CONTROLLED],
        obstacles[service["obstacles"]], overlays[service["layer"]], offsets, side, control,
        service["hexes"], service["is_network"], service["zone_to_zone_closed"], home, closed_exits,
    )  # fmt: skip


@helper
def _describe(
    offer: Array, rider: Array, home: int, kind: int, service: int, move: int, fee: int, first: int
) -> None:
    offer[UNIT], offer[SIZE], offer[STRENGTH] = rider[UNIT], rider[SIZE] * (kind == GOING), rider[STRENGTH]
    offer[HOME], offer[KIND], offer[SERVICE_NUMBER] = home, kind, service
    offer[MOVE], offer[FEE], offer[FIRST] = move, fee, first


@helper
def _role(line: _Line, cell: int) -> int:
    at = index(cell)
    return whole(choose(line.control[at] == line.side, line.roles_if_controlled[at], line.roles[at]))


@helper
def _may_board(line: _Line, cell: int) -> bool:
    if not _role(line, cell) & START:
        return False
    return line.hexes == 0 or (_steps_from(line, cell) != 0 and not line.obstacles[index(cell)] & BLOCKED)


@helper
def _is_dead_end(line: _Line, cell: int) -> bool:
    is_so: bool = (line.obstacles[index(cell)] & DEAD_END != 0) | (_role(line, cell) & THROUGH == 0)
    return is_so


@helper
def _steps_from(line: _Line, cell: int) -> int:
    steps = whole(line.steps[index(cell)])
    if line.zone_to_zone_closed and line.overlay[index(cell)] & ZONE:
        for direction in range(len(line.offsets)):
            if steps >> direction & 1 and line.overlay[cell + line.offsets[direction]] & ZONE:
                steps ^= 1 << direction
    return steps & ~line.closed_exits if cell == line.home else steps


@helper
def _flood(line: _Line, start: int, goal: int, hops: Array, queue: Array) -> int:
    """Breadth first, until it has found any `goal`. Returns the length of the queue."""
    head, tail = 0, 1
    queue[0], hops[start] = start, 1
    while head < tail and (goal == NONE or not hops[goal]):
        here = whole(queue[index(head)])
        further = whole(hops[index(here)]) + 1
        if further - 2 == line.hexes:
            break
        steps = 0 if head and _is_dead_end(line, here) else _steps_from(line, here)
        head += 1
        while steps:
            to = here + line.offsets[index(trailing_zeros(steps))]
            steps &= steps - 1
            if not hops[index(to)] | line.obstacles[index(to)] & BLOCKED:
                queue[index(tail)], hops[index(to)] = to, further
                tail += 1
    return tail


@helper
def _flooded(line: _Line, start: int, work: Array, kept: Array) -> tuple[int, int]:
    """The span of `kept` that has a flood's cells. Riders crowd into a line's dead ends, such as ports,
    so the floods from those stay there. So does a network's, which is the same from all but its dead ends.

    `kept` starts with its first free place, and has each as its line's name, its length and its cells.
    """
    place, hops = whole(work[KEPT_AT, start]), work[HOPS]
    if not place or line.name == NONE or kept[place] != line.name:
        place = whole(kept[0])
        kept[place], kept[place + 1] = line.name, _flood(line, start, whole(NONE), hops, kept[place + 2 :])
        after, is_dead_end = place + 2 + kept[place + 1], _is_dead_end(line, start)
        is_kept = (
            (is_dead_end or line.is_network) and line.name != NONE and after + 2 + len(hops) <= len(kept)
        )
        for cell in kept[place + 2 : after]:
            hops[index(cell)] = 0
            if is_kept and not is_dead_end and not _is_dead_end(line, whole(cell)):
                work[KEPT_AT, index(cell)] = place
        if is_kept:
            work[KEPT_AT, start], kept[0] = place, after
    return place + 2, place + 2 + kept[place + 1]


@helper
def _mark_from(
    line: _Line, start: int, is_rich: bool, stamp: int, work: Array, kept: Array
) -> tuple[int, int]:
    """Mark where a ride leads or, with no ride, the start. Returns the range of the new ends."""
    marks = work[MARKS]
    meets = _MEETS[_RICH * is_rich + _EITHER * (_role(line, start) & EITHER != 0)]
    lowest, highest = whole(len(marks)), whole(0)
    marks[start] = max(marks[start], stamp) | STARTED
    if line.hexes == NONE and not _is_dead_end(line, start):
        meets &= ~marks[start]  # a start that the ride has passed through leads nowhere new
    if not meets:
        return lowest, highest
    first, last = _flooded(line, start, work, kept)
    for place in range(first, last):
        cell = whole(kept[index(place)])
        if cell == start and line.hexes:
            continue
        mark = max(marks[index(cell)], stamp) | meets
        if (line.roles[index(cell)] | line.roles_if_controlled[index(cell)]) & END and not mark & LINKED:
            needs = _RICH * (line.overlay[index(cell)] & ZONE != 0) + _EITHER * (
                _role(line, cell) & EITHER == 0
            )
            if mark >> needs & 1:
                mark, lowest, highest = mark | LINKED, min(lowest, cell), max(highest, cell)
                # A start that was passed over may be the nearest that leads back to an earlier one.
                work[ORIGINS, index(cell)] = NONE if mark & STARTED and line.hexes == NONE else start
                work[ENDS, index(cell >> 4)] |= 1 << (cell & 15)
        marks[index(cell)] = mark
    return lowest, highest


@helper
def _take_ends(work: Array, lowest: int, highest: int) -> int:
    """Move them from `work[ENDS]` to `work[QUEUE]`, in ascending order, and count them."""
    count = whole(0)
    for word in range(lowest >> 4, (highest >> 4) + 1 if lowest <= highest else 0):
        bits, work[ENDS, index(word)] = whole(work[ENDS, index(word)]), 0
        while bits:
            work[QUEUE, index(count)] = 16 * word + trailing_zeros(bits)
            bits &= bits - 1
            count += 1
    return count


@helper
def _is_of_kind(line: _Line, holder: Array, kind: int, cell: int) -> bool:
    if kind == ASSAULTING:
        return bool(holder[cell] != line.side and holder[cell] != NONE)
    if kind == STAYING:
        return cell == line.home
    return cell != line.home and not (line.hexes and line.overlay[index(cell)] & BLOCKED)
