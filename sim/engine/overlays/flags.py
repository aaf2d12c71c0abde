"""What stands in the way of a side's marches, as flags by cell for the kernels."""

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.engine.cargo import boarding_cells
from sim.engine.overlays.control import neutral_aspects, neutral_set
from sim.engine.overlays.straits import shut_straits, strait_aspects
from sim.engine.overlays.zones import movement_zones, zone_aspects
from sim.engine.state.aspects import ANYTHING, PHASE, TERRAIN
from sim.engine.state.columns import BUMPED
from sim.engine.state.position import Position
from sim.paths import BERTH, BLOCKED, DEAD_END
from sim.paths.cellsets import CellSet, owned_by, owned_by_others, pack, unpack
from sim.paths.codes import ZONE

Flags = NDArray[np.uint8]


def flagged(cells: Layer, flag: int) -> Flags:
    flags: Flags = cells.view(np.uint8) * np.uint8(flag)
    return flags


def movement_overlays(state: Position, side: int) -> Flags:
    """`[layer, cell]` flags for a side's moves, a layer for each `Passage`. Do not modify them."""
    key = ("overlays", side, len(state.scenario.profiles.layers))
    return state.cached(march_aspects(state, side), key, _overlays, state, side)


def march_aspects(state: Position, side: int) -> int:
    """What the overlays depend on."""
    if state.scenario.friends_matter:
        return ANYTHING
    key = ("march aspects", side, state.neutral, len(state.scenario.profiles.zone_classes))
    return state.cached(TERRAIN, key, _march_aspects, state, side)


def _march_aspects(state: Position, side: int) -> int:
    holdings = state.control_of(state.terrain.holdings) if state.scenario.rules.data.holdings else 0
    timed = PHASE if state.scenario.rules.move_probes else 0
    return timed | zone_aspects(state, side) | neutral_aspects(state) | strait_aspects(state) | holdings


def _overlays(state: Position, side: int) -> Flags:
    layers, size, neutral = state.scenario.profiles.layers, len(state.control), neutral_set(state, side)
    overlays = np.empty((len(layers), size), np.uint8)
    overlays[:] = _ground_flags(state, side, neutral)
    for flags, passage in zip(overlays, layers, strict=True):
        if passage.based:
            flags[:] = flagged(unpack(neutral, size), BLOCKED)
        if not passage.minds_zones:
            flags &= 0xFF ^ ZONE
        if passage.minds_straits:
            flags[shut_straits(state, side)] |= DEAD_END
        if passage.boards:
            flags[boarding_cells(state, side, passage.boards)] |= BERTH
    return overlays


def _ground_flags(state: Position, side: int, neutral: CellSet) -> Flags:
    data, closed = state.scenario.rules.data, owned_by_others(state.holder, side) | neutral
    if data.holdings:
        closed |= pack(state.terrain.holdings) & ~owned_by(state.control, side)
    if data.movement.friends_block:
        closed |= owned_by(state.holder, side) & ~pack(state.terrain.holdings)
    if state.barred and side == state.phasing:
        closed |= owned_by(state.barred, BUMPED)
    flags = flagged(unpack(closed, len(state.control)), BLOCKED)
    return flags | flagged(movement_zones(state, side), ZONE) if data.zones else flags
