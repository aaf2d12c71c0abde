"""Sets of cells as bitboards: cell `c` is bit `c % 64` of word `c // 64`.

Combine them with `&`, `|` and `~`. Bits past the last cell mean nothing.
"""

from array import array

import numpy as np
from numpy.typing import NDArray

from sim.grid import Grid
from sim.paths.compiling import INTEGER, Array, exactly, helper, index, kernel, reads, whole, writes
from sim.paths.intrinsics import equal_word, pack_word, unpack_word
from sim.paths.scratch import scratch_for

CellSet = NDArray[np.uint64]
_NOBODY = -1


def no_cells(size: int) -> CellSet:
    return np.zeros(size // 64 + 1, np.uint64)


def pack(values: Array, mask: int = 0xFF) -> CellSet:
    """The cells whose bool is true, or whose byte has any bit of `mask`."""
    cells = np.empty(len(values) // 64 + 1, np.uint64)
    _pack(values.view(np.uint8) if values.dtype == np.bool_ else values, mask, cells)
    return cells


def unpack(cells: CellSet, size: int) -> NDArray[np.bool_]:
    """`[cell]` of whether it is in the set."""
    return np.unpackbits(cells.view(np.uint8), count=size, bitorder="little").view(np.bool_)


def unpack_by_position(grid: Grid, cells: CellSet) -> NDArray[np.bool_]:
    """`[row, column]` of whether it is in the set."""
    hexes = grid.rows * grid.columns
    found = np.empty(hexes + 64, np.bool_)  # The last word is written whole.
    _unpack_lines(exactly(cells, np.uint64), grid.line_starts, grid.line_length, found)
    by_line = found[:hexes].reshape(grid.lines, grid.line_length)
    return by_line.T if grid.kind == "flat" else by_line


def owned_by(owners: "array[int]", owner: int) -> CellSet:
    """The cells whose signed byte is `owner`."""
    cells = np.empty(len(owners) // 64 + 1, np.uint64)
    _compare(np.frombuffer(owners, np.int8), owner, owner, 0, cells)
    return cells


def owned_by_others(owners: "array[int]", owner: int) -> CellSet:
    """The cells whose signed byte is neither `owner` nor -1."""
    cells = np.empty(len(owners) // 64 + 1, np.uint64)
    _compare(np.frombuffer(owners, np.int8), owner, _NOBODY, -1, cells)
    return cells


def add_neighbours(
    grid: Grid, cells: CellSet, at: "array[int]", classes: "array[int]", chosen: int, directions: Array
) -> None:
    """For each i of the chosen class, add the neighbours of `at[i]` whose bits are in `directions[at[i]]`.

    A negative `at[i]` is off the map.
    """
    if at:
        units = np.frombuffer(at, np.int32), np.frombuffer(classes, np.int32)
        _add_neighbours(scratch_for(grid).offsets, cells, *units, chosen, directions)


@kernel(reads(np.uint8), INTEGER, writes(np.uint64))
def _pack(values: Array, mask: int, cells: Array) -> None:
    last = len(values) // 64
    for word in range(last):
        cells[word] = pack_word(values, 64 * word, mask)
    cells[last] = 0
    for cell in range(64 * last, len(values)):
        cells[last] |= index(values[cell] & mask != 0) << index(cell & 63)


@kernel(reads(np.int8), INTEGER, INTEGER, INTEGER, writes(np.uint64))
def _compare(values: Array, one: int, other: int, flip: int, cells: Array) -> None:
    last = len(values) // 64
    for word in range(last):
        cells[word] = (equal_word(values, 64 * word, one) | equal_word(values, 64 * word, other)) ^ index(
            flip
        )
    cells[last] = 0
    for cell in range(64 * last, len(values)):
        cells[last] |= index((values[cell] == one or values[cell] == other) != (flip != 0)) << index(
            cell & 63
        )


@kernel(reads(np.uint64), reads(np.int64), INTEGER, writes(np.bool_))
def _unpack_lines(cells: Array, starts: Array, length: int, found: Array) -> None:
    if starts[-1] + length > 64 * len(cells):
        raise ValueError("the set does not fit the grid")
    for line in range(len(starts)):
        for along in range(0, length, 64):
            unpack_word(found, line * length + along, _word_from(cells, whole(starts[line] + along)))


@helper
def _word_from(cells: Array, first: int) -> int:
    word, shift = first >> 6, index(first & 63)
    above = cells[word + 1] if word + 1 < len(cells) else index(0)
    bits: int = cells[word] >> shift | above << index(1) << (index(63) - shift)
    return bits


@kernel(reads(np.int64), writes(np.uint64), reads(np.int32), reads(np.int32), INTEGER, reads(np.uint8))
def _add_neighbours(
    offsets: Array, cells: Array, at: Array, classes: Array, chosen: int, masks: Array
) -> None:
    if len(at) != len(classes) or len(masks) > 64 * len(cells):
        raise ValueError("at and classes, or the set and the directions, differ in length")
    for unit in range(len(at)):
        cell = at[unit]
        if classes[unit] == chosen and cell >= 0:
            if cell >= len(masks):
                raise IndexError("a cell is out of range")
            for direction in range(len(offsets)):
                to = cell + offsets[direction]
                if 0 <= to < len(masks):
                    cells[to >> 6] |= index(masks[cell] >> direction & 1) << index(to & 63)
