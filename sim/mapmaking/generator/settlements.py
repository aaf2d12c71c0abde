"""Where people live. Every side's home gets the same settlements."""

import math
from dataclasses import dataclass

import numpy as np

from sim.mapmaking.generator.flooding import Ints, Mask, indices
from sim.mapmaking.generator.landscape import Landscape
from sim.mapmaking.generator.noise import Chance, Floats
from sim.mapmaking.generator.starts import Starts
from sim.rules.palette import Palette

_EACH_SMALLER = 3
_TOUCHING = 1.5


@dataclass(frozen=True)
class Settlements:
    """The starts, then the rest from the largest. `standing` runs from 0 (the starts) towards 1."""

    cells: Ints
    standing: Floats

    def size_classes(self, classes: int) -> Ints:
        """From 0 for the largest class; each has three times the settlements of the one before."""
        bounds = np.cumsum([_EACH_SMALLER**rank for rank in range(classes)], dtype=np.float64)
        found = np.searchsorted(bounds, self.standing * bounds.max(initial=0), side="right")
        return np.asarray(found, np.int32)


def sites(palette: Palette, landscape: Landscape) -> list[Mask]:
    """Where a settlement would like to stand, and where it can."""
    possible = landscape.coasts.land & ~(landscape.river_hexes & palette.one_feature_a_hex)
    harsh = landscape.having(palette.wet, palette.arid, *palette.links_avoid)
    return [possible & ~harsh & (landscape.height_class == 0), possible]


def settle(palette: Palette, landscape: Landscape, starts: Starts, chance: Chance) -> Settlements:
    cells, standing = [starts.cells], [np.zeros(len(starts.cells))]
    if palette.settlements:
        canvas = landscape.coasts.canvas
        land_each = 5 + 2 * math.sqrt(canvas.span)
        ranked = _by_appeal(palette, landscape, chance)
        spaced = canvas.spaced(ranked, max(_TOUCHING, math.sqrt(0.42 * land_each)), starts.cells)
        for group in _shared_out(landscape.coasts.land, starts, spaced, land_each):
            cells.append(group)
            standing.append((np.arange(len(group)) + 0.5) / max(1, len(group)))
    order = np.argsort(np.concatenate(standing), kind="stable")
    return Settlements(np.concatenate(cells)[order], np.concatenate(standing)[order])


def _by_appeal(palette: Palette, landscape: Landscape, chance: Chance) -> Ints:
    """The hexes fit to live in, the best first: open lowland, by a river or the sea."""
    good, possible = sites(palette, landscape)
    peaks = landscape.height_class >= max(1, min(2, len(palette.heights)))
    cells = indices(possible & ~peaks & ~landscape.having(palette.wet, *palette.links_avoid))
    appeal = (
        chance.uniform("appeal", len(cells))
        + 0.4 * good[cells]
        + 0.2 * landscape.riverside[cells]
        + 0.12 * landscape.coasts.seaside[cells]
        - 0.2 * landscape.having(palette.wooded, palette.arid)[cells]
    )
    return cells[np.argsort(-appeal, kind="stable")]


def _shared_out(land: Mask, starts: Starts, spaced: Ints, land_each: float) -> list[Ints]:
    """The best of `spaced` in each zone: as many near each start, as many further out, and the rest."""
    homes = [starts.home == side for side in range(len(starts.cells))]
    rings = ([home & starts.near for home in homes], [home & ~starts.near for home in homes])
    groups = []
    for zones, founded in ((rings[0], 1), (rings[1], 0), ([land & (starts.home < 0)], 0)):
        choices = [spaced[zone[spaced]] for zone in zones]
        wanted = round(sum(int(zone.sum()) for zone in zones) / len(zones) / land_each - founded / 2)
        quota = min(max(0, wanted), *map(len, choices))
        groups += [choice[:quota] for choice in choices]
    return groups
