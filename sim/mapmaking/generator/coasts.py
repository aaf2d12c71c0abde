"""Where the land, the sea and the inland water lie."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from sim.grid import Grid
from sim.mapmaking.generator.canvas import Canvas
from sim.mapmaking.generator.flooding import Ints, Mask, beside, indices, pieces, steps_from
from sim.mapmaking.generator.noise import Chance, Floats, highest

_POOL_SHARE = 0.008
_SMALLEST_PIECE = 3
_PLOTS = 64


@dataclass(frozen=True)
class Coasts:
    canvas: Canvas
    land: Mask

    @cached_property
    def water(self) -> Mask:
        return self.canvas.hexes & ~self.land

    @cached_property
    def landmass(self) -> Ints:
        """From 0 for the largest; -1 on water."""
        return pieces(self.canvas.grid, self.land)

    @cached_property
    def water_body(self) -> Ints:
        """From 0 for the largest; -1 on land."""
        return pieces(self.canvas.grid, self.water)

    @cached_property
    def sea(self) -> Mask:
        """The largest body of water, and any that runs off the map."""
        at_edge = self.water & beside(self.canvas.grid, ~self.canvas.hexes)
        return np.isin(self.water_body, np.union1d(self.water_body[at_edge], [0]))

    @cached_property
    def seaside(self) -> Mask:
        return self.land & beside(self.canvas.grid, self.sea)

    @cached_property
    def outlets(self) -> Mask:
        """Where rivers end: in water, or off the map if it has none."""
        return self.water if self.water.any() else ~self.canvas.hexes

    @cached_property
    def inland(self) -> Ints:
        """Steps from the sea, or from the edge of a map without one; 0 at sea."""
        grid, ashore = self.canvas.grid, self.canvas.hexes & ~self.sea
        brink = ashore & beside(grid, self.sea if self.sea.any() else ~ashore)
        return np.where(ashore, steps_from(grid, indices(brink), ashore) + 1, 0).astype(np.int32)


def draw_coasts(canvas: Canvas, chance: Chance, land_share: float, islands: bool, pools: bool) -> Coasts:
    """About `land_share` of the map as one continent or as islands, perhaps with pools of inland water."""
    if land_share == 1:
        return Coasts(canvas, canvas.hexes)
    rise = _archipelago(canvas, chance) if islands else _continent(canvas, chance)
    land = highest(rise, canvas.hexes, land_share * canvas.hexes.sum())
    land |= _specks(canvas.grid, canvas.hexes & ~land)
    land &= ~_specks(canvas.grid, land)
    if pools:
        hollows = chance.waves("pools", canvas.points, 0.6 * canvas.feature_size)
        interior = land & ~beside(canvas.grid, beside(canvas.grid, ~land))
        land &= ~highest(hollows, interior, _POOL_SHARE * interior.sum())
    return Coasts(canvas, land)


def _continent(canvas: Canvas, chance: Chance) -> Floats:
    points = canvas.warped(chance, 0.4 * canvas.span, 0.2 * canvas.span)
    x, y = canvas.from_middle
    return chance.waves("land", points, 0.42 * canvas.span, 0.55) - 0.42 * (x * x + y * y) - _rim(canvas, 0.2)


def _archipelago(canvas: Canvas, chance: Chance) -> Floats:
    """An island round each of some scattered centres, with straits where two centres are equally near."""
    size = canvas.feature_size
    x, y = (axis / size for axis in canvas.warped(chance, size, 0.6 * size))
    # One centre to a plot; the plots are turned so that the islands do not stand in rows.
    shift = chance.uniform("plots", 2)
    x, y = 0.96 * x - 0.28 * y + shift[0], 0.28 * x + 0.96 * y + shift[1]
    column, row = np.floor(x).astype(np.int32), np.floor(y).astype(np.int32)
    x, y = x - column, y - row
    centre_x, centre_y, weight = chance.uniform("centres", 3 * _PLOTS**2).reshape(3, -1)
    nearest, second = np.full((2, len(x)), np.inf)
    for right, below in product((-1, 0, 1), repeat=2):
        plot = (row + below) % _PLOTS * _PLOTS + (column + right) % _PLOTS
        dx, dy = (0.8 * centre_x + 0.1 + right)[plot] - x, (0.8 * centre_y + 0.1 + below)[plot] - y
        distance = np.sqrt(dx * dx + dy * dy) + 0.15 * weight[plot]
        nearest, second = np.minimum(nearest, distance), np.minimum(second, np.maximum(nearest, distance))
    dome: Floats = np.minimum(second - nearest, 0.4)
    return dome + 0.42 * chance.waves("land", canvas.points, 0.55 * size, 0.6) - _rim(canvas, 0.8)


def _rim(canvas: Canvas, depth: float) -> Floats:
    """How much the ground sinks towards the map's edge, so that ships can sail round."""
    x, y = canvas.from_middle
    margin = np.minimum((1 - abs(x)) * canvas.grid.columns, (1 - abs(y)) * canvas.grid.rows) / 2
    closeness: Floats = np.maximum(0, 1 - margin / (0.09 * canvas.span))
    return depth * closeness * closeness


def _specks(grid: Grid, hexes: Mask) -> Mask:
    """The pieces, other than the largest, that are too small to matter."""
    piece = pieces(grid, hexes)
    large = np.count_nonzero(np.bincount(piece[hexes]) >= _SMALLEST_PIECE)
    return piece >= max(1, int(large))
