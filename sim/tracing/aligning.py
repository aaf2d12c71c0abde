"""Moving a pointy grid onto the printed lines.

Lines too faint to see in one hex show when many hexes are laid on one another. So the picture is
straightened, cut into *cells* of two hexes, and the cells of each block are added up.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from sim.board.image import Floats, project, scaling
from sim.tracing.patterns import CELL, Marks, correlations, likenesses, pattern, samples_of
from sim.tracing.placing import pitch_at
from sim.tracing.ridges import Greys, Plane, ridges, vertex, warped

_PITCH = 40
_MOST_SAMPLES = 8_000_000
_FARTHEST_SHIFT = 0.22
_LEAST_PEAK = 3.2  # in standard deviations of a block's correlation
_WEAK = 0.25, 0.45  # the likeness of lines that are there, but hard to place
_SMALLEST_PERSPECTIVE = 0.008  # as a share of a hex; less than this is noise


@dataclass(frozen=True, eq=False)
class Match:
    """`ink` is 1 for dark lines and -1 for light. `likeness` is 1 for a clean honeycomb, and 0 for none."""

    matrix: Floats
    ink: int
    marks: Marks
    likeness: float = 0


def cell_near(greys: Greys, matrix: Floats) -> Plane:
    """The mean of the cells round a grid's origin."""
    pitch = pitch_at(matrix, (0, 0))
    level = next(
        (level for level in greys.levels[::-1] if greys.onto(level)[0, 0] * pitch >= 28), greys.levels[0]
    )
    samples, cells = samples_of(32), np.array([10, 6])
    size = cells * samples
    onto = greys.onto(level) @ matrix @ _from_samples(samples, -cells // 2)
    lines = ridges(warped(level, onto, (size[0], size[1]), border=cv2.BORDER_REPLICATE), greys.breadth)
    return np.asarray(lines.reshape(cells[1], samples[1], cells[0], samples[0]).mean(axis=(0, 2)))


def slid(matrix: Floats, cell: Plane, marks: Marks, breadth: float) -> Match:
    """The grid slid, but not turned or stretched, to where it best fits that cell."""
    fits = np.array([likenesses(ink * cell, marks, breadth) for ink in (1, -1)])
    if marks == "corners":  # with a like dot in each centre too, they may be the centres of smaller hexes
        centres = np.array([likenesses(ink * cell, "centres", breadth) for ink in (1, -1)])
        fits = np.minimum(fits, 4 * (fits - centres))
    light, y, x = np.unravel_index(fits.argmax(), fits.shape)
    moved = matrix @ scaling(1, origin=np.array([x, y]) / cell.shape[::-1] * CELL)
    return Match(moved, -1 if light else 1, marks, float(fits.max()))


class Aligner:
    """Holds a picture's lines at a size that suits one pitch."""

    def __init__(self, greys: Greys, pitch: float, ink: int, marks: Marks) -> None:
        level = greys.at_pitch(pitch, _PITCH)
        self._size, self._onto, self._ink = greys.size, greys.onto(level), ink
        self._lines = ink * ridges(level, greys.breadth)
        self._breadth, self._marks = greys.breadth, marks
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
        cell = self._blocks(matrix, math.inf)[1].mean(axis=0)
        likeness = likenesses(cell, self._marks, self._breadth)[0, 0]
        if self._marks == "sides" and _WEAK[0] < likeness < _WEAK[1]:
            # Whatever else each hex has, such as its number, shows where the lines alone do not.
            matrix = self._improved(matrix, math.inf, (cell - cell.mean()) / cell.std())
        return Match(matrix, self._ink, self._marks, float(likeness))

    def _box(self, matrix: Floats, reach: float) -> Floats:
        """The least and the greatest x and y of the picture in the plane."""
        width, height = self._size
        corners = project(np.linalg.inv(matrix), [(0, 0), (width, 0), (0, height), (width, height)])
        reach = min(reach, 2 * max(width, height) / pitch_at(matrix, (0, 0)))
        return np.asarray(np.clip([corners.min(axis=0), corners.max(axis=0)], -reach, reach))

    def _blocks(self, matrix: Floats, reach: float) -> tuple[Floats, Plane]:
        """Each block's middle, and the sum of its cells."""
        low, high = self._box(matrix, reach) / CELL
        first, samples = np.floor(low), samples_of(self._across)
        span = np.maximum(np.ceil(high) - first, 1)
        each = np.clip(np.round(span / 7), (2, 1), (7, 4)).astype(int)
        count = np.ceil(span / each).astype(int)
        size = count * each * samples
        onto = self._onto @ matrix @ _from_samples(samples, first)
        lines = warped(self._lines, onto, (size[0], size[1]))
        rows = lines.reshape(count[1], each[1], samples[1], -1).sum(axis=1)
        sums = rows.reshape(count[1], samples[1], count[0], each[0], samples[0]).sum(axis=3).swapaxes(1, 2)
        if self._marks != "sides":  # dots are told from specks by how many hexes have them
            sums /= each.prod()
        places = np.stack(np.meshgrid(*map(np.arange, count)), axis=-1).reshape(-1, 2)
        return (first + (places + 0.5) * each) * CELL, sums.reshape(-1, samples[1], samples[0])

    def _improved(self, matrix: Floats, reach: float, wanted: Plane | None = None) -> Floats:
        middles, blocks = self._blocks(matrix, reach)
        if wanted is None:
            wanted = pattern(self._marks, self._across, self._breadth).sum(axis=0)
        shifts, heights, peaks = _shifts(blocks, wanted)
        seen = peaks > _LEAST_PEAK
        if seen.sum() < 4:
            return matrix
        points, weights = middles[seen], np.minimum(peaks[seen] - _LEAST_PEAK, 2)
        # A block with only the map's border shows that clearly, but weakly, and a little to one side.
        weights *= np.minimum(heights[seen] / np.quantile(heights[seen], 0.7), 1) ** 4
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


def _shifts(blocks: Plane, wanted: Plane) -> tuple[Floats, Floats, Floats]:
    """How far each block's lines lie from the grid's, and how strongly and how clearly they show."""
    samples, fit = np.array(wanted.shape[::-1]), correlations(blocks, wanted)
    reach = round(_FARTHEST_SHIFT * samples[0]) + 1
    near = np.roll(fit, (reach, reach), (1, 2))[:, : 2 * reach + 1, : 2 * reach + 1]
    y, x = np.add(np.divmod(near[:, 1:-1, 1:-1].reshape(len(near), -1).argmax(axis=1), 2 * reach - 1), 1)
    n = np.arange(len(near))
    peak = near[n, y, x]
    exact = [
        x + vertex(near[n, y, x - 1], peak, near[n, y, x + 1]),
        y + vertex(near[n, y - 1, x], peak, near[n, y + 1, x]),
    ]
    return (np.column_stack(exact) - reach) / samples * CELL, peak, peak / (fit.std(axis=(1, 2)) + 1e-3)


def _from_samples(samples: Plane, first_cell: Plane) -> Floats:
    across, down = CELL / samples
    return scaling(across, down, first_cell * CELL)
