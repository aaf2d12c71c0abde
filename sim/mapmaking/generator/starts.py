"""Where the sides start: far apart, each with as much land as the others."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from sim.grid import Grid
from sim.mapmaking.generator.coasts import Coasts
from sim.mapmaking.generator.flooding import FAR, Ints, Mask, beside, indices, steps_from
from sim.mapmaking.generator.noise import Chance, Floats

_CANDIDATES = {2: 48, 3: 36, 4: 28}
_MOST_COMPARED = 160
_SAMPLED_HEXES = 1000
_LEAST_APART = 2


@dataclass(frozen=True)
class Starts:
    """A side's *home* is the land that it reaches overland in fewer steps than any other side.

    `home` gives each cell's side, from 0, or -1. `near` marks the part of each home within `radius` steps.
    `merit` is 1 at best.
    """

    cells: Ints
    home: Ints
    near: Mask
    radius: int
    apart: int
    merit: float


def choose_starts(
    coasts: Coasts, sites: list[Mask], chance: Chance, sides: int, islands: bool
) -> Starts | None:
    """Starts on the first of `sites` (the best kind first) that has room for them; None if none has."""
    allowed = _allowed(coasts, sides, islands)
    for kind in sites:
        candidates = _spread_out(coasts.canvas.grid, indices(kind & allowed), chance, _CANDIDATES[sides])
        if len(candidates) >= sides:
            return _best_of(coasts, sites[0], candidates, chance, sides, islands)
    return None


def _allowed(coasts: Coasts, sides: int, islands: bool) -> Mask:
    """The continent or the larger islands; where ships are needed, only beside the largest sea."""
    sizes = np.bincount(coasts.landmass[coasts.land])
    if len(sizes) <= 1:
        return coasts.land
    large = np.count_nonzero(sizes >= 0.4 * sizes[:sides][-1]) if islands else 1
    return coasts.land & (coasts.landmass < large) & beside(coasts.canvas.grid, coasts.water_body == 0)


def _spread_out(grid: Grid, cells: Ints, chance: Chance, most: int) -> Ints:
    """Up to `most` of `cells` that do not touch, each as far as can be from those before it."""
    cells = _sample(cells, chance, _SAMPLED_HEXES)
    room = np.full(len(cells), FAR, np.int32)
    chosen: list[int] = []
    while len(chosen) < most and room.max(initial=0) >= _LEAST_APART:
        chosen.append(int(cells[room.argmax()]))
        room = np.minimum(room, grid.distances(chosen[-1], cells))
    return np.array(chosen, np.int32)


def _sample(cells: Ints, chance: Chance, most: int) -> Ints:
    """Up to `most` of `cells`: one from each of as many equal runs, shuffled."""
    count = min(most, len(cells))
    runs = np.arange(count + 1) * len(cells) // max(1, count)
    picked = runs[:-1] + (chance.uniform("sample", count) * np.diff(runs)).astype(np.int64)
    return cells[picked[np.argsort(chance.uniform("shuffle", count), kind="stable")]]


def _best_of(
    coasts: Coasts, good: Mask, candidates: Ints, chance: Chance, sides: int, islands: bool
) -> Starts:
    grid = coasts.canvas.grid
    groups, apart = _far_apart(coasts, candidates, sides, islands)
    sample = _sample(indices(coasts.land), chance, _SAMPLED_HEXES)
    overland = np.zeros((len(candidates), len(sample)), np.int32)
    for index in np.unique(groups):
        overland[index] = steps_from(grid, candidates[index : index + 1], coasts.land)[sample]
    direct = np.array([grid.distances(cell, sample) for cell in candidates])
    radius = np.minimum(apart // 2, round(coasts.canvas.span / 4))
    overland = overland[groups]
    homes = _nearest(overland)
    near = homes & (overland <= radius[:, None, None])
    home_sizes = homes.sum(axis=-1)
    # Land across the water counts too, so that no side has the neutral islands to itself.
    overseas = _evenness(_nearest(direct[groups]).sum(axis=-1))
    merit = (
        np.minimum(_evenness(home_sizes), _evenness(near.sum(axis=-1)))
        * np.sqrt(np.minimum(overseas, _evenness(1 + (homes & good[sample]).sum(axis=-1))))
        * np.sqrt(np.minimum(1, apart * math.sqrt(sides) / coasts.canvas.span))
        * np.sqrt(home_sizes.min(axis=-1) / max(1, home_sizes.min(axis=-1).max()))
    )
    best = int(merit.argmax())
    cells = np.sort(candidates[groups[best]])
    shared = islands and len(np.unique(coasts.landmass[cells])) < sides
    return _survey(coasts, cells, int(radius[best]), int(apart[best]), float(merit[best]) / (1 + shared))


def _survey(coasts: Coasts, cells: Ints, radius: int, apart: int, merit: float) -> Starts:
    steps = np.array([steps_from(coasts.canvas.grid, cell, coasts.land) for cell in cells[:, None]])
    own = _nearest(steps)
    home = np.where(own.any(axis=0), own.argmax(axis=0), -1).astype(np.int32)
    return Starts(cells, home, (home >= 0) & (steps.min(axis=0) <= radius), radius, apart, merit)


def _far_apart(coasts: Coasts, candidates: Ints, sides: int, islands: bool) -> tuple[Ints, Ints]:
    """The groups of candidates worth comparing, and the least distance within each."""
    groups = np.array(list(combinations(range(len(candidates)), sides)), np.int32)
    one, other = (groups[:, ends] for ends in np.triu_indices(sides, 1))
    distances = np.array([coasts.canvas.grid.distances(cell, candidates) for cell in candidates])
    apart = distances[one, other].min(axis=1)
    promise = apart / apart.max()
    if islands:
        landmass = coasts.landmass[candidates]
        sharing = (landmass[one] == landmass[other]).sum(axis=1)
        sizes = np.bincount(coasts.landmass[coasts.land])[landmass[groups]]
        promise = np.sqrt(promise) * _evenness(sizes) * (sharing == sharing.min())
    kept = np.argsort(-promise, kind="stable")[:_MOST_COMPARED]
    kept = kept[promise[kept] >= 0.6 * promise.max()]
    return groups[kept], apart[kept]


def _nearest(steps: Ints) -> Mask:
    """`[..., side, hex]`: this side reaches the hex, and sooner than any other."""
    first = (steps == steps.min(axis=-2, keepdims=True)) & (steps < FAR)
    alone: Mask = first & (first.sum(axis=-2, keepdims=True, dtype=np.uint8) == 1)
    return alone


def _evenness(counts: NDArray[np.int64]) -> Floats:
    """The least count over the greatest."""
    evenness: Floats = counts.min(axis=-1) / np.maximum(1, counts.max(axis=-1))
    return evenness
