"""Moving a pointy grid onto the printed lines.

Lines too faint to see in one hex show when many hexes are laid on one another. So the picture is
straightened, cut into *cells* of two hexes, and the cells of each block are added up.
"""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from sim.board.image import Floats, project, scaling
from sim.tracing.placing import outline, pitch_at
from sim.tracing.ridges import Greys, Plane, ridges, vertex, warped

_CELL = np.array([1, math.sqrt(3)])
_PITCH = 40
_MOST_SAMPLES = 8_000_000
_FARTHEST_SHIFT = 0.22
_FAINTEST = 0.025  # a pattern this weak in `ridges` may be only the fringe of edges
_LEAST_PEAK = 3.2  # in standard deviations of a block's correlation
_SMALLEST_PERSPECTIVE = 0.008  # as a share of a hex; less than this is noise


@dataclass(frozen=True, eq=False)
class Match:
    """`ink` is 1 for dark lines and -1 for light. `likeness` is 1 for a clean honeycomb, and 0 for none."""

    matrix: Floats
    ink: int
    likeness: float


def match_nearby(greys: Greys, matrix: Floats) -> Match:
    """The grid slid, but not turned or stretched, to where it best fits the hexes round its origin."""
    pitch = pitch_at(matrix, (0, 0))
    level = next(
        (level for level in greys.levels[::-1] if greys.onto(level)[0, 0] * pitch >= 28), greys.levels[0]
    )
    samples, cells = _samples(32), np.array([10, 6])
    size = cells * samples
    onto = greys.onto(level) @ matrix @ _from_samples(samples, -cells // 2)
    lines = ridges(warped(level, onto, (size[0], size[1]), border=cv2.BORDER_REPLICATE), greys.breadth)
    cell = lines.reshape(cells[1], samples[1], cells[0], samples[0]).mean(axis=(0, 2))
    fit = _correlations(cell, _sides(32, greys.breadth).sum(axis=0))
    options = []
    for ink in (1, -1):
        y, x = np.unravel_index((ink * fit).argmax(), fit.shape)
        moved = matrix @ scaling(1, origin=np.array([x, y]) / samples * _CELL)
        options.append(Match(moved, ink, _likeness(ink * np.roll(cell, (-y, -x), (0, 1)), greys.breadth)))
    return max(options, key=lambda match: match.likeness)


class Aligner:
    """Holds a picture's lines at a size that suits one pitch."""

    def __init__(self, greys: Greys, pitch: float, ink: int) -> None:
        level = greys.at_pitch(pitch, _PITCH)
        self._size, self._onto, self._ink = greys.size, greys.onto(level), ink
        self._lines = ink * ridges(level, greys.breadth)
        self._breadth = greys.breadth
        hexes = greys.size[0] * greys.size[1] / pitch**2
        self._across = 32 if hexes * 32**2 <= _MOST_SAMPLES else 16

    def spread(self, matrix: Floats) -> Match:
        """From a fit that is good near the plane's origin, to one that is good all over the picture."""
        reach = 4.0
        while reach < np.abs(self._box(matrix, math.inf)).max():
            matrix = self._improved(matrix, reach)
            reach *= 1.4
        return self.settle(matrix)

    def settle(self, matrix: Floats) -> Match:
        """From a fit that is within a fifth of a hex everywhere."""
        for _ in range(8):
            box, before = self._box(matrix, math.inf), matrix
            matrix = self._improved(matrix, math.inf)
            if np.abs(project(np.linalg.inv(before) @ matrix, box) - box).max() < 0.005:
                break
        _, blocks = self._blocks(matrix, math.inf)
        return Match(matrix, self._ink, _likeness(blocks.mean(axis=0), self._breadth))

    def _box(self, matrix: Floats, reach: float) -> Floats:
        """The least and the greatest x and y of the picture in the plane."""
        width, height = self._size
        corners = project(np.linalg.inv(matrix), [(0, 0), (width, 0), (0, height), (width, height)])
        reach = min(reach, 2 * max(width, height) / pitch_at(matrix, (0, 0)))
        return np.asarray(np.clip([corners.min(axis=0), corners.max(axis=0)], -reach, reach))

    def _blocks(self, matrix: Floats, reach: float) -> tuple[Floats, Plane]:
        """Each block's middle, and the sum of its cells."""
        low, high = self._box(matrix, reach) / _CELL
        first, samples = np.floor(low), _samples(self._across)
        span = np.maximum(np.ceil(high) - first, 1)
        each = np.clip(np.round(span / 7), (2, 1), (7, 4)).astype(int)
        count = np.ceil(span / each).astype(int)
        size = count * each * samples
        onto = self._onto @ matrix @ _from_samples(samples, first)
        lines = warped(self._lines, onto, (size[0], size[1]))
        rows = lines.reshape(count[1], each[1], samples[1], -1).sum(axis=1)
        sums = rows.reshape(count[1], samples[1], count[0], each[0], samples[0]).sum(axis=3).swapaxes(1, 2)
        places = np.stack(np.meshgrid(*map(np.arange, count)), axis=-1).reshape(-1, 2)
        return (first + (places + 0.5) * each) * _CELL, sums.reshape(-1, samples[1], samples[0])

    def _improved(self, matrix: Floats, reach: float) -> Floats:
        middles, blocks = self._blocks(matrix, reach)
        shifts, peaks = _shifts(blocks, self._across, self._breadth)
        seen = peaks > _LEAST_PEAK
        if seen.sum() < 4:
            return matrix
        points, weights = middles[seen], np.minimum(peaks[seen] - _LEAST_PEAK, 2)
        current = project(matrix, points + shifts[seen])
        flat = _fitted(points, current, weights, matrix, perspective=False)
        if seen.sum() < 10:
            return flat
        tilted = _fitted(points, current, weights, matrix, perspective=True)
        flat_miss, tilted_miss = (
            np.quantile(np.hypot(*(project(np.linalg.inv(each), current) - points).T), 0.7)
            for each in (flat, tilted)
        )
        return tilted if flat_miss > max(_SMALLEST_PERSPECTIVE, 1.3 * tilted_miss) else flat


def _fitted(points: Floats, pixels: Floats, weights: Floats, start: Floats, perspective: bool) -> Floats:
    """The matrix that takes points to pixels, heeding little those that disagree with the rest."""
    middle, spread = points.mean(axis=0), points.std(axis=0).max() + 1
    unit = scaling(spread, origin=middle)
    if not perspective:  # start from the flat grid that touches the tilted one
        here, right, below = project(start @ unit, np.eye(3, 2, -1))
        start = np.vstack([np.column_stack([right - here, below - here, here]), (0, 0, 1)]) @ np.linalg.inv(
            unit
        )
    x, y = project(np.linalg.inv(unit), points).T
    u, v = project(np.linalg.inv(start @ unit), pixels).T
    one, none = np.ones_like(x), np.zeros_like(x)
    terms = np.array(
        [[x, y, one, none, none, none, -x * u, -y * u], [none, none, none, x, y, one, -x * v, -y * v]]
    )
    terms = terms[:, : 8 if perspective else 6].transpose(2, 0, 1)
    wanted, trust = np.column_stack([u - x, v - y]), weights
    for tolerance in (0.15, 0.08, 0.04, 0.03, 0.03):
        normal = np.einsum("n,nai,naj->ij", trust, terms, terms) + 1e-3 * np.eye(terms.shape[2])
        change = np.linalg.solve(normal, np.einsum("n,nai,na->i", trust, terms, wanted))
        misses = np.hypot(*(terms @ change - wanted).T) * spread
        trust = weights / (1 + (misses / tolerance) ** 2) ** 2
    result = (
        start @ unit @ (np.eye(3) + np.pad(change, (0, 9 - len(change))).reshape(3, 3)) @ np.linalg.inv(unit)
    )
    normalised: Floats = result / result[2, 2]
    return normalised


def _shifts(blocks: Plane, across: int, breadth: float) -> tuple[Floats, Floats]:
    """How far each block's lines lie from the grid's, and how clearly they show."""
    samples = _samples(across)
    fit = _correlations(blocks, _sides(across, breadth).sum(axis=0))
    reach = round(_FARTHEST_SHIFT * across) + 1
    near = np.roll(fit, (reach, reach), (1, 2))[:, : 2 * reach + 1, : 2 * reach + 1]
    y, x = np.add(np.divmod(near[:, 1:-1, 1:-1].reshape(len(near), -1).argmax(axis=1), 2 * reach - 1), 1)
    n = np.arange(len(near))
    peak = near[n, y, x]
    exact = [
        x + vertex(near[n, y, x - 1], peak, near[n, y, x + 1]),
        y + vertex(near[n, y - 1, x], peak, near[n, y + 1, x]),
    ]
    return (np.column_stack(exact) - reach) / samples * _CELL, peak / (fit.std(axis=(1, 2)) + 1e-3)


def _likeness(cell: Plane, breadth: float) -> float:
    """By the faintest of the three ways that sides run, so that squares, bricks and stripes fail."""
    sides = _sides(cell.shape[1], breadth)
    cell = (cell + np.roll(cell, np.array(cell.shape) // 2, (0, 1))) / 2 - cell.mean()
    weakest = (sides * cell).sum(axis=(1, 2)).min()
    return float(3 * weakest / (np.linalg.norm(sides.sum(axis=0)) * np.sqrt((cell**2 + _FAINTEST**2).sum())))


def _correlations(cells: Plane, pattern: Plane) -> Plane:
    return np.fft.irfft2(np.fft.rfft2(cells) * np.fft.rfft2(pattern).conj(), pattern.shape)


def _from_samples(samples: Plane, first_cell: Plane) -> Floats:
    across, down = _CELL / samples
    return scaling(across, down, first_cell * _CELL)


def _samples(across: int) -> Plane:
    return np.array([across, across * 7 // 4])


@cache
def _sides(across: int, breadth: float) -> Plane:
    """`[way, y, x]`: a cell's lines, as `ridges` shows them."""
    samples = _samples(across)
    points = (np.stack(np.meshgrid(*map(np.arange, samples)), axis=-1) + 0.5) / samples * _CELL
    corners = outline("pointy")
    hexes = [np.array([x + y % 2 / 2, y / 2]) * _CELL for x in range(-1, 2) for y in range(-1, 4)]
    width = max(0.025 * breadth, 0.7 / across)
    ways = np.zeros((3, *points.shape[:2]))
    for way in range(3):
        along = corners[way + 1] - corners[way]
        for centre in hexes:
            offset = points - centre - corners[way]
            share = offset @ along / (along @ along)
            away = np.linalg.norm(offset - share[..., None] * along, axis=-1) / width
            ways[way] += (1 - away**2 / 2) * np.exp(-(away**2) / 4) * ((share > 0.03) & (share < 0.97))
    result: Plane = ways - ways.mean(axis=(1, 2), keepdims=True)
    return result
