"""Cheapest costs by relaxing whole striped lines at a time, on vectors of 16-bit labels.

A line takes what it can from the line before it, and passes its gains along itself both ways. Passes go
to and fro over the lines whose neighbour has changed, until none has. Open country takes 10 to 25 passes.
"""

from typing import Any, NamedTuple

import numpy as np

from sim.paths.compiling import Array, helper, index, whole
from sim.paths.lanes import (
    FAR,
    LANES,
    Lanes,
    any_below,
    copies,
    from_last_lane,
    from_second_lane,
    if_below,
    least,
    load,
    minus,
    most,
    plus,
    store,
)

# Why a line waits: for a pass up the line numbers, for a pass down them, or because it has a seed.
_RISING, _FALLING, SEEDED = 1, 2, 4
HAS_SHUT = 8  # kept beside those: the line has a shut hex, without which its part of `shut` is not set
GAVE_UP = -1


class Sheet(NamedTuple):
    """A search in progress.

    `planes` is `[line, side, slot]` of the cost of entering a hex from each neighbour, in the order of their
    cells. `labels` and `shut` have a spare line at each end of the map, and a spare vector at each end of a
    line, which repeats the labels just before or just after each run. Place 0 stands for all padding.
    """

    planes: Array
    leans: Array
    labels: Array
    shut: Array  # FAR for a hex that is not to be entered, and otherwise 0
    waiting: Array  # by line, counted from 1
    aside: Array  # by lane: the least that it costs to get level with the goal
    span: int  # from a line's labels to the next line's


class Goal(NamedTuple):
    place: int  # 0 for none
    line: int
    cheapest_step: int


@helper
def settle(sheet: Sheet, goal: Goal, first_line: int, budget: int) -> int:
    """Sweep until all labels are final, or all on a cheapest way to the goal.

    Return what is left of a budget of loops over a line, or GAVE_UP.
    """
    lines, waiting = len(sheet.leans), sheet.waiting
    line, onward = first_line, whole(1 if goal.line >= first_line else -1)
    quiet_passes = 0
    while quiet_passes < 2:
        quiet_passes += 1
        reasons = SEEDED | (_RISING if onward > 0 else _FALLING)
        while 0 <= line < lines:
            why = waiting[index(line + 1)]
            if why & reasons:
                waiting[index(line + 1)] = why & ~reasons
                limit, is_seeded = _limit(sheet, goal, line), why & SEEDED != 0
                if why & HAS_SHUT:  # Compiled twice over, so that most lines never look at `shut`.
                    loops = _relax(sheet, line, onward, limit, is_seeded, np.bool_(True))
                else:
                    loops = _relax(sheet, line, onward, limit, is_seeded, np.bool_(False))
                budget -= 1 + loops
                if loops:
                    waiting[index(line + 2)] |= _RISING
                    waiting[index(line)] |= _FALLING
                    quiet_passes = 0
            line += onward
        if budget < 0:
            return GAVE_UP
        onward = -onward
        line += onward
    return budget


@helper
def _relax(sheet: Sheet, line: int, onward: int, limit: Lanes, is_seeded: bool, has_shut: Any) -> int:
    """Return how many more loops it took than the first: none if the line gained nothing that matters."""
    if any_below(_take_from_before(sheet, line, onward, has_shut), limit) or is_seeded:
        return _pass_along(sheet, line, limit, has_shut)
    return 0


@helper
def _limit(sheet: Sheet, goal: Goal, line: int) -> Lanes:
    """A label in this line matters only below these, since the rest of the way has to be paid for."""
    best = whole(sheet.labels[index(goal.place)])
    away, aside = min(goal.cheapest_step * abs(goal.line - line), FAR), load(sheet.aside, 0)
    # Between lines of hexes, a step goes only half a hex along.
    aside = plus(aside, copies(away >> 1 if sheet.planes.shape[1] == 6 else 0))
    return copies(FAR) if best == FAR else minus(copies(best + 1), most(copies(away), aside))


@helper
def _take_from_before(sheet: Sheet, line: int, onward: int, has_shut: bool) -> Lanes:
    """Step in from the line before, and on up each run. Return the least label gained in each lane."""
    planes, labels = sheet.planes, sheet.labels
    sides, width = planes.shape[1], planes.shape[2]
    own, rising = (line + 1) * sheet.span + LANES, (line * sides + sides // 2 - 1) * width
    gained = carried = copies(FAR)
    slot = -LANES
    while slot < width - LANES:  # These loops are too short to repay counting out a `range`.
        slot += LANES
        old, closed = load(labels, own + slot), _closed(sheet, own + slot, has_shut)
        new = most(closed, from_line(sheet, line, onward, slot))
        gained = least(gained, if_below(new, old))
        carried = least(least(old, new), plus(carried, most(closed, load(planes, rising + slot))))
        store(labels, own + slot, carried)
    return gained


@helper
def from_line(sheet: Sheet, line: int, onward: int, slot: int) -> Lanes:
    """The least cost of stepping into a vector of hexes from line `line - onward`."""
    planes, labels = sheet.planes, sheet.labels
    sides, width = planes.shape[1], planes.shape[2]
    before = (line + 1 - onward) * sheet.span + (1 + sheet.leans[index(line)]) * LANES + slot
    cost = (line * sides + (0 if onward > 0 else sides // 2 + 1)) * width + slot
    best = plus(load(labels, before), load(planes, cost))
    best = least(best, plus(load(labels, before + LANES), load(planes, cost + width)))
    if sides == 8:
        best = least(best, plus(load(labels, before + 2 * LANES), load(planes, cost + 2 * width)))
    return best


@helper
def _pass_along(sheet: Sheet, line: int, limit: Lanes, has_shut: bool) -> int:
    """Carry gains from run to run up the line, and then down it. Return how many loops that took."""
    labels, far = sheet.labels, copies(FAR)
    sides, width = sheet.planes.shape[1], sheet.planes.shape[2]
    first = (line + 1) * sheet.span + LANES
    last, loops = first + width - LANES, 0
    rising = (line * sides + sides // 2 - 1) * width - first  # from a label to its step's cost
    carried = from_last_lane(far, load(labels, last))
    while any_below(_step(sheet, carried, first, rising, has_shut), least(limit, load(labels, first))):
        place = first - LANES
        while place < last:
            place += LANES
            carried = least(load(labels, place), _step(sheet, carried, place, rising, has_shut))
            store(labels, place, carried)
        carried = from_last_lane(far, carried)
        loops += 1
    falling, carried = rising + width, from_second_lane(load(labels, first), far)
    while True:
        place = last + LANES
        while place > first:
            place -= LANES
            carried = least(load(labels, place), _step(sheet, carried, place, falling, has_shut))
            store(labels, place, carried)
        carried = from_second_lane(carried, far)
        loops += 1
        if not any_below(_step(sheet, carried, last, falling, has_shut), least(limit, load(labels, last))):
            break
    store(labels, last + LANES, carried)
    store(labels, first - LANES, from_last_lane(far, load(labels, last)))
    return loops


@helper
def _step(sheet: Sheet, carried: Lanes, place: int, to_cost: int, has_shut: bool) -> Lanes:
    return plus(carried, most(_closed(sheet, place, has_shut), load(sheet.planes, place + to_cost)))


@helper
def _closed(sheet: Sheet, place: int, has_shut: bool) -> Lanes:
    return load(sheet.shut, place) if has_shut else copies(0)
