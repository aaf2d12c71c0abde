"""A map's picture, straightened, with each pixel given one of a few looks."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from sklearn.cluster import KMeans

from sim.board.image import Floats, scaling
from sim.formats.images import Scan
from sim.tracing.placing import Placement, centres
from sim.tracing.ridges import Plane, blurred, sampled

_PITCH = 48
_MOST_PIXELS = 8_000_000
_SAMPLE = 12_000


@dataclass(frozen=True, eq=False)
class Palette:
    """`codes` gives each pixel its nearest row of `looks`."""

    codes: Plane
    looks: Floats

    def shares(self, codes: Plane, width: float) -> Floats:
        """`[n, look]`: each look's share of each of n sets of codes, spread over looks about `width` away."""
        codes, count = codes.reshape(len(codes), -1), len(self.looks)
        tallies = np.bincount(
            (codes + count * np.arange(len(codes))[:, None]).ravel(), minlength=count * len(codes)
        )
        alike = np.exp(-((self.looks[:, None] - self.looks) ** 2).sum(axis=-1) / (2 * width**2))
        spread = alike / alike.sum(axis=1, keepdims=True) / codes.shape[1]
        shares: Floats = tallies.reshape(-1, count).astype(np.float32) @ spread
        return shares


class Artwork:
    """Points are given in the plane of `Grid.centre`."""

    def __init__(self, scan: Scan, placement: Placement) -> None:
        self.grid = placement.grid
        self.centres = centres(self.grid)
        self._corner = self.centres.min(axis=(0, 1)) - 0.75
        extent = self.centres.max(axis=(0, 1)) + 0.75 - self._corner
        self._pitch = min(_PITCH, math.sqrt(_MOST_PIXELS / extent.prod()), 30_000 / extent.max())
        width, height = np.ceil(extent * self._pitch).astype(int).tolist()
        flat = scan.flattened(
            placement.matrix @ scaling(1 / self._pitch, origin=self._corner), (width, height)
        )
        self.lab: Plane = cv2.cvtColor(np.asarray(flat, np.float32) / 255, cv2.COLOR_RGB2Lab)

    def at(self, picture: Plane, offsets: Floats) -> Plane:
        """`[row, column, ...]`: the values at these offsets `[..., 2]` from each centre."""
        starts = np.expand_dims(self.centres - self._corner, tuple(range(2, offsets.ndim + 1)))
        return np.stack([sampled(picture, (row + offsets) * self._pitch, nearest=True) for row in starts])

    def colours_at(self, points: Floats) -> Plane:
        return sampled(self.lab, (points - self._corner) * self._pitch)

    @cached_property
    def colours(self) -> Palette:
        return _palette(blurred(self.lab, 0.7), 64)

    @cached_property
    def textures(self) -> Palette:
        """Dark and light spots and strokes of three sizes, whichever way they run."""
        marks = np.empty((*self.lab.shape[:2], 3, 4), np.float32)
        for size, sigma in enumerate((0.7, 1.4, 2.8)):
            light = blurred(self.lab[..., 0], sigma) * sigma**2 / 4
            xx, yy, xy = (cv2.Sobel(light, -1, *order) for order in ((2, 0), (0, 2), (1, 1)))
            # A spot curves alike in every direction, and a stroke only across itself.
            curve, uneven = (xx + yy) / 2, cv2.magnitude((xx - yy) / 2, xy)
            for shade, bend in enumerate((curve, -curve)):
                marks[..., size, shade] = np.maximum(bend - uneven, 0)
                marks[..., size, 2 + shade] = np.minimum(2 * uneven, bend + uneven) * (bend > 0)
        return _palette(np.sqrt(marks, out=marks).reshape(*marks.shape[:2], -1), 64)

    @cached_property
    def inks(self) -> Palette:
        """A pixel's colour, and how it stands out from its surroundings, as a line's does."""
        fine, near, far = (blurred(self.lab, sigma) for sigma in (0.5, 1.6, 4))
        ridge = (fine - near)[..., :1]
        rough = np.sqrt(blurred(ridge**2, 1.2))[..., None]
        return _palette(np.concatenate([fine, 1.2 * (fine - far), 1.5 * ridge, 2 * rough], axis=-1), 250)


def _palette(picture: Plane, count: int) -> Palette:
    """Unusual pixels are sampled more often, so that a rare ink gets looks of its own."""
    pixels = picture.reshape(-1, picture.shape[-1])
    random = np.random.default_rng(0)
    many = pixels[random.integers(len(pixels), size=10 * _SAMPLE)]
    many = many + random.normal(0, 0.01, many.shape).astype(
        np.float32
    )  # flat artwork has few distinct pixels
    rough = KMeans(8, n_init=1, max_iter=5, random_state=0).fit(many[:2000])
    oddness = rough.transform(many).min(axis=1)
    weights = oddness.astype(float) + 0.3 * oddness.mean()
    sample = many[random.choice(len(many), _SAMPLE, p=weights / weights.sum())]
    clusters = KMeans(count, n_init=1, max_iter=10, random_state=0).fit(sample)
    return Palette(
        clusters.predict(pixels).astype(np.uint8).reshape(picture.shape[:2]), clusters.cluster_centers_
    )
