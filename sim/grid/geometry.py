"""Which hexes touch.

A *position* is `(row, column)` from 0, as users' arrays have it. A *cell* is an index into a flat,
padded array, numbered so that each direction is a constant offset and every hex has all its
neighbours inside the array. Padding cells belong to no hex.

Cells run along *lines*: the columns of a flat grid, the rows of any other. On hexes every second
line starts one cell earlier, which is the axial coordinates' shear without their wasted corners.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Kind = Literal["flat", "pointy", "square"]
Shifted = Literal["even", "odd"]
Position = tuple[int, int]

# Clockwise, as (compass point, lines across, axial steps along the line).
_DIRECTIONS: dict[str, tuple[tuple[str, int, int], ...]] = {
    "flat": (("N", 0, -1), ("NE", 1, -1), ("SE", 1, 0), ("S", 0, 1), ("SW", -1, 1), ("NW", -1, 0)),
    "pointy": (("NE", -1, 1), ("E", 0, 1), ("SE", 1, 0), ("SW", 1, -1), ("W", 0, -1), ("NW", -1, 0)),
    "square": (
        ("N", -1, 0), ("NE", -1, 1), ("E", 0, 1), ("SE", 1, 1),
        ("S", 1, 0), ("SW", 1, -1), ("W", 0, -1), ("NW", -1, -1),
    ),
}  # fmt: skip
_LINE_SPACING = math.sqrt(3) / 2


@dataclass(frozen=True)
class Grid:
    """With `shifted="even"` the 2nd, 4th... columns sit lower (pointy: those rows sit to the right)."""

    kind: Kind
    columns: int
    rows: int
    shifted: Shifted = "even"

    @property
    def shape(self) -> Position:
        return self.rows, self.columns

    @cached_property
    def compass(self) -> tuple[str, ...]:
        """The name of each direction, clockwise."""
        return tuple(name for name, _, _ in _DIRECTIONS[self.kind])

    @cached_property
    def directions(self) -> int:
        return len(self.compass)

    def opposite(self, direction: int) -> int:
        return (direction + self.directions // 2) % self.directions

    def is_diagonal(self, direction: int) -> bool:
        return self.kind == "square" and direction % 2 == 1

    @cached_property
    def lines(self) -> int:
        return self.columns if self.kind == "flat" else self.rows

    @cached_property
    def line_length(self) -> int:
        return self.rows if self.kind == "flat" else self.columns

    @cached_property
    def stride(self) -> int:
        return self.line_length + 2

    @cached_property
    def size(self) -> int:
        """The length of an array indexed by cell."""
        return self.line_start(self.lines - 1) + 2 * self.stride + 2

    @cached_property
    def offsets(self) -> tuple[int, ...]:
        """What to add to a cell to get its neighbour in each direction."""
        return tuple(across * self.stride + along for _, across, along in _DIRECTIONS[self.kind])

    @cached_property
    def direction_of(self) -> dict[int, int]:
        """The direction for the difference between two neighbouring cells."""
        return {offset: direction for direction, offset in enumerate(self.offsets)}

    def shear(self, line: Any) -> Any:
        """How many cells early a line starts. Takes a number or an array."""
        return line * 0 if self.kind == "square" else (line + (self.shifted == "odd")) // 2

    def line_start(self, line: int) -> int:
        return int((line + 1) * self.stride + 2 - self.shear(line))

    @cached_property
    def line_starts(self) -> NDArray[np.int64]:
        return np.array([self.line_start(line) for line in range(self.lines)], np.int64)

    def cell(self, row: int, column: int) -> int:
        line, along = (column, row) if self.kind == "flat" else (row, column)
        return self.line_start(line) + along

    @cached_property
    def cells(self) -> NDArray[np.int32]:
        """The cell of each `[row, column]`."""
        by_line = (self.line_starts[:, None] + np.arange(self.line_length)).astype(np.int32)
        return _read_only(np.ascontiguousarray(by_line.T) if self.kind == "flat" else by_line)

    @cached_property
    def positions(self) -> NDArray[np.int32]:
        """`[cell]` to row and column; -1 for padding."""
        return _read_only(self.by_cell(np.moveaxis(np.indices(self.shape, np.int32), 0, -1), -1))

    @cached_property
    def axial(self) -> NDArray[np.int32]:
        """`[cell]` to line and sheared place along it, in which distances are simple."""
        rows, columns = self.positions.T
        line, along = (columns, rows) if self.kind == "flat" else (rows, columns)
        return _read_only(np.stack([line, along - self.shear(line)], axis=-1).astype(np.int32))

    def position(self, cell: int) -> Position:
        row, column = self.positions[cell].tolist()
        return row, column

    def contains(self, row: int, column: int) -> bool:
        return 0 <= row < self.rows and 0 <= column < self.columns

    def neighbour(self, row: int, column: int, direction: int) -> Position | None:
        """The next position in a direction, or None off the map."""
        found = self.position(self.cell(row, column) + self.offsets[direction])
        return found if found[0] >= 0 else None

    def direction(self, start: Position, end: Position) -> int | None:
        """The direction from one position to its neighbour, or None if they do not touch."""
        return self.direction_of.get(self.cell(*end) - self.cell(*start))

    def distance(self, start: int, end: int) -> int:
        """Steps between two cells on an empty map."""
        axial = self.axial
        across = axial.item(end, 0) - axial.item(start, 0)
        along = axial.item(end, 1) - axial.item(start, 1)
        return max(abs(across), abs(along), 0 if self.kind == "square" else abs(across + along))

    def distances(self, start: int, ends: Any = slice(None)) -> NDArray[np.int32]:
        """`distance` to many cells (by default all; meaningless for padding)."""
        across, along = (self.axial[ends] - self.axial[start]).T
        steps: NDArray[np.int32] = np.maximum(abs(across), abs(along))
        return steps if self.kind == "square" else np.maximum(steps, abs(across + along))

    def centre(self, row: Any, column: Any) -> tuple[Any, Any]:
        """`(x, y)` of a hex, y downwards, with neighbours 1 apart. Takes numbers or arrays."""
        if self.kind == "square":
            return column * 1.0, row * 1.0
        line, along = (column, row) if self.kind == "flat" else (row, column)
        across, along = line * _LINE_SPACING, along + 0.5 * ((line + (self.shifted == "odd")) % 2)
        return (across, along) if self.kind == "flat" else (along, across)

    def by_cell(self, layer: NDArray[Any], padding: Any = 0) -> NDArray[Any]:
        """A `[row, column, ...]` array as a new `[cell, ...]` one."""
        result = np.full((self.size, *layer.shape[2:]), padding, layer.dtype)
        by_line = layer.swapaxes(0, 1) if self.kind == "flat" else layer
        for parity, lines in enumerate(self._alternate_lines(result)):
            lines[...] = by_line[parity::2]
        return result

    def by_position(self, values: NDArray[Any]) -> NDArray[Any]:
        """A `[cell, ...]` array as a new `[row, column, ...]` one."""
        by_line = np.empty((self.lines, self.line_length, *values.shape[1:]), values.dtype)
        for parity, lines in enumerate(self._alternate_lines(np.ascontiguousarray(values))):
            by_line[parity::2] = lines
        return by_line.swapaxes(0, 1) if self.kind == "flat" else by_line

    def from_neighbour(self, values: NDArray[Any], direction: int) -> NDArray[Any]:
        """For each cell, its neighbour's entry in a `[cell, ...]` array."""
        offset = self.offsets[direction]
        return np.concatenate((values[offset:], values[:offset]))

    def _alternate_lines(self, values: NDArray[Any]) -> list[NDArray[Any]]:
        """Views of the even and of the odd lines, each of which is evenly spaced."""
        item = values.strides[0]
        strides = ((self.line_start(2) - self.line_start(0)) * item, *values.strides)
        return [
            np.ndarray(
                ((self.lines + 1 - parity) // 2, self.line_length, *values.shape[1:]),
                values.dtype,
                values,
                self.line_start(parity) * item,
                strides,
            )
            for parity in range(min(2, self.lines))
        ]


def _read_only(array: NDArray[np.int32]) -> NDArray[np.int32]:
    array.flags.writeable = False
    return array
