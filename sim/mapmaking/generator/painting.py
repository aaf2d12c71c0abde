"""Naming what was generated, in a palette's features."""

from collections.abc import Iterable

import numpy as np

from sim.mapmaking.generator.flooding import Ints, Mask
from sim.mapmaking.generator.landscape import Landscape
from sim.mapmaking.generator.links import lay_links
from sim.mapmaking.generator.noise import Chance
from sim.mapmaking.generator.settlements import Settlements
from sim.rules.palette import Palette

Layers = list[tuple[str | None, Mask]]

_EACH_LINK_RARER = 5


def paint_hexsides(
    palette: Palette, landscape: Landscape, settlements: Settlements, chance: Chance
) -> dict[str, Mask]:
    sizes = enumerate(palette.watercourse_hexsides, 1)
    layers: Layers = [(feature, landscape.river_hexsides == size) for size, feature in sizes]
    for rank, feature in enumerate(palette.links):
        served = settlements.cells[settlements.standing <= 1 / _EACH_LINK_RARER**rank]
        layers.append((feature, lay_links(palette, landscape, served, chance.branch(rank))))
    return _by_feature(layers)


def paint_hexes(
    palette: Palette, landscape: Landscape, settlements: Settlements, hexsides: dict[str, Mask]
) -> dict[str, Mask]:
    coasts = landscape.coasts
    layers: Layers = [
        (palette.water, coasts.sea),
        (palette.inland_water or palette.water, coasts.water & ~coasts.sea),
        *_ground(palette, landscape, settlements, hexsides),
        (palette.watercourse_hexes, landscape.river_hexes),
        *_built(palette, landscape, settlements),
    ]
    if palette.one_feature_a_hex:
        taken = np.zeros_like(coasts.land)
        for index, (feature, hexes) in reversed(list(enumerate(layers))):
            if feature:
                layers[index] = feature, hexes & ~taken
                taken |= hexes
    return _by_feature(layers)


def paint_numbers(palette: Palette, landscape: Landscape, settlements: Settlements) -> dict[str, Ints]:
    number = palette.settlement_number
    if number is None:
        return {}
    values = np.zeros(landscape.coasts.canvas.grid.size, np.int32)
    below_most = (settlements.standing * (number.most - number.least + 1)).astype(np.int32)
    values[settlements.cells] = number.most - below_most
    return {number.name: values}


def _ground(
    palette: Palette, landscape: Landscape, settlements: Settlements, hexsides: dict[str, Mask]
) -> Layers:
    """Starts stand on bare ground. Where a link had to enter what it avoids, that gives way to it."""
    linked = np.zeros_like(landscape.coasts.land)
    for feature in palette.links:
        linked |= hexsides[feature].any(axis=1)
    built_on = _marked(landscape, settlements.cells[settlements.standing == 0])
    layers: Layers = [
        (feature, hexes & ~built_on & ~(linked & (feature in palette.links_avoid)))
        for feature, hexes in landscape.ground
    ]
    passable = [feature for feature in palette.heights if feature not in palette.links_avoid]
    if passable:
        passes = linked & ~built_on & landscape.having(*(set(palette.heights) - set(passable)))
        layers.append((passable[-1], passes))
    return layers


def _built(palette: Palette, landscape: Landscape, settlements: Settlements) -> Layers:
    cells, is_start = settlements.cells, settlements.standing == 0
    classes = settlements.size_classes(len(palette.settlements))
    layers: Layers = [
        (feature, _marked(landscape, cells[(classes == rank) & ~is_start]))
        for rank, feature in enumerate(palette.settlements)
    ]
    return [
        *layers,
        (palette.harbour, _marked(landscape, cells) & landscape.coasts.seaside),
        (palette.start or next(iter(palette.settlements), None), _marked(landscape, cells[is_start])),
    ]


def _marked(landscape: Landscape, cells: Ints) -> Mask:
    marked = np.zeros_like(landscape.coasts.land)
    marked[cells] = True
    return marked


def _by_feature(layers: Iterable[tuple[str | None, Mask]]) -> dict[str, Mask]:
    """One feature may play several roles."""
    merged: dict[str, Mask] = {}
    for feature, layer in layers:
        if feature:
            merged[feature] = merged[feature] | layer if feature in merged else layer
    return merged
