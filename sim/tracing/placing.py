"""Laying a board's grid on a picture, and cutting it down to the hexes in play."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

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
        endless = Grid(kind, 1, 1)
        steps = _spacing(endless)
        low, high = 2 * np.floor(plane.min(axis=0) / steps / 2 - 0.5), np.ceil(plane.max(axis=0) / steps) + 1
        if not np.prod(high - low) <= 1.5 * MAX_TRACED_HEXES:
            raise InputError.of(f"the grid is too fine: the limit is {MAX_TRACED_HEXES:,} hexes on a picture")
        (left, top), (columns, rows) = low.astype(int).tolist(), (high - low + 1).astype(int).tolist()
        shift = scaling(1, origin=endless.centre(top, left))
        return cls(Grid(kind, columns, rows), matrix @ shift), (top, left)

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


def around(grid: Grid, layer: NDArray[Any], padding: float = 0) -> NDArray[Any]:
    """`[row, column, direction]`: each neighbour's value."""
    cells = grid.by_cell(layer, padding)
    return grid.by_position(np.stack([grid.from_neighbour(cells, d) for d in range(grid.directions)], -1))


@dataclass(frozen=True, eq=False)
class Frame:
    """The least grid that holds some hexes of another. `rows` and `columns` say where its hexes were."""

    grid: Grid
    rows: NDArray[np.int64]
    columns: NDArray[np.int64]
    shift: Floats

    @classmethod
    def round(cls, old: Grid, positions: ArrayLike) -> "Frame":
        """`positions` are `[n, 2]`, and may lie beyond the old grid."""
        points = np.column_stack(old.centre(*np.transpose(positions)))
        first_line = points[points[:, int(old.kind != "flat")].argmin()]
        options = []
        for shifted in (old.shifted, "odd" if old.shifted == "even" else "even"):
            # Either line of a pair may be called the shifted one, and one choice can save a row or column.
            grid = replace(old, shifted=shifted)
            first = first_line - grid.centre(0, 0)
            found = positions_at(grid, points - first)
            (top, left), (rows, columns) = found.min(axis=0), (np.ptp(found, axis=0) + 1).tolist()
            options.append((replace(grid, rows=rows, columns=columns), first + _spacing(grid) * (left, top)))
        grid, shift = min(options, key=lambda option: option[0].rows * option[0].columns)
        rows, columns = np.moveaxis(positions_at(old, centres(grid) + shift), -1, 0)
        return cls(grid, rows, columns, scaling(1, origin=shift))

    def placed(self, placement: Placement) -> Placement:
        return Placement(self.grid, placement.matrix @ self.shift)

    def cut(self, layer: NDArray[Any]) -> NDArray[Any]:
        """A `[row, column, ...]` array of the old grid, with zeros where this one reaches beyond."""
        rows, columns = self.rows.clip(0, layer.shape[0] - 1), self.columns.clip(0, layer.shape[1] - 1)
        result: NDArray[Any] = layer[rows, columns]
        result[(rows != self.rows) | (columns != self.columns)] = 0
        return result


def positions_at(grid: Grid, points: Floats) -> NDArray[np.int64]:
    """The row and column, perhaps beyond the grid, of centres `[..., 2]`."""
    # A shifted line lies half a step on, so a quarter back rounds both kinds rightly.
    found: NDArray[np.int64] = np.rint(points / _spacing(grid) - 0.25)[..., ::-1].astype(np.int64)
    return found


def _spacing(grid: Grid) -> Floats:
    """From one column, and from one row, to the next."""
    return np.subtract(grid.centre(2, 2), grid.centre(0, 0)) / 2
