"""The kernels behind `Stripes`: setting a sweep up, and reading labels or a route from it."""

import numpy as np

from sim.paths.codes import BLOCKED, DEAD_END, UNREACHED
from sim.paths.compiling import INTEGER, Array, helper, index, kernel, reads, whole, writes
from sim.paths.intrinsics import pack_word, trailing_zeros
from sim.paths.lanes import FAR, LANES, any_below, copies, if_below, least, load, most, plus, store
from sim.paths.sweeps import GAVE_UP, HAS_SHUT, SEEDED, Goal, Sheet, from_line, settle
from sim.paths.tracing import NO_DRIFT_YET, drift

_SEARCH = (reads(np.uint16, 3), reads(np.int64), reads(np.int32), reads(np.uint8), writes(np.uint16), INTEGER)


@kernel(*_SEARCH, reads(np.int32), INTEGER, writes(np.int32))
def sweep_labels(
    planes: Array, leans: Array, places: Array, flags: Array, room: Array, budget: int,
    seeds: Array, dearest_step: int, by_cell: Array,
) -> int:  # fmt: skip
    """Fill `by_cell`, and return what is left of the budget; or return GAVE_UP."""
    sheet = _blank_sheet(planes, leans, room)
    any_shut = _shut_flagged(sheet, places, flags)
    for seed in seeds:
        if not 0 <= seed < len(places) or not places[seed]:
            return GAVE_UP
        _sow(sheet, whole(places[seed]))
    budget = settle(sheet, Goal(whole(0), whole(0), whole(0)), whole(0), budget)
    if budget == GAVE_UP:
        return GAVE_UP
    if _any_label_above(sheet.labels, FAR - 1 - dearest_step):  # A step from it may have stopped at FAR.
        return GAVE_UP
    labels = sheet.labels
    if any_shut:
        _step_into_shut_hexes(sheet)
        labels = sheet.shut
    for cell in range(len(places)):
        by_cell[cell] = labels[index(places[cell])]
    for cell in range(len(places)):  # apart, so that it is vectorized
        by_cell[cell] = UNREACHED if by_cell[cell] == FAR else by_cell[cell]
    return budget


@kernel(*_SEARCH, reads(np.uint16, 2), reads(np.int64), reads(np.int32, 2), *[INTEGER] * 3, writes(np.int32))
def sweep_route(
    planes: Array, leans: Array, places: Array, flags: Array, room: Array, budget: int,
    costs: Array, offsets: Array, axial: Array, start: int, goal: int, cheapest_step: int, path: Array,
) -> tuple[int, int]:  # fmt: skip
    """Leave the way in `path`, from its end back. Return its length (0 if none was found) and cost."""
    source, target, length = whole(places[start]), whole(places[goal]), whole(0)
    if not source or not target:
        return length, whole(FAR)
    sheet = _blank_sheet(planes, leans, room)
    _shut_flagged(sheet, places, flags)
    sheet.shut[target] = 0
    _sow(sheet, source)
    run = planes.shape[2] // LANES
    along = target % LANES * run + target % sheet.span // LANES - 1
    for lane in range(LANES):
        sheet.aside[lane] = min(cheapest_step * max(0, lane * run - along - 1, along - (lane + 1) * run), FAR)
    aim = Goal(target, target // sheet.span - 1, cheapest_step)
    if settle(sheet, aim, source // sheet.span - 1, budget) != GAVE_UP and sheet.labels[target] != FAR:
        length = _trace(costs, offsets, axial, places, sheet.labels, start, goal, path)
    return length, whole(sheet.labels[target])


@helper
def _blank_sheet(planes: Array, leans: Array, room: Array) -> Sheet:
    span = planes.shape[2] + 2 * LANES
    size = (len(leans) + 2) * span
    for place in range(0, size, LANES):
        store(room, place, copies(FAR))
    for place in range(2 * size, 2 * size + LANES + len(leans) + 2, LANES):
        store(room, place, copies(0))
    rest = room[2 * size :]
    return Sheet(planes, leans, room[:size], room[size : 2 * size], rest[LANES:], rest[:LANES], span)


@helper
def _shut_flagged(sheet: Sheet, places: Array, flags: Array) -> bool:
    """Return whether there were any."""
    tail, cleared = len(flags) & ~63, whole(0)
    for first in range(0, tail, 64):
        flagged = whole(pack_word(flags, first, BLOCKED | DEAD_END))
        while flagged:
            cleared = _shut(sheet, whole(places[index(first + trailing_zeros(flagged))]), cleared)
            flagged &= flagged - 1
    for cell in range(tail, len(flags)):
        if flags[cell] & (BLOCKED | DEAD_END):
            cleared = _shut(sheet, whole(places[cell]), cleared)
    return cleared > 0


@helper
def _shut(sheet: Sheet, place: int, cleared: int) -> int:
    """Hexes are shut line by line. Return the end of the last line that has been cleared for them."""
    if place and place >= cleared:
        line = place // sheet.span
        cleared = (line + 1) * sheet.span
        for each in range(line * sheet.span, cleared, LANES):
            store(sheet.shut, each, copies(0))
        sheet.waiting[index(line)] = HAS_SHUT
    sheet.shut[index(place)] = FAR
    return cleared


@helper
def _sow(sheet: Sheet, place: int) -> None:
    sheet.labels[index(place)] = 0
    sheet.waiting[index(place // sheet.span)] |= SEEDED


@helper
def _any_label_above(labels: Array, ticks: int) -> bool:
    found = far = copies(FAR)
    for place in range(0, len(labels), LANES):
        vector = load(labels, place)
        found = least(found, most(vector, if_below(copies(ticks), vector)))
    return bool(any_below(found, far))


@helper
def _step_into_shut_hexes(sheet: Sheet) -> None:
    """The labels, and for each shut hex the cost of stepping into it. They take the place of `shut`."""
    planes, labels, result = sheet.planes, sheet.labels, sheet.shut
    sides, width = planes.shape[1], planes.shape[2]
    result[0] = FAR
    for line in range(len(planes)):
        for slot in range(0, width, LANES):
            place = (line + 1) * sheet.span + LANES + slot
            rising = (line * sides + sides // 2 - 1) * width + slot
            best = least(from_line(sheet, line, whole(1), slot), from_line(sheet, line, whole(-1), slot))
            best = least(best, plus(load(labels, place - LANES), load(planes, rising)))
            best = least(best, plus(load(labels, place + LANES), load(planes, rising + width)))
            store(result, place, least(best, load(labels, place)))


@helper
def _trace(
    costs: Array, offsets: Array, axial: Array, places: Array, labels: Array,
    start: int, goal: int, path: Array,
) -> int:  # fmt: skip
    cell, length = goal, whole(1)
    path[0] = goal
    while cell != start:
        best, least_drift, ticks = start, NO_DRIFT_YET, labels[index(places[index(cell)])]
        for direction in range(len(offsets)):
            before = cell - offsets[direction]
            label = labels[index(places[index(before)])]
            fits = label < ticks and label + costs[index(before), direction] == ticks
            if fits and drift(axial, start, goal, before) < least_drift:
                best, least_drift = before, drift(axial, start, goal, before)
        cell = path[index(length)] = best
        length += 1
    return length
