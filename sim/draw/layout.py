"""Where hexes lie in a picture. Centres and corners are whole numbers, so neighbours share them exactly."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sim.board.board import Board, Layer
from sim.draw.curves import Chain, Point, Segment, loops, moved
from sim.draw.markup import Box
from sim.grid.geometry import Grid, Position

# Clockwise: the side in direction d runs from corner d to corner d + 1. A square's diagonals have no length.
_CORNERS = {
    "flat": ((-17, -30), (17, -30), (35, 0), (17, 30), (-17, 30), (-35, 0)),
    "pointy": ((0, -35), (30, -17), (30, 17), (0, 35), (-30, 17), (-30, -17)),
    "square": ((-26, -26), (26, -26), (26, -26), (26, 26), (26, 26), (-26, 26), (-26, 26), (-26, -26)),
}
_STEPS = {"flat": (52, 60), "pointy": (60, 52), "square": (52, 52)}


@dataclass(frozen=True)
class Layout:
    grid: Grid

    @cached_property
    def corners(self) -> Chain:
        """One hex's outline about its centre."""
        return list(dict.fromkeys(_CORNERS[self.grid.kind]))

    @cached_property
    def radii(self) -> Point:
        return max(x for x, _ in self.corners), max(y for _, y in self.corners)

    @property
    def steps(self) -> Point:
        """From one column, and from one row, to the next."""
        return _STEPS[self.grid.kind]

    def centre(self, row: Any, column: Any) -> tuple[Any, Any]:
        """Takes numbers or arrays."""
        x, y = self.grid.centre(row, column)
        unit_x, unit_y = self.unit
        return np.rint(x * unit_x).astype(int).tolist(), np.rint(y * unit_y).astype(int).tolist()

    @cached_property
    def unit(self) -> Point:
        """SVG units to one of the grid's, across and down."""
        (near_x, near_y), (far_x, far_y) = self.grid.centre(0, 0), self.grid.centre(2, 2)
        return 2 * self.steps[0] / (far_x - near_x), 2 * self.steps[1] / (far_y - near_y)

    def centres(self, hexes: Layer) -> list[Point]:
        return list(zip(*self.centre(*np.nonzero(hexes)), strict=True))

    def hexes(self, hexes: Layer) -> Iterator[tuple[Position, Point]]:
        rows, columns = np.nonzero(hexes)
        return zip(zip(rows.tolist(), columns.tolist(), strict=True), self.centres(hexes), strict=True)

    def side(self, direction: int) -> Segment:
        """A hexside about its hex's centre, clockwise."""
        corners = _CORNERS[self.grid.kind]
        return corners[direction], corners[(direction + 1) % len(corners)]

    def step(self, direction: int) -> Point:
        """From a centre to its neighbour's."""
        return moved(*self.side(direction))

    @cached_property
    def faces(self) -> list[int]:
        """The directions in which neighbours share more than a corner."""
        return [d for d in range(self.grid.directions) if not self.grid.is_diagonal(d)]

    def beyond(self, hexes: Layer, direction: int) -> Layer:
        """For each hex, whether its neighbour is among `hexes`."""
        return self.grid.by_position(self.grid.from_neighbour(self.grid.by_cell(hexes), direction))

    def segments(self, hexes: Layer, direction: int) -> list[Segment]:
        (ax, ay), (bx, by) = self.side(direction)
        return [((x + ax, y + ay), (x + bx, y + by)) for x, y in self.centres(hexes)]

    def outline(self, hexes: Layer) -> list[Chain]:
        return loops(s for d in self.faces for s in self.segments(hexes & ~self.beyond(hexes, d), d))

    def box(self, hexes: Layer) -> Box:
        if not hexes.any():
            return 0, 0, 0, 0
        xs, ys = self.centre(*np.nonzero(hexes))
        across, down = self.radii
        return min(xs) - across, min(ys) - down, max(xs) + across, max(ys) + down


def geometry(board: Board) -> dict[str, Any]:
    """Each label's centre, and one hex's outline about its centre, in the units of `map_svg`."""
    layout = Layout(board.grid)
    return {
        "centres": {board.label(*position): list(centre) for position, centre in layout.hexes(board.present)},
        "outline": [list(corner) for corner in layout.corners],
    }
