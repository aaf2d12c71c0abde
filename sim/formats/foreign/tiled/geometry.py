"""Where Tiled puts each cell on the screen, and how it turns a flipped tile."""

import math
from dataclasses import dataclass

from sim.formats.foreign.tiled.cells import FLIP_ACROSS, FLIP_DIAGONAL, FLIP_DOWN, TURN_60, TURN_120
from sim.grid import Grid
from sim.grid.geometry import Kind, Position


@dataclass(frozen=True)
class Layout:
    """`staggered` is the parity, counted from 0, of the columns or rows that are shifted."""

    kind: Kind
    staggered: int
    width: int
    height: int
    side: int

    def grid(self, origin: Position, shape: Position) -> Grid:
        """The grid whose first hex is Tiled's cell `origin`."""
        first_line = origin[1] if self.kind == "flat" else origin[0]
        first_is_shifted = self.kind != "square" and first_line % 2 == self.staggered
        return Grid(self.kind, shape[1], shape[0], "odd" if first_is_shifted else "even")

    def centre(self, row: int, column: int) -> tuple[float, float]:
        across, down = self._steps()
        x = column + 0.5 * (self.kind == "pointy" and row % 2 == self.staggered)
        y = row + 0.5 * (self.kind == "flat" and column % 2 == self.staggered)
        return x * across + self.width / 2, y * down + self.height / 2

    def position(self, x: float, y: float) -> Position:
        """The cell under a point."""
        across, down = self._steps()
        row, column = math.floor(y / down), math.floor(x / across)
        if self.kind == "square":
            return row, column
        near = [(row + below, column + right) for below in (-1, 0, 1) for right in (-1, 0, 1)]
        return min(near, key=lambda position: math.dist((x, y), self.centre(*position)))

    def _steps(self) -> tuple[int, int]:
        """Pixels from one column, and from one row, to the next. On hexes Tiled rounds halves down."""
        if self.kind == "square":
            return self.width, self.height
        across = (self.width + self.side * (self.kind == "flat")) // 2 * (1 + (self.kind == "pointy"))
        down = (self.height + self.side * (self.kind == "pointy")) // 2 * (1 + (self.kind == "flat"))
        return max(across, 1), max(down, 1)


def turned(grid: Grid, direction: int, gid: int) -> int:
    """The direction in which a hexside tile points once its gid's flips are applied."""
    # Directions run clockwise, so each mirror takes a direction from a constant.
    across = grid.directions - (grid.kind == "pointy")
    down = across + grid.directions // 2
    if grid.kind == "square" and gid & FLIP_DIAGONAL:
        direction = grid.compass.index("W") - direction
    if gid & FLIP_ACROSS:
        direction = across - direction
    if gid & FLIP_DOWN:
        direction = down - direction
    if grid.kind != "square":
        direction += bool(gid & TURN_60) + 2 * bool(gid & TURN_120)
    return direction % grid.directions
