"""Laying a board's grid on a picture, and cutting it down to the hexes in play."""

import math
from dataclasses import dataclass, replace

import numpy as np

from sim.board.board import Layer
from sim.board.image import Floats, project, scaling
from sim.core.errors import InputError
from sim.grid import Grid
from sim.grid.geometry import Kind, Position

MAX_TRACED_HEXES = 100_000


@dataclass(frozen=True, eq=False)
class Placement:
    """A grid, and the matrix that takes the plane of its `centre` to a picture's pixels."""

    grid: Grid
    matrix: Floats

    @classmethod
    def covering(cls, kind: Kind, matrix: Floats, size: tuple[int, int]) -> tuple["Placement", Position]:
        """The endless grid of which `matrix` places hex (0, 0), over a whole picture; and where it starts."""
        width, height = size
        plane = project(np.linalg.inv(matrix), [(0, 0), (width, 0), (0, height), (width, height)])
        endless = cls(Grid(kind, 1, 1), matrix)
        steps = np.array(endless.grid.centre(2, 2)) / 2
        low, high = np.floor(plane.min(axis=0) / steps) - 1, np.ceil(plane.max(axis=0) / steps) + 1
        if not np.prod(high - low) <= 1.5 * MAX_TRACED_HEXES:
            raise InputError.of(f"the grid is too fine: the limit is {MAX_TRACED_HEXES:,} hexes on a picture")
        (left, top), (columns, rows) = low.astype(int).tolist(), (high - low + 1).astype(int).tolist()
        return endless.window(top, left, rows, columns), (top, left)

    def window(self, top: int, left: int, rows: int, columns: int) -> "Placement":
        """The same hexes, counted from another. It may reach beyond this grid."""
        grid = replace(self.grid, rows=rows, columns=columns)
        if grid.kind != "square" and (left if grid.kind == "flat" else top) % 2:
            grid = replace(grid, shifted="odd" if grid.shifted == "even" else "even")
        shift = np.subtract(self.grid.centre(top, left), grid.centre(0, 0))
        return Placement(grid, self.matrix @ scaling(1, origin=shift))

    def inside(self, size: tuple[int, int], share: float) -> Layer:
        """The hexes that lie in the picture, when shrunk to this share of their size."""
        corners = self.corners(share)
        within: Layer = np.all((corners >= 0) & (corners <= size), axis=(2, 3))
        return within

    def corners(self, share: float = 1) -> Floats:
        """`[row, column, corner, 2]`, in pixels."""
        return project(self.matrix, centres(self.grid)[:, :, None] + share * outline(self.grid.kind))

    @property
    def pitch(self) -> float:
        """Pixels from one centre to the next, in the middle of the grid."""
        return pitch_at(self.matrix, self.grid.centre(self.grid.rows // 2, self.grid.columns // 2))


def pitch_at(matrix: Floats, point: tuple[float, float]) -> float:
    here, *beside = project(matrix, point + np.eye(3, 2, -1))
    return math.sqrt(abs(np.linalg.det(beside - here)))


def centres(grid: Grid) -> Floats:
    """`[row, column, 2]`, in the grid's plane."""
    return np.stack(grid.centre(*np.indices(grid.shape)), axis=-1)


def outline(kind: Kind) -> Floats:
    """The corners about a centre, clockwise. On hexes, side d runs from corner d to corner d + 1."""
    if kind == "square":
        return np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
    angles = np.radians(60 * np.arange(6) - (120 if kind == "flat" else 90))
    corners: Floats = np.column_stack([np.cos(angles), np.sin(angles)]) / math.sqrt(3)
    return corners


def steps(grid: Grid) -> Floats:
    """`[direction, 2]`: from a centre to its neighbour's, in the grid's plane."""
    sample = replace(grid, rows=3, columns=3)
    around = [sample.neighbour(1, 1, direction) or (1, 1) for direction in range(grid.directions)]
    result: Floats = np.array([sample.centre(*position) for position in around]) - sample.centre(1, 1)
    return result


def around(grid: Grid, layer: np.ndarray, padding: float = 0) -> np.ndarray:
    """`[row, column, direction]`: each neighbour's value."""
    cells = grid.by_cell(layer, padding)
    return grid.by_position(np.stack([grid.from_neighbour(cells, d) for d in range(grid.directions)], -1))


def bounds(hexes: Layer) -> tuple[int, int, int, int]:
    """Top, left, rows and columns of the least window that holds some hexes."""
    found = np.argwhere(hexes)
    (top, left), (rows, columns) = found.min(axis=0).tolist(), (np.ptp(found, axis=0) + 1).tolist()
    return top, left, rows, columns


def cut(layer: np.ndarray, top: int, left: int, rows: int, columns: int) -> np.ndarray:
    """A window of a `[row, column, ...]` array, with zeros where it reaches beyond."""
    result = np.zeros((rows, columns, *layer.shape[2:]), layer.dtype)
    part = layer[max(top, 0) : max(top + rows, 0), max(left, 0) : max(left + columns, 0)]
    result[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]] = part
    return result
