"""Chance that is the same on every machine.

Everything comes from an integer hash and from arithmetic that IEEE 754 rounds exactly (+ - × / and
square roots). Sines, powers, sums of float arrays and numpy's random streams all vary between builds.
"""

import hashlib
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Points = tuple[Floats, Floats]

_PERIOD = 64
_FINEST_WAVELENGTH = 2.0
_MOST_OCTAVES = 7


@dataclass(frozen=True)
class Chance:
    """A seed. Each `purpose` draws its own values, whatever was drawn before."""

    key: str

    def branch(self, purpose: object) -> "Chance":
        return Chance(f"{self.key}/{purpose}")

    def uniform(self, purpose: str, count: int) -> Floats:
        """Independent values in [0, 1), by SplitMix64."""
        start = int.from_bytes(hashlib.sha256(self.branch(purpose).key.encode()).digest()[:8], "little")
        bits = np.arange(count, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(start)
        bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        values: Floats = ((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)).astype(np.float64) / 2**53
        return values

    def waves(self, purpose: str, points: Points, wavelength: float, roughness: float = 0.5) -> Floats:
        """Smooth noise, mostly within ±0.5. Each octave is half as long and `roughness` times as high."""
        slopes = self.uniform(purpose, 2 * _PERIOD**2).reshape(_PERIOD, _PERIOD, 2) * 2 - 1
        octaves = max(1, min(int(wavelength / _FINEST_WAVELENGTH).bit_length(), _MOST_OCTAVES))
        noise: Floats = _gradient_noise(*points, slopes, 1 / wavelength, octaves, roughness)
        return noise


def highest(values: Floats, among: NDArray[np.bool_], count: float) -> NDArray[np.bool_]:
    """The `count` highest of the entries marked in `among`, and any that tie with the last."""
    pool = values[among]
    skipped = max(0, len(pool) - round(count))
    if skipped == len(pool):
        return np.zeros_like(among)
    chosen: NDArray[np.bool_] = among & (values >= np.partition(pool, skipped)[skipped])
    return chosen


@njit(cache=True, nogil=True)
def _gradient_noise(
    xs: Floats, ys: Floats, slopes: Floats, frequency: float, octaves: int, roughness: float
) -> Floats:
    noise = np.empty(len(xs))
    wrap = _PERIOD - 1
    for point in range(len(xs)):
        x, y = xs[point] * frequency, ys[point] * frequency
        total, height = 0.0, 1.0
        for _ in range(octaves):
            # Turning each octave keeps the lattice from lining up with the map's rows.
            x, y = 0.8 * x - 0.6 * y + 17.31, 0.6 * x + 0.8 * y + 5.77
            left, top = int(np.floor(x)), int(np.floor(y))
            u, v = x - left, y - top
            left, right, top, bottom = left & wrap, (left + 1) & wrap, top & wrap, (top + 1) & wrap
            upper_left = slopes[left, top, 0] * u + slopes[left, top, 1] * v
            upper_right = slopes[right, top, 0] * (u - 1) + slopes[right, top, 1] * v
            lower_left = slopes[left, bottom, 0] * u + slopes[left, bottom, 1] * (v - 1)
            lower_right = slopes[right, bottom, 0] * (u - 1) + slopes[right, bottom, 1] * (v - 1)
            across, down = u * u * (3 - 2 * u), v * v * (3 - 2 * v)
            upper = upper_left + (upper_right - upper_left) * across
            lower = lower_left + (lower_right - lower_left) * across
            total += (upper + (lower - upper) * down) * height
            x, y, height = 2 * x, 2 * y, height * roughness
        noise[point] = total
    return noise
