"""Everything on a map that nobody built."""

from dataclasses import dataclass

import numpy as np

from sim.mapmaking.generator.coasts import Coasts
from sim.mapmaking.generator.flooding import Ints, Mask, beside
from sim.mapmaking.generator.noise import Chance
from sim.mapmaking.generator.relief import cover, height_classes, raise_land
from sim.mapmaking.generator.rivers import Sizes, river_hexes, river_hexsides
from sim.rules.palette import Palette


@dataclass(frozen=True)
class Landscape:
    """`ground` holds the land's features, at most one a hex; a river in `river_hexes` may run over them."""

    coasts: Coasts
    height: Ints
    height_class: Ints
    ground: list[tuple[str, Mask]]
    river_hexes: Mask
    river_hexsides: Sizes
    riverside: Mask

    def having(self, *features: str | None) -> Mask:
        """The hexes whose ground is any of `features`."""
        found = np.zeros_like(self.coasts.land)
        for feature, hexes in self.ground:
            if feature in features:
                found |= hexes
        return found


def shape_landscape(palette: Palette, coasts: Coasts, chance: Chance) -> Landscape:
    grid = coasts.canvas.grid
    drainage = raise_land(coasts, chance)
    hexes = river_hexes(coasts, drainage) if palette.watercourse_hexes else np.zeros(grid.size, bool)
    if palette.watercourse_hexsides:
        hexsides = river_hexsides(coasts, drainage, len(palette.watercourse_hexsides))
    else:
        hexsides = np.zeros((grid.size, grid.directions), np.int16)
    riverside = coasts.land & (hexsides.any(axis=1) | beside(grid, hexes))
    height_class = height_classes(coasts, drainage.bed, len(palette.heights))
    heights = [(feature, height_class == level) for level, feature in enumerate(palette.heights, 1)]
    low = coasts.land & (height_class == 0)
    ground = heights + cover(palette, coasts, chance, drainage.bed, low, riverside)
    return Landscape(coasts, drainage.bed, height_class, ground, hexes, hexsides, riverside)
