"""The empty map that the generator's stages fill in. Their arrays are all by cell."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sim.grid import Grid
from sim.mapmaking.generator.flooding import Ints, Mask
from sim.mapmaking.generator.noise import Chance, Points


@dataclass(frozen=True)
class Canvas:
    """A grid's hexes as points on a plane."""

    grid: Grid

    @cached_property
    def hexes(self) -> Mask:
        return self.grid.by_cell(np.ones(self.grid.shape, bool))

    @cached_property
    def points(self) -> Points:
        x, y = self.grid.centre(*np.indices(self.grid.shape))
        return self.grid.by_cell(x), self.grid.by_cell(y)

    @cached_property
    def span(self) -> float:
        """The side of a square map of the same area."""
        return math.sqrt(self.grid.rows * self.grid.columns)

    @cached_property
    def feature_size(self) -> float:
        """The width of an island, or between ranges. Larger maps get both more and larger ones."""
        return 2.2 * math.sqrt(self.span)

    @cached_property
    def from_middle(self) -> Points:
        """Each point from -1 to 1 across and down the map."""
        x, y = ((2 * axis - axis.max()) / (axis.max() + 1) for axis in self.points)
        return x, y

    def warped(self, chance: Chance, wavelength: float, reach: float) -> Points:
        """The points pushed about, which turns blobs and straight lines into natural shapes."""
        x, y = self.points
        return (
            x + reach * chance.waves("warp across", self.points, wavelength),
            y + reach * chance.waves("warp down", self.points, wavelength),
        )

    def spaced(self, ranked: Ints, spacing: float, founded: Iterable[int] = ()) -> Ints:
        """Each of `ranked` in turn, unless it is within `spacing` of one founded or taken already."""
        grid = self.grid
        x, y = grid.centre(*np.indices(grid.shape))
        crowded = np.zeros(grid.shape, bool)
        reach = int(1.2 * spacing) + 1

        def crowd_round(row: int, column: int) -> None:
            window = np.s_[max(0, row - reach) : row + reach + 1, max(0, column - reach) : column + reach + 1]
            dx, dy = x[window] - x[row, column], y[window] - y[row, column]
            crowded[window] |= dx * dx + dy * dy < spacing * spacing

        for cell in founded:
            crowd_round(*grid.position(cell))
        taken = []
        # Batches let numpy discard most of the crowded hexes.
        for batch in np.array_split(ranked, 1 + math.isqrt(len(ranked)) // 4):
            rows, columns = grid.positions[batch].T
            for cell in batch[~crowded[rows, columns]].tolist():
                if not crowded[position := grid.position(cell)]:
                    crowd_round(*position)
                    taken.append(cell)
        return np.array(taken, np.int32)
