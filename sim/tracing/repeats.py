"""Guesses at a grid's pitch and tilt, from how parts of a picture repeat."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from sim.board.image import Floats, affine
from sim.tracing.ridges import Greys, Plane, blurred, ridges, vertex

_SHORTEST, _LONGEST = 11, 100  # pitches to look for at one size of the picture
_PEAKS = 40
_GUESSES_EACH = 3
_MOST_STRETCH = 1.3


@dataclass(frozen=True, eq=False)
class Guess:
    """`matrix` takes the plane of a pointy grid to the file's pixels, near where the repeat was seen."""

    strength: float
    matrix: Floats


def guesses(greys: Greys, tile: int) -> list[Guess]:
    """The strongest first. A texture, or every second hex, repeats too, so each needs checking."""
    found = []
    for level in greys.levels:
        back = np.linalg.inv(greys.onto(level))
        tiles = list(_tiles(level, tile))
        if len(tiles) > 1:  # lines too faint for any one tile may show in all together
            whole = np.mean([repeats for _, repeats in tiles], axis=0)
            tiles.append((np.array(level.shape[::-1]) / 2, whole))
        for middle, repeats in tiles:
            for strength, one, other in _lattices(repeats):
                found.append(Guess(strength, back @ upright(one, other, middle)))
    return sorted(found, key=lambda guess: -guess.strength)


def _tiles(level: Plane, tile: int) -> Iterator[tuple[Floats, Plane]]:
    """The middle of each of up to nine tiles, and its autocorrelation about no shift."""
    height, width = (min(tile, length) for length in level.shape)
    if min(height, width) < 3 * _SHORTEST:
        return
    tops, lefts = (_spread(length, tile) for length in level.shape)
    padded, reach = tile + 128, _LONGEST + 2
    for top in tops:
        for left in lefts:
            lines = np.zeros((padded, padded), np.float32)
            lines[:height, :width] = ridges(level[top : top + height, left : left + width])
            spectrum = cv2.dft(lines)
            power = cv2.mulSpectrums(spectrum, spectrum, 0, conjB=True)
            repeats = cv2.idft(power, flags=cv2.DFT_REAL_OUTPUT)
            near = np.roll(repeats, (reach, reach), (0, 1))[: 2 * reach + 1, : 2 * reach + 1]
            yield np.array([left + width / 2, top + height / 2]), near / (repeats[0, 0] + 1)


def _spread(length: int, tile: int) -> list[int]:
    count = min(3, max(1, round(length / tile)))
    middles = (np.arange(count) + 1) / (count + 1) * length
    return [int(np.clip(middle - tile / 2, 0, max(0, length - tile))) for middle in middles]


def _lattices(repeats: Plane) -> Iterator[tuple[float, Floats, Floats]]:
    """Two steps a sixth of a turn apart, where they and their difference are all peaks."""
    sharp = blurred(repeats, 0.7)
    sharp = sharp - blurred(sharp, 4)
    reach = len(sharp) // 2
    y, x = np.nonzero((sharp == cv2.dilate(sharp, np.ones((5, 5), np.uint8))) & (sharp > 0))
    length = np.hypot(x - reach, y - reach)
    usable = (length >= _SHORTEST) & (length <= _LONGEST)
    best = np.argsort(-sharp[y, x] * usable)[: min(2 * _PEAKS, usable.sum())]
    y, x = y[best], x[best]
    heights = sharp[y, x] / (np.median(np.abs(sharp)) + 1e-4)
    across = x - reach + vertex(sharp[y, x - 1], sharp[y, x], sharp[y, x + 1])
    down = y - reach + vertex(sharp[y - 1, x], sharp[y, x], sharp[y + 1, x])
    steps = across + 1j * down
    turns = steps[None] / steps[:, None]
    alike = (np.abs(np.log(np.abs(turns))) < np.log(_MOST_STRETCH)) & (
        np.abs(np.angle(turns) - np.pi / 3) < 0.25
    )
    options = []
    for one, other in np.argwhere(alike).tolist():
        misses = np.abs(steps - (steps[other] - steps[one]))
        if misses.min() < 1.5 and 0 <= np.angle(steps[one]) + 0.2 < np.pi / 3 + 0.2:
            three = heights[[one, other, misses.argmin()]]
            options.append((float(np.prod(three) ** (1 / 3)), steps[one], steps[other]))
    options.sort(key=lambda option: -option[0])
    # The grid is the finest of the strong repeats, unless a finer texture lies on it.
    strong = [option for option in options if option[0] > 0.5 * options[0][0]]
    areas: list[float] = []
    for strength, a, b in sorted(strong, key=lambda option: abs(option[1]) + abs(option[2])):
        area = (a.conjugate() * b).imag
        if len(areas) < _GUESSES_EACH and not any(abs(area / other - 1) < 0.03 for other in areas):
            areas.append(area)
            yield strength, np.array([a.real, a.imag]), np.array([b.real, b.imag])


def upright(one: Floats, other: Floats, origin: Floats) -> Floats:
    """The plane's x runs along the step that is nearest to the picture's x, or to its y."""
    ring = [one, other, other - one, -one, -other, one - other]
    first = int(np.argmax([step.max() / np.hypot(*step) for step in ring]))
    along, across = ring[first], (ring[(first + 1) % 6] + ring[(first + 2) % 6]) / np.sqrt(3)
    return affine(along, across if across.sum() > 0 else -across, origin)
