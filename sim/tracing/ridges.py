"""A picture reduced to its thin lines, in which faint ones count as much as bold ones."""

import math
from copy import copy
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from sim.board.image import Floats, scaling
from sim.formats.images import Scan

Plane = NDArray[Any]
"""A picture as `[y, x]` or `[y, x, channel]`."""

_NOISE = 1.0  # in grey levels; anything weaker is not made to look like a line


class Greys:
    """A scan in grey, at each of several sizes. With `edges`, dark wherever one colour meets another."""

    def __init__(self, scan: Scan, edges: bool = False) -> None:
        self.scan, self.size, self.edges, self.breadth = scan, scan.size, edges, 1.0
        self.levels: list[Plane] = [_edges(scan) if edges else np.asarray(scan.pixels.convert("L"))]
        while min(self.levels[-1].shape) >= 200:
            self.levels.append(resized(self.levels[-1], 0.5))

    def broadened(self) -> "Greys":
        """The same picture, to be searched for lines as thick as the gaps between tiles."""
        other = copy(self)
        other.breadth = 2.2
        return other

    def at_pitch(self, pitch: float, wanted: float) -> Plane:
        """Reduced until `pitch` pixels of the file are `wanted`, or as large as it is."""
        width = self.size[0] * wanted / pitch
        source = next((level for level in reversed(self.levels) if level.shape[1] >= width), self.levels[0])
        return resized(source, min(1, width / source.shape[1]))

    def onto(self, level: Plane) -> Floats:
        """From the file's pixels to those of a reduced copy."""
        return scaling(level.shape[1] / self.size[0], level.shape[0] / self.size[1])


def _edges(scan: Scan) -> Plane:
    changes = cv2.morphologyEx(np.asarray(scan.pixels), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return 255 - cv2.cvtColor(changes, cv2.COLOR_RGB2GRAY)


def resized(picture: Plane, factor: float) -> Plane:
    size = [max(1, round(length * factor)) for length in picture.shape[1::-1]]
    return picture if factor == 1 else cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def blurred(picture: Plane, sigma: float) -> Plane:
    return cv2.GaussianBlur(picture, (0, 0), sigma)


def ridges(grey: Plane, breadth: float = 1) -> Plane:
    """Towards 1 on a dark line, and towards -1 on a light one."""
    values = grey.astype(np.float32)
    darker = blurred(values, 1.8 * breadth) - blurred(values, 0.6 * breadth)
    result: Plane = np.tanh(darker / (cv2.blur(np.abs(darker), (13, 13)) + _NOISE / 2))
    return result


def warped(picture: Plane, matrix: Floats, size: tuple[int, int], border: int = cv2.BORDER_CONSTANT) -> Plane:
    """A new picture, each of whose points `matrix` takes to a point of the old."""
    # OpenCV counts from the middle of the first pixel, and hexsim from its corner.
    matrix = scaling(1, origin=(-0.5, -0.5)) @ matrix @ scaling(1, origin=(0.5, 0.5))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, matrix, size, flags=flags, borderMode=border)


def sampled(picture: Plane, points: Floats, nearest: bool = False) -> Plane:
    """The picture's values at points `[..., 2]`."""
    flat = (points.reshape(-1, 2) - 0.5).astype(np.float32)
    width = math.isqrt(len(flat)) + 1  # OpenCV takes no side longer than 32,767
    where = np.pad(flat, ((0, width * width - len(flat)), (0, 0))).reshape(width, width, 2)
    how = cv2.INTER_NEAREST if nearest else cv2.INTER_LINEAR
    values = cv2.remap(picture, where[..., 0], where[..., 1], how, borderMode=cv2.BORDER_REPLICATE)
    return values.reshape(width * width, -1)[: len(flat)].reshape(*points.shape[:-1], *picture.shape[2:])


def vertex(before: Any, peak: Any, after: Any) -> Any:
    """How far from the middle one of three samples their true peak lies."""
    return np.clip((before - after) / np.minimum(2 * (before - 2 * peak + after), -1e-9), -0.5, 0.5)
