"""Marking units on an overlay, and keeping movers out of full cells."""

from array import array

import numpy as np
from numpy.typing import NDArray

from sim.grid import Grid
from sim.paths.codes import START_DTYPE
from sim.paths.compiling import INTEGER, Array, kernel, reads, writes
from sim.paths.scratch import scratch_for

_INTS = reads(np.int32)
_NO_SKIP = np.empty(0, np.int32)


def mark_cells(flags: Array, at: Array, chosen: Array, bit: int) -> None:
    """Set `bit` in `flags[at[i]]` for each chosen i. A negative `at[i]` is off the map."""
    _mark_cells(flags, at, chosen, bit)


def mark_zones(grid: Grid, flags: Array, at: Array, chosen: Array, reach_masks: Array, bit: int) -> None:
    """Like `mark_cells`, but mark the neighbours in the directions set in `reach_masks[at[i]]`."""
    _mark_zones(scratch_for(grid).offsets, flags, at, chosen, reach_masks, bit)


def admitted(
    starts: Array, cells: Array, points: Array, load: "array[int]", limit: Array, skip: Array | None = None
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Keep, of each block i of `cells`, those with room for `points[i]` more, other than `skip[i]`.

    No points need no room, even in a cell that is over its limit.
    """
    kept_starts = np.empty(len(starts), START_DTYPE)
    kept = np.empty(len(cells), np.int32)
    skipped = _NO_SKIP if skip is None else skip
    end = _admit(starts, cells, points, np.asarray(load), limit, skipped, kept_starts, kept)
    return kept_starts, kept[:end]


@kernel(writes(np.uint8), _INTS, reads(np.bool_), INTEGER)
def _mark_cells(flags: Array, at: Array, chosen: Array, bit: int) -> None:
    if len(at) != len(chosen):
        raise ValueError("at and chosen differ in length")
    for unit in range(len(at)):
        if chosen[unit] and at[unit] >= 0:
            if at[unit] >= len(flags):
                raise IndexError("a cell is out of range")
            flags[at[unit]] |= bit


@kernel(reads(np.int64), writes(np.uint8), _INTS, reads(np.bool_), reads(np.uint8), INTEGER)
def _mark_zones(offsets: Array, flags: Array, at: Array, chosen: Array, masks: Array, bit: int) -> None:
    if len(at) != len(chosen) or len(masks) != len(flags):
        raise ValueError("at and chosen, or flags and reach_masks, differ in length")
    for unit in range(len(at)):
        cell = at[unit]
        if chosen[unit] and cell >= 0:
            if cell >= len(flags):
                raise IndexError("a cell is out of range")
            for direction in range(len(offsets)):
                to = cell + offsets[direction]
                if 0 <= to < len(flags):
                    flags[to] |= bit * (masks[cell] >> direction & 1)


@kernel(reads(START_DTYPE), _INTS, _INTS, _INTS, _INTS, _INTS, writes(START_DTYPE), writes(np.int32))
def _admit(
    starts: Array, cells: Array, points: Array, load: Array, limit: Array, skip: Array,
    kept_starts: Array, kept: Array,
) -> int:  # fmt: skip
    blocks = len(points)
    if len(starts) != blocks + 1 or (len(skip) != 0 and len(skip) != blocks):
        raise ValueError("starts, points and skip do not describe the same blocks")
    end = kept_starts[0] = 0
    for block in range(blocks):
        if not 0 <= starts[block] <= starts[block + 1] <= len(cells):
            raise IndexError("a block is out of range")
        skipped, needed = skip[block] if len(skip) else -1, points[block]
        for place in range(starts[block], starts[block + 1]):
            cell = cells[place]
            if cell < 0 or cell >= len(load) or cell >= len(limit):
                raise IndexError("a cell is out of range")
            kept[end] = cell
            end += (cell != skipped) & ((needed == 0) | (load[cell] + needed <= limit[cell]))
        kept_starts[block + 1] = end
    return end
