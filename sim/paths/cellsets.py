"""Sets of cells as bitboards: cell `c` is bit `c % 64` of word `c // 64`.

Combine them with `&`, `|` and `~`. Bits past the last cell mean nothing.
"""

from array import array

import numpy as np
from numpy.typing import NDArray

from sim.grid import Grid
from sim.paths.compiling import INTEGER, Array, helper, index, kernel, reads, whole, writes
from sim.paths.intrinsics import equal_word, pack_word, prefetch, unpack_word
from sim.paths.scratch import scratch_for

CellSet = NDArray[np.uint64]
_NOBODY = -1
_ONE_LINE = np.zeros(1, np.int64)


def no_cells(size: int) -> CellSet:
    return np.zeros(size // 64 + 1, np.uint64)


def pack(values: Array, mask: int = 0xFF) -> CellSet:
    """The cells whose bool is true, or whose byte has any bit of `mask`."""
    cells = np.empty(len(values) // 64 + 1, np.uint64)
    _pack(values.view(np.uint8) if values.dtype == np.bool_ else values, mask, cells)
    return cells


def unpack(cells: CellSet, size: int) -> NDArray[np.bool_]:
    """`[cell]` of whether it is in the set."""
    line = np.empty((1, size), np.bool_)
    _unpack_lines(cells, _ONE_LINE, line)
    return line.reshape(size)


def contains(cells: CellSet, cell: int) -> bool:
    return bool(cells.item(cell >> 6) >> (cell & 63) & 1)


def unpack_by_position(grid: Grid, cells: CellSet) -> NDArray[np.bool_]:
    """`[row, column]` of whether it is in the set."""
    by_line = np.empty((grid.lines, grid.line_length), np.bool_)
    _unpack_lines(cells, grid.line_starts, by_line)
    return by_line.T if grid.kind == "flat" else by_line


def owned_by(owners: "array[int]", owner: int) -> CellSet:
    """The cells whose signed byte is `owner`."""
    return _by_owner(owners, owner)[0]


def owned_by_others(owners: "array[int]", owner: int) -> CellSet:
    """The cells whose signed byte is neither `owner` nor -1."""
    return _by_owner(owners, owner)[1]


def _by_owner(owners: "array[int]", owner: int) -> tuple[CellSet, CellSet]:
    own, others = np.empty(len(owners) // 64 + 1, np.uint64), np.empty(len(owners) // 64 + 1, np.uint64)
    _sort_by_owner(np.frombuffer(owners, np.int8), owner, own, others)
    return own, others


def add_neighbours(
    grid: Grid, cells: CellSet, at: "array[int]", classes: "array[int]", chosen: int, directions: Array
) -> None:
    """For each i of the chosen class, add the neighbours of `at[i]` whose bits are in `directions[at[i]]`.

    A negative `at[i]` is off the map.
    """
    if at:
        units = np.frombuffer(at, np.int32), np.frombuffer(classes, np.int32)
        _add_neighbours(scratch_for(grid).offsets, cells, *units, chosen, directions)


@kernel(writes(np.uint8), reads(np.uint64), INTEGER)
def add_flag(flags: Array, cells: Array, flag: int) -> None:
    """Set a flag in the byte of each cell of the set."""
    last = len(flags) // 64
    if len(cells) <= last:
        raise ValueError("the set does not fit the flags")
    for word in range(last):
        bits = cells[word]
        if bits:
            for bit in range(64):
                flags[index(64 * word + bit)] |= flag if bits & index(1) << index(bit) else 0
    for cell in range(64 * last, len(flags)):
        flags[cell] |= flag if cells[last] & index(1) << index(cell & 63) else 0


@kernel(reads(np.uint8), INTEGER, writes(np.uint64))
def _pack(values: Array, mask: int, cells: Array) -> None:
    last = len(values) // 64
    for word in range(last):
        cells[word] = pack_word(values, 64 * word, mask)
    cells[last] = 0
    for cell in range(64 * last, len(values)):
        cells[last] |= index(values[cell] & mask != 0) << index(cell & 63)


@kernel(reads(np.int8), INTEGER, writes(np.uint64), writes(np.uint64))
def _sort_by_owner(owners: Array, owner: int, own: Array, others: Array) -> None:
    sort_by_owner(owners, owner, own, others)


@helper
def sort_by_owner(owners: Array, owner: int, own: Array, others: Array) -> None:
    last = len(owners) // 64
    if len(own) != last + 1:
        raise ValueError("the owners do not fit the set")
    for word in range(last):
        mine, nobodys = equal_word(owners, 64 * word, owner), equal_word(owners, 64 * word, _NOBODY)
        own[index(word)], others[index(word)] = mine, ~(mine | nobodys)
    own[last] = others[last] = 0
    for cell in range(64 * last, len(owners)):
        own[last] |= index(owners[cell] == owner) << index(cell & 63)
        others[last] |= index(owners[cell] != owner and owners[cell] != _NOBODY) << index(cell & 63)


@kernel(reads(np.uint64), reads(np.int64), writes(np.bool_, 2))
def _unpack_lines(cells: Array, starts: Array, by_line: Array) -> None:
    lines, length = by_line.shape
    if starts[-1] + length > 64 * len(cells) or len(starts) != lines:
        raise ValueError("the set does not fit the grid")
    for line in range(lines):
        word, shift = starts[line] >> 6, index(starts[line] & 63)
        place, end = line * length, (line + 1) * length
        # What runs over into the next line is written again.
        while place < end and place + 64 <= by_line.size and word + 1 < len(cells):
            bits = cells[index(word)] >> shift | cells[index(word + 1)] << index(1) << (index(63) - shift)
            unpack_word(by_line, place, bits)
            place, word = place + 64, word + 1
        for along in range(place - line * length, length):
            cell = starts[line] + along
            by_line[line, along] = cells[cell >> 6] >> index(cell & 63) & index(1)


@kernel(reads(np.int64), writes(np.uint64), reads(np.int32), reads(np.int32), INTEGER, reads(np.uint8))
def _add_neighbours(
    offsets: Array, cells: Array, at: Array, classes: Array, chosen: int, masks: Array
) -> None:
    mark_neighbours(offsets, cells, at, classes, chosen, masks)


@helper
def mark_neighbours(
    offsets: Array, cells: Array, at: Array, classes: Array, chosen: int, masks: Array
) -> None:
    if len(at) != len(classes) or len(masks) > 64 * len(cells):
        raise ValueError("at and classes, or the set and the directions, differ in length")
    margin = max(offsets[2], offsets[3])  # Every hex is at least this far inside the padding.
    for cell in at:  # On a large map, each unit's mask is a miss in the cache.
        prefetch(masks, whole(cell))
    for unit in range(len(at)):
        cell = at[unit]
        if classes[unit] == chosen and cell >= 0:
            if not margin <= cell < len(masks) - margin:
                raise IndexError("a cell is out of range")
            mask = masks[index(cell)]
            for direction in range(6):  # Constant bounds let the compiler unroll.
                _add_if(cells, cell + offsets[direction], mask >> direction & 1)
            if len(offsets) == 8:
                for direction in range(6, 8):
                    _add_if(cells, cell + offsets[direction], mask >> direction & 1)


@helper
def sort_by_holder(holders: Array, at: Array, owner: int, own: Array, others: Array) -> None:
    """As `sort_by_owner`, where only cells in `at` have an owner."""
    for word in range(len(own)):
        own[word] = others[word] = 0
    for cell in at:
        if 0 <= cell < len(holders):
            holder = holders[index(cell)]
            _add_if(own, whole(cell), whole(holder == owner))
            _add_if(others, whole(cell), whole(holder != owner and holder != _NOBODY))


@helper
def _add_if(cells: Array, cell: int, bit: int) -> None:
    cells[index(cell >> 6)] |= index(bit) << index(cell & 63)
