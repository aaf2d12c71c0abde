"""The picture round each hexside, cut into slices along the way that a line would run there."""

from itertools import pairwise

import numpy as np

from sim.board.board import Layer
from sim.board.image import Floats
from sim.tracing.artwork import Artwork
from sim.tracing.joints import Course
from sim.tracing.placing import steps
from sim.tracing.ridges import Plane

_HALF_LENGTH_AND_WIDTH = {"along": (0.21, 0.25), "across": (0.25, 0.3)}
_SLICES = 12
LANE = 1 / 48
_CLEAR_OF = 5  # lanes between two lines that can be seen apart
_BANKS = np.array([[-0.25, -0.33, -0.41], [0.25, 0.33, 0.41]])
_BEND, _ASTRAY = 0.15, 3  # what a path pays for changing lane, and for keeping to the strip's edge


class Strips:
    """For the hexsides in `sides`: `codes[hexside, slice, lane]`, and the colours `banks[hexside, 2]`."""

    def __init__(self, art: Artwork, sides: Layer, course: Course) -> None:
        self.palette, self.course = art.inks, course
        self._art = art
        self.length, self.width = length, width = _HALF_LENGTH_AND_WIDTH[course]
        slices, lanes = np.linspace(-length, length, _SLICES), np.arange(-width, width + LANE / 2, LANE)
        strips, banks, frames = [], [], []
        for step in steps(art.grid)[: sides.shape[-1]]:
            over = step / np.hypot(*step)
            beside = np.array([-over[1], over[0]])
            forward, aside = (over, beside) if course == "across" else (beside, over)
            frames.append([step / 2, forward, aside])
            middle = step / 2 + slices[:, None] * forward
            strips.append(art.at(art.inks.codes, middle[:, None] + lanes[:, None] * aside))
            shore = art.at(art.inks.codes, middle[::2] + _BANKS[..., None, None] * aside)
            banks.append(self.colour(shore.reshape(*shore.shape[:3], -1)))
        self.codes: Plane = np.stack(strips, axis=2)[sides]
        self.banks: Floats = np.stack(banks, axis=2)[sides]
        rows, columns, directions = np.nonzero(sides)
        self._frames = np.array(frames)[directions]
        self._frames[:, 0] += art.centres[rows, columns]
        self._astray = (_ASTRAY * (lanes / width) ** 4).astype(np.float32)

    def picture(self, sides: Plane, points: Plane) -> Plane:
        """The colours at points `[n, a, b]` of these n strips, each given as forward + aside * 1j."""
        middle, forward, aside = np.moveaxis(self._frames[sides], 1, 0)[:, :, None, None]
        return self._art.colours_at(
            middle + points.real[..., None] * forward + points.imag[..., None] * aside
        )

    def colour(self, codes: Plane) -> Floats:
        """The usual colour along the last axis. Lightness counts for less, as shading changes it."""
        colours: Floats = np.median(self.palette.looks[codes, :3], axis=-2) * (0.5, 1, 1)
        return colours

    def best_paths(self, worth: Floats, taken: Plane | None = None) -> tuple[Floats, Plane]:
        """Each strip's best mean of the looks' `worth` along a path, and that path's lane in each slice."""
        values = worth.astype(np.float32)[self.codes] - self._astray
        if taken is not None:
            values[np.abs(np.arange(values.shape[-1]) - taken[..., None]) < _CLEAR_OF] = worth.min()
        totals = np.ascontiguousarray(np.moveaxis(values, 0, -1))
        for before, here in pairwise(totals):
            best = before.copy()
            for move in (1, 2):
                np.maximum(best[move:], before[:-move] - _BEND * move**2, out=best[move:])
                np.maximum(best[:-move], before[move:] - _BEND * move**2, out=best[:-move])
            here += best
        each, moves = np.arange(totals.shape[-1]), np.arange(-2, 3)[:, None]
        path = [totals[-1].argmax(axis=0)]
        for before in totals[-2::-1]:
            options = (path[-1] + moves).clip(0, len(before) - 1)
            path.append(options[(before[options, each] - _BEND * moves**2).argmax(axis=0), each])
        return totals[-1].max(axis=0) / _SLICES, np.stack(path[::-1], axis=1)

    def on(self, paths: Plane, aside: int = 0) -> Plane:
        """`[hexside, slice]`: the codes on each path, or some lanes to one side of it."""
        lanes = (paths + aside).clip(0, self.codes.shape[2] - 1)
        return np.take_along_axis(self.codes, lanes[..., None], axis=2)[..., 0]
