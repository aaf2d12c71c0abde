"""How a line is drawn, whatever its ink: wide or narrow, single or double, with dashes or with ties."""

import cv2
import numpy as np

from sim.board.image import Floats
from sim.tracing.joints import Mask
from sim.tracing.ridges import Plane
from sim.tracing.strips import LANE, Strips

_ALONG = np.linspace(-1.1, 1.1, 27)  # in half lengths of a strip
_REACH = 7
_ASIDE = np.arange(-_REACH, _REACH + 1)  # in lanes
_BLANK = 0.35


def stroke_looks(strips: Strips, sides: Plane, paths: Plane, given: Mask) -> tuple[Floats, Mask]:
    """`[n, look]` for a path in each of these strips, and whether it has no ink. Those `given` are lines."""
    powers = np.vander(_ALONG, 3)
    curves = np.polyfit(np.linspace(-1, 1, paths.shape[1]), paths.T, 2).T
    for attempt in range(3):
        patches = _patches(strips, sides, curves)
        inked = _inked(patches, given)
        if not attempt:
            blank = inked[..., _REACH - 2 : _REACH + 3].max(axis=-1).mean(axis=-1) < _BLANK
        # A path may keep to one edge of a line, so it is drawn to the middle of the ink.
        mass = inked.clip(0, 1) ** 2 * np.exp(-((_ASIDE / 4.5) ** 4))
        normal = np.einsum("na,ai,aj->nij", mass.sum(axis=-1), powers, powers) + np.eye(3)
        curves = curves + np.linalg.solve(normal, (mass @ _ASIDE @ powers)[..., None])[..., 0]
    left, right = inked[..., _REACH::-1], inked[..., _REACH:]
    # What lies on only one side, such as a second line, is no part of this one.
    both = np.minimum(left, right)[..., :6]
    low, middle, high = np.quantile(both, (0.15, 0.5, 0.85), axis=1)
    flat = both.transpose(1, 0, 2).reshape(len(_ALONG), -1)
    ripple = np.abs(flat - cv2.blur(flat, (1, 7))).reshape(len(_ALONG), len(sides), -1)
    colour = np.median(patches[:, :, _REACH, 1:], axis=1) / 40
    beats = [_beat(inked[..., np.isin(np.abs(_ASIDE), lanes)].mean(axis=-1)) for lanes in ((0, 1), (2, 3))]
    clutter = np.abs(inked[..., np.abs(_ASIDE) > 2]).mean(axis=(1, 2))
    ragged = np.abs(left - right)[..., 1:5].mean(axis=(1, 2))
    rest = [
        low,
        middle,
        high,
        3 * np.median(ripple, axis=0),
        3 * ripple.mean(axis=0),
        colour,
        2 * clutter,
        2 * ragged,
    ]
    looks = np.column_stack([3 * _standard(np.column_stack(beats)), _standard(np.column_stack(rest))])
    return looks, blank


def _standard(looks: Floats) -> Floats:
    return np.asarray((looks - looks.mean(axis=0)) / (looks.std(axis=0) + 0.05))


def _beat(ink: Floats) -> Floats:
    """How strongly each line's ink repeats along it, at the rate that most stands out among them all."""
    ink = ink - cv2.blur(ink, (9, 1))
    ink = np.tanh(
        ink / (3 * np.median(np.abs(ink), axis=1, keepdims=True) + 1e-3)
    )  # a crossing is not a beat
    strength = np.abs(np.fft.rfft(ink * np.hanning(len(_ALONG) + 8)[4:-4], 64))[:, 3:24]
    strength /= np.linalg.norm(strength, axis=1, keepdims=True) + 1e-6
    return np.asarray(2 * strength[:, np.quantile(strength, 0.85, axis=0).argmax()])


def _patches(strips: Strips, sides: Plane, curves: Floats) -> Plane:
    """`[n, along, aside, colour]`: the picture, straightened along each curve."""
    lanes = curves @ np.vander(_ALONG, 3).T
    line = _ALONG * strips.length + 1j * (lanes * LANE - strips.width)
    heading = np.gradient(line, axis=1)
    return strips.picture(
        sides, line[..., None] + (1j * heading / np.abs(heading))[..., None] * _ASIDE * LANE
    )


def _inked(patches: Plane, given: Mask) -> Floats:
    """0 on the ground beside each line, and about 1 on its ink."""
    beside = patches[:, :, [0, 1, -2, -1]].reshape(len(patches), -1, 3)
    ground = np.median(beside, axis=1)[:, None, None]
    near = (patches - ground)[given, :, _REACH - 3 : _REACH + 4].reshape(-1, 3)
    way = near.mean(axis=0) / (np.linalg.norm(near.mean(axis=0)) + 1e-6)
    depth = np.quantile(near @ way, 0.95)
    ink = np.median(ground[given] @ way) + depth
    return np.asarray((patches - ground) @ way / np.maximum(ink - ground @ way, depth / 3 + 1e-6), np.float32)
