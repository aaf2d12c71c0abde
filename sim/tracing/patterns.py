"""What a printed grid looks like in one *cell*: a rectangle of two pointy hexes, which repeats."""

import math
from functools import cache
from typing import Literal

import numpy as np

from sim.board.image import Floats
from sim.tracing.placing import outline
from sim.tracing.ridges import Plane

Marks = Literal["sides", "corners", "centres"]
"""What is printed of each hex."""

CELL = np.array([1, math.sqrt(3)])
_CENTRES = np.array([(x + y % 2 / 2, y / 2) for x in range(-1, 2) for y in range(-1, 4)]) * CELL
_FAINTEST = 0.025  # a pattern this weak in `ridges` may be only the fringe of edges
_FAINTEST_DOT = 0.2  # weaker than this, it is a speck that only some hexes have
_DOT, _ROUND_DOT = 0.045, 0.15  # the radius of a dot, and of the ground that should be bare round it


def samples_of(across: int) -> Plane:
    """A cell's width and height."""
    return np.array([across, across * 7 // 4])


def correlations(cells: Plane, pattern: Plane) -> Plane:
    return np.fft.irfft2(np.fft.rfft2(cells) * np.fft.rfft2(pattern).conj(), pattern.shape)


def likenesses(cell: Plane, marks: Marks, breadth: float) -> Plane:
    """`[y, x]`: 1 where a grid with its origin there matches cleanly, and 0 or less where it does not.

    It goes by the faintest part of the pattern, so that squares, bricks and stripes fail.
    """
    cell = (cell + np.roll(cell, np.array(cell.shape) // 2, (0, 1))) / 2 - cell.mean()
    across = cell.shape[1]
    parts = pattern(marks, across, breadth)
    weakest = len(parts) * np.min([correlations(cell, part) for part in parts], axis=0)
    if marks == "sides":
        energy = (cell**2 + _FAINTEST**2).sum()
    else:  # a dot is judged by its surroundings alone, since a hex's number has more ink than it has
        energy = correlations(cell**2 + _FAINTEST_DOT**2, _gaps(marks, across).min(axis=(0, 1)) < _ROUND_DOT)
    return np.asarray(weakest / (np.linalg.norm(parts.sum(axis=0)) * np.sqrt(energy)))


@cache
def pattern(marks: Marks, across: int, breadth: float) -> Plane:
    """`[part, y, x]`, as `ridges` shows it. The parts are the three ways of sides, or two kinds of corner."""
    if marks == "sides":
        away = _gaps(marks, across) / max(0.025 * breadth, 0.7 / across)
        parts = ((1 - away**2 / 2) * np.exp(-(away**2) / 4)).sum(axis=1)
    else:
        away = _gaps(marks, across) / _DOT
        parts = ((1 - away**2 / 2) * np.exp(-(away**2) / 2)).sum(axis=1)
    return np.asarray(parts - parts.mean(axis=(1, 2), keepdims=True))


@cache
def _gaps(marks: Marks, across: int) -> Floats:
    """`[part, hex, y, x]`: how far each sample is from each mark."""
    samples, corners = samples_of(across), outline("pointy")
    points = (np.stack(np.meshgrid(*map(np.arange, samples)), axis=-1) + 0.5) / samples * CELL
    starts = {"sides": corners[:3], "corners": corners[:2], "centres": np.zeros((1, 2))}[marks]
    offsets = points - (starts[:, None] + _CENTRES)[:, :, None, None]
    if marks != "sides":
        return np.asarray(np.linalg.norm(offsets, axis=-1))
    along = np.diff(corners[:4], axis=0)[:, None, None, None]
    share = 3 * (offsets * along).sum(axis=-1)
    return np.where(
        np.abs(share - 0.5) < 0.47, np.linalg.norm(offsets - share[..., None] * along, axis=-1), 1
    )
