"""Spreading from sources through a relay of legs, in one call, from who controls and holds each cell."""

from array import array
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sim.paths.bitboards import EXITS, REACHED, ROWS, clear, grow
from sim.paths.cellsets import CellSet, mark_neighbours, sort_by_holder, sort_by_owner
from sim.paths.compiling import Array, helper, index, kernel, reads, whole, writes
from sim.paths.steps import StepSet

Area = tuple[CellSet, CellSet]
"""The cells in it if the side controls none, and those for which its control reverses that."""

# What a leg minds, as bits.
ENEMY_UNITS, ENEMY_CONTROL, ZONES_BLOCK, ZONES_END, FRIENDS_CANCEL_ZONES, STOPS, SOURCES_EXEMPT = (
    1 << bit for bit in range(7)
)
# The columns of the table of legs. The last five hold places among the areas.
_MINDS, _LIMIT, _BLOCKED, _DEAD_ENDS, _START, _THROUGH, _END = range(7)
_NO_AREA = _SOURCES = 0
# The rows of the working array, after those of a spread.
_MINE, _THEIRS, _FRIENDS, _ENEMIES, _ZONES, _ORIGINS, _SHUT, _ENDING, _ROWS = range(ROWS, ROWS + 9)
_NO_STOPS = np.empty(0, np.int64)


class RelayLeg(NamedTuple):
    """It leaves from the cells in `start` that are neither blocked nor dead ends, and goes on from those in
    `through`. Of all that it enters, it passes on those in `end`."""

    steps: StepSet
    minds: int
    limit: int | None
    blocked: Area | None
    dead_ends: Area | None
    start: Area | None
    through: Area | None
    end: Area | None


class Relay:
    """Sources that another side controls give nothing. With `repeat`, legs run until none adds anything.

    `zones` has, for each class of unit whose zones the relay marks, the directions of `add_neighbours`.
    """

    def __init__(
        self, side: int, sources: Area, legs: Sequence[RelayLeg], repeat: bool, zones: Mapping[int, Array]
    ) -> None:
        areas, table = [sources], []
        for leg in legs:
            table.append([leg.minds, leg.steps.kernel_limit(leg.limit)])
            for area in (leg.blocked, leg.dead_ends, leg.start, leg.through, leg.end):
                table[-1].append(_NO_AREA if area is None else len(areas))
                areas += [] if area is None else [area]
        first, steps = legs[0].steps, np.stack([leg.steps.boards for leg in legs])
        grid = first.grid
        # Each array that a kernel is passed costs time, so the short ones are joined.
        numbers = [first.spare_words, side, repeat, *grid.offsets, *first.sorted_offsets, *zones]
        masks = np.array([*zones.values()], np.uint8).reshape(len(zones), grid.size)
        self._tables = np.array(numbers, np.int64), steps, np.array(table, np.int64), np.array(areas), masks
        self._words, self._room = len(sources[0]), (_ROWS, steps.shape[2])

    def spread(
        self, control: "array[int]", holder: "array[int]", at: "array[int]", classes: "array[int]",
        other_zones: CellSet | None, stops: Sequence[int],
    ) -> CellSet:  # fmt: skip
        """The sources and all that they reach. `stops` are dead ends for the legs that mind them.

        Units of `classes` stand `at` cells, and no other cell has a holder.
        """
        cells = np.zeros(self._words, np.uint64) if other_zones is None else other_zones.copy()
        _run(
            *self._tables, np.frombuffer(control, np.int8), np.frombuffer(holder, np.int8),
            np.frombuffer(at, np.int32), np.frombuffer(classes, np.int32),
            np.array(stops, np.int64) if stops else _NO_STOPS, np.empty(self._room, np.uint64), cells,
        )  # fmt: skip
        return cells


@kernel(
    reads(np.int64), reads(np.uint64, 3), reads(np.int64, 2), reads(np.uint64, 3), reads(np.uint8, 2),
    *[reads(np.int8)] * 2, *[reads(np.int32)] * 2, reads(np.int64), writes(np.uint64, 2), writes(np.uint64),
)  # fmt: skip
def _run(
    numbers: Array, steps: Array, legs: Array, areas: Array, masks: Array,
    control: Array, holder: Array, at: Array, classes: Array, stops: Array, boards: Array, reached: Array,
) -> None:  # fmt: skip
    """`reached` comes with the other zones."""
    if len(holder) != len(control) or len(reached) != areas.shape[2]:
        raise ValueError("the holders or a set of cells do not fit the grid")
    spare, side, repeat, directions = numbers[0], numbers[1], numbers[2], steps.shape[1]
    compass, offsets = numbers[3 : 3 + directions], numbers[3 + directions : 3 + 2 * directions]
    zones = boards[_ZONES, : len(reached)]
    for word in range(len(reached)):
        zones[word] = reached[word]
    for row in range(len(masks)):
        mark_neighbours(compass, zones, at, classes, numbers[3 + 2 * directions + row], masks[row])
    sort_by_owner(control, side, boards[_MINE, : len(reached)], boards[_THEIRS])
    sort_by_holder(holder, at, side, boards[_FRIENDS], boards[_ENEMIES])
    for word in range(len(reached)):
        reached[word] = _within(areas[_SOURCES], boards, word) & ~boards[_THEIRS, word]
    for word in range(len(reached)):
        boards[_ORIGINS, word] = reached[word]
    number = idle = 0  # how many legs in a row are known to have nothing to add
    while idle < len(legs):
        _mark_obstacles(legs[number], areas, zones, stops, boards)
        has_grown = _run_leg(steps[number], offsets, legs[number], areas, spare, boards, reached)
        idle = 1 if repeat and has_grown else idle + 1
        number = (number + 1) % len(legs)


@helper
def _mark_obstacles(leg: Array, areas: Array, zones: Array, stops: Array, boards: Array) -> None:
    minds, shut, ending = leg[_MINDS], boards[_SHUT], boards[_ENDING]
    for word in range(len(zones)):
        ending[word] = zones[word] & ~(boards[_FRIENDS, word] & _all_if(minds & FRIENDS_CANCEL_ZONES))
    for word in range(len(zones)):
        shut[word] = (
            boards[_ENEMIES, word] & _all_if(minds & ENEMY_UNITS)
            | boards[_THEIRS, word] & _all_if(minds & ENEMY_CONTROL)
            | ending[word] & _all_if(minds & ZONES_BLOCK)
        )
        ending[word] &= _all_if(minds & ZONES_END)
    _add_area(shut, areas, leg[_BLOCKED], whole(0), boards)
    _add_area(ending, areas, leg[_DEAD_ENDS], whole(0), boards)
    if minds & STOPS:
        for cell in stops:
            if not 0 <= cell >> 6 < len(zones):
                raise IndexError("a cell is out of range")
            ending[cell >> 6] |= index(1) << index(cell & 63)
    if minds & SOURCES_EXEMPT:
        for word in range(len(zones)):
            ending[word] &= ~boards[_ORIGINS, word]


@helper
def _run_leg(
    steps: Array, offsets: Array, leg: Array, areas: Array, spare: int, boards: Array, reached: Array
) -> bool:
    """Add to `reached`, and return whether it grew."""
    shut, ending, seeds, exits = (
        boards[_SHUT],
        boards[_ENDING],
        boards[REACHED, spare:],
        boards[EXITS, spare:],
    )
    clear(boards)
    _add_area(seeds, areas, leg[_START], whole(1), boards)
    for word in range(len(reached)):
        seeds[word] = reached[word] & ~(seeds[word] | shut[word] | ending[word])
    _add_area(ending, areas, leg[_THROUGH], whole(1), boards)
    for word in range(len(reached)):
        exits[word] = seeds[word] | ~(shut[word] | ending[word])
    grow(steps, offsets, leg[_LIMIT], boards)
    _add_area(shut, areas, leg[_END], whole(1), boards)
    gained = index(0)
    for word in range(len(reached)):
        found = boards[REACHED, index(spare + word)] & ~shut[word]
        gained |= found & ~reached[word]
        reached[word] |= found
    return gained != 0


@helper
def _add_area(cells: Array, areas: Array, place: int, outside: int, boards: Array) -> None:
    """Add the cells in an area, or those outside it, if there is such an area."""
    if place != _NO_AREA:
        area = areas[place]
        for word in range(areas.shape[2]):
            cells[word] |= _within(area, boards, word) ^ _all_if(outside)


@helper
def _within(area: Array, boards: Array, word: int) -> int:
    bits: int = area[0, index(word)] ^ area[1, index(word)] & boards[_MINE, index(word)]
    return bits


@helper
def _all_if(number: int) -> int:
    return index(-1 if number else 0)
