"""How high the land is, and what covers it."""

import numpy as np

from sim.mapmaking.generator.coasts import Coasts
from sim.mapmaking.generator.flooding import LEVELS, Drainage, Ints, Mask, beside, indices, steps_from
from sim.mapmaking.generator.noise import Chance, Floats, highest
from sim.rules.palette import Palette

# Shares of the land.
_ONE_HEIGHT, _SEVERAL_HEIGHTS = 0.16, 0.24
_WET, _ARID, _WOODED = 0.035, 0.08, 0.2
# Shares of the next lower height, and of the open coast.
_EACH_HIGHER = 0.42
_SHORE = 0.3


def raise_land(coasts: Coasts, chance: Chance) -> Drainage:
    """Ranges on a gentle slope from the sea, cut through by the water that runs off them."""
    canvas, land = coasts.canvas, coasts.land
    size = canvas.feature_size
    inland = coasts.inland / (coasts.inland + 0.5 * size)
    ranges = _ranges(coasts, chance) * np.minimum(1, 0.3 + 0.25 * coasts.inland)
    hills = chance.waves("hills", canvas.points, 0.45 * size, 0.7)
    # On a smooth slope streams would run side by side; bumps make them wander and join.
    bumps = chance.uniform("bumps", len(land)) * (0.05 + 1.2 / (size + 4))
    rise = ranges + 0.35 * inland + 0.14 * hills + bumps
    height = np.clip((rise + 0.3) * (LEVELS / 2), 1, LEVELS - 1).astype(np.int32) * land
    offsets = canvas.grid.offsets[:: 2 if canvas.grid.kind == "square" else 1]
    return Drainage.of(np.array([offsets], np.int32), height, land, coasts.outlets)


def _ranges(coasts: Coasts, chance: Chance) -> Floats:
    """From 0 to 1. Crests follow the lines where smooth noise changes sign, fading out here and there."""
    canvas, size = coasts.canvas, coasts.canvas.feature_size
    plate = chance.waves("crests", canvas.points, 1.35 * size, 0.3) > 0
    fault = canvas.hexes & plate & beside(canvas.grid, canvas.hexes & ~plate)
    from_fault = steps_from(canvas.grid, indices(fault), canvas.hexes)
    slope = np.maximum(0, 1 - from_fault / (1.5 + 0.17 * size))
    spurs = 1 + 0.6 * chance.waves("spurs", canvas.points, 0.25 * size)
    strength = np.clip(0.55 + 1.7 * chance.waves("uplift", canvas.points, 1.2 * size, 0.3), 0, 0.8)
    ranges: Floats = slope * slope * strength * spurs
    return ranges


def height_classes(coasts: Coasts, height: Ints, classes: int) -> Ints:
    """0 on low ground and water, then 1 to `classes`, each rarer than the last."""
    count = coasts.land.sum() * (_SEVERAL_HEIGHTS if classes > 1 else _ONE_HEIGHT)
    found = np.zeros(len(height), np.int32)
    for _ in range(classes):
        found += highest(height.astype(np.float64), coasts.land, count)
        count *= _EACH_HIGHER
    return found


def cover(
    palette: Palette, coasts: Coasts, chance: Chance, height: Ints, low: Mask, riverside: Mask
) -> list[tuple[str, Mask]]:
    """The wet, arid, wooded and shore features that the palette has, none overlapping, on `low` ground."""
    canvas, area = coasts.canvas, coasts.land.sum()
    size = canvas.feature_size
    climate = chance.waves("climate", canvas.points, 1.6 * size, 0.45)
    patches = chance.waves("patches", canvas.points, 0.35 * size, 0.6)
    moisture = climate + 0.08 * riverside - 0.4 * coasts.inland / (coasts.inland + size)
    waterside = riverside | beside(canvas.grid, coasts.water)
    roles = (
        (palette.wet, moisture + 0.6 * patches + 0.1 * waterside - 3 * (height / LEVELS), _WET),
        (palette.arid, -moisture - 0.15 * patches, _ARID),
        (palette.wooded, moisture - 0.9 * patches, _WOODED),
    )
    bare, layers = low.copy(), []
    for feature, fitness, share in roles:
        if feature:
            layers.append((feature, highest(fitness, bare, share * area)))
            bare &= ~layers[-1][1]
    if palette.shore:
        coast = bare & coasts.seaside
        stretches = chance.waves("shores", canvas.points, 4)
        layers.append((palette.shore, highest(stretches, coast, _SHORE * coast.sum())))
    return layers
