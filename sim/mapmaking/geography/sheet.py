"""The map sheet: a grid laid on the globe.

Sheet coordinates are those of `Grid.centre`: y runs south and neighbouring hexes are 1 apart.
Hexes are numbered row by row.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
import shapely
from numpy.typing import NDArray
from pyproj import Proj
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from sim.grid import Grid
from sim.mapmaking.geography.recipe import Window

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_SAMPLES_ACROSS = 9
_MARGIN = 3  # hexes of geography kept beyond the sheet's edge


@dataclass(frozen=True)
class Sides:
    """Every hexside between two hexes, once; and the corners where hexsides meet."""

    hexes: NDArray[np.intp]  # [side, 2]
    directions: NDArray[np.intp]  # [side], from its first hex to its second
    ends: NDArray[np.intp]  # [side, 2] corners
    corners: Floats  # [corner, 2]
    on_edge: Mask  # [corner]

    @cached_property
    def segments(self) -> Any:
        return shapely.linestrings(self.corners[self.ends])

    @cached_property
    def middles(self) -> Floats:
        middles: Floats = self.corners[self.ends].mean(axis=1)
        return middles

    @cached_property
    def corner_graph(self) -> "nx.Graph[int]":
        return _graph(self.ends)

    @cached_property
    def hex_graph(self) -> "nx.Graph[int]":
        return _graph(self.hexes)

    def corners_of(self, sides: Mask) -> Mask:
        touched = np.zeros(len(self.corners), bool)
        touched[self.ends[sides]] = True
        return touched


def _graph(pairs: NDArray[np.intp]) -> "nx.Graph[int]":
    return nx.Graph((a, b, {"side": side}) for side, (a, b) in enumerate(pairs.tolist()))


def nearest(points: Floats, target: Floats, among: Mask | None = None, reach: float = math.inf) -> int | None:
    """The index of the point closest to `target`, if one of `among` is within reach."""
    distances = np.hypot(*(points - target).T)
    if among is not None:
        distances[~among] = math.inf
    return int(distances.argmin()) if distances.min(initial=math.inf) < reach else None


class Sheet:
    """An equal-area projection centred on the window, whose middle lines give the sheet its size."""

    def __init__(self, window: Window) -> None:
        longitude, latitude = (window.west + window.east) / 2, (window.south + window.north) / 2
        self._longitude = longitude
        self._projection = Proj(proj="laea", lon_0=longitude, lat_0=latitude, ellps="WGS84")
        self._scale = np.array([1000, -1000]) * window.hex_km
        width = 2 * self._projection(window.east, latitude)[0] / self._scale[0]
        top, bottom = (
            self._projection(longitude, y)[1] / self._scale[1] for y in (window.north, window.south)
        )
        unit = Grid(window.grid, 3, 3, window.shifted)
        across, down = np.subtract(unit.centre(2, 2), unit.centre(0, 0)) / 2
        columns, rows = max(2, round(width / across)), max(2, round((bottom - top) / down))
        self.grid = Grid(window.grid, columns, rows, window.shifted)
        self.count = columns * rows
        self._middle = np.array([0, (top + bottom) / 2])

    @cached_property
    def centres(self) -> Floats:
        return np.stack(self.grid.centre(*np.indices(self.grid.shape)), axis=-1).reshape(-1, 2)

    @cached_property
    def frame(self) -> shapely.Polygon:
        """The rectangle through the outermost hexes' centres."""
        right, bottom = self.centres.max(axis=0).tolist()
        return shapely.Polygon([(0, 0), (right, 0), (right, bottom), (0, bottom)])

    @cached_property
    def outlines(self) -> Any:
        return shapely.polygons(self.centres[:, None] + self._corner_offsets)

    @cached_property
    def samples(self) -> Floats:
        """`[hex, sample, 2]`: points spread evenly over each hex."""
        steps = np.arange(-_SAMPLES_ACROSS, _SAMPLES_ACROSS + 1) / _SAMPLES_ACROSS
        lattice = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        inside = shapely.contains_xy(shapely.Polygon(self._corner_offsets), *lattice.T)
        samples: Floats = self.centres[:, None] + lattice[inside]
        return samples

    def covered(self, shape: BaseGeometry) -> Mask:
        """`[hex, sample]`: which samples lie in a shape."""
        shapely.prepare(shape)
        return np.asarray(shapely.contains_xy(shape, self.samples[..., 0], self.samples[..., 1]))

    def project(self, degrees: Floats) -> Floats:
        """`[..., (longitude, latitude)]` in sheet coordinates."""
        metres = np.stack(self._projection(degrees[..., 0], degrees[..., 1]), axis=-1)
        points: Floats = np.nan_to_num(metres, posinf=2e7) / self._scale + self._origin
        return points

    def unproject(self, points: Floats) -> Floats:
        metres = (points - self._origin) * self._scale
        return np.stack(self._projection(metres[..., 0], metres[..., 1], inverse=True), axis=-1)

    def place(self, shape: BaseGeometry) -> BaseGeometry:
        """The part of a shape, given in degrees, that is on or near the sheet, in sheet coordinates."""
        near = [view for view in self._views if view.intersects(shape.envelope)]
        if not near:
            return shapely.GeometryCollection()
        valid = shapely.make_valid(shape)
        parts = [valid if view.contains(shape.envelope) else valid.intersection(view) for view in near]
        whole = parts[0] if len(parts) == 1 else shapely.GeometryCollection(parts)
        return shapely.make_valid(shapely.transform(shapely.segmentize(whole, 0.5), self.project))

    def hex_at(self, point: Floats) -> int | None:
        return nearest(self.centres, point, reach=float(np.hypot(*self._corner_offsets[0])) + 1e-9)

    def position(self, hex_: int) -> tuple[int, int]:
        return divmod(hex_, self.grid.columns)

    @cached_property
    def sides(self) -> Sides:
        grid, offsets = self.grid, self._corner_offsets
        points = (self.centres[:, None] + offsets).reshape(-1, 2)
        keys = np.rint(points / np.abs(offsets[np.abs(offsets).min(axis=1) > 0.1][0]))
        _, first, corner_of, uses = np.unique(
            keys, axis=0, return_index=True, return_inverse=True, return_counts=True
        )
        corner_of = corner_of.reshape(self.count, len(offsets))
        numbers = grid.by_cell(np.arange(self.count).reshape(grid.shape), -1)
        rows = []
        for turn, direction in enumerate(self._side_directions[: len(offsets) // 2]):
            across = grid.by_position(grid.from_neighbour(numbers, direction)).ravel()
            own = np.flatnonzero(across >= 0)
            ends = corner_of[own, turn : turn + 2]
            rows.append(np.column_stack([own, across[own], np.full(len(own), direction), ends]))
        table = np.concatenate(rows)
        on_edge = uses < (4 if grid.kind == "square" else 3)
        return Sides(table[:, :2], table[:, 2], table[:, 3:], points[first], on_edge)

    @cached_property
    def _side_directions(self) -> list[int]:
        return [d for d in range(self.grid.directions) if not self.grid.is_diagonal(d)]

    @cached_property
    def _corner_offsets(self) -> Floats:
        """Clockwise from the corner where the first direction's hexside begins."""
        count = len(self._side_directions)
        first = 0 if self.grid.kind == "pointy" else -math.pi / count
        bearings = first + np.arange(count) * 2 * math.pi / count
        radius = 0.5 / math.cos(math.pi / count)
        offsets: Floats = radius * np.stack([np.sin(bearings), -np.cos(bearings)], axis=-1)
        return offsets

    @cached_property
    def _origin(self) -> Floats:
        origin: Floats = shapely.get_coordinates(self.frame.centroid)[0] - self._middle
        return origin

    @cached_property
    def _views(self) -> list[shapely.Polygon]:
        """The sheet's bounds in degrees, and their copies a turn of the globe either way."""
        left, top, right, bottom = self.frame.buffer(_MARGIN).bounds
        mesh = np.stack(np.meshgrid(np.linspace(left, right, 41), np.linspace(top, bottom, 41)), axis=-1)
        degrees = self.unproject(mesh).reshape(-1, 2)
        degrees = degrees[np.isfinite(degrees).all(axis=1)]
        degrees[:, 0] = (degrees[:, 0] - self._longitude + 180) % 360 - 180 + self._longitude
        view = shapely.box(*degrees.min(axis=0), *degrees.max(axis=0))
        return [affinity.translate(view, turn) for turn in (0, -360, 360)]
