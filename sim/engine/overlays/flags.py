"""What stands in the way of a side's marches, as flags by cell for the kernels."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.engine.cargo import berths
from sim.engine.overlays.control import holding_cells, neutral_aspects, neutral_set
from sim.engine.overlays.straits import shut_straits, strait_aspects
from sim.engine.overlays.zones import zone_aspects, zone_set
from sim.engine.state.aspects import ANYTHING, PHASE, TERRAIN
from sim.engine.state.columns import BUMPED
from sim.engine.state.position import Position
from sim.paths import BERTH, BLOCKED, DEAD_END
from sim.paths.cellsets import add_flag
from sim.paths.codes import ZONE
from sim.scenario.scenario import NOBODY

Flags = NDArray[np.uint8]
_BYTES = [np.array(byte, np.uint8) for byte in range(256)]


def flagged(cells: Layer, flag: int) -> Flags:
    flags: Flags = cells.view(np.uint8) * _BYTES[flag]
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
    data, layers = state.scenario.rules.data, state.scenario.profiles.layers
    ground, boarding = _ground_flags(state, side), berths(state, side) if data.cargo else ()
    flags, size, zones = ground * len(layers), len(ground), data.zones
    overlays = np.ndarray((len(layers), size), np.uint8, flags)
    if not (boarding or zones or state.neutral or data.straits or data.basing):
        return overlays
    for layer, passage in enumerate(layers):
        if passage.based:
            overlays[layer] = 0
        if state.neutral:
            add_flag(overlays[layer], neutral_set(state, side), BLOCKED)
        if zones and passage.minds_zones:
            add_flag(overlays[layer], zone_set(state, side, zones.movement.friends_cancel), ZONE)
        for cell in shut_straits(state, side) if passage.minds_straits else ():
            flags[layer * size + cell] |= DEAD_END
        for type, cell in boarding:
            if type == passage.boards:
                flags[layer * size + cell] |= BERTH
    return overlays


def _ground_flags(state: Position, side: int) -> bytearray:
    data, holder, control = state.scenario.rules.data, state.holder, state.control
    flags = bytearray(holder).translate(_blocking(NOBODY if data.movement.friends_block else side))
    for cell in holding_cells(state) if data.holdings else ():
        if control[cell] != side:
            flags[cell] = BLOCKED
        elif holder[cell] == side:  # a side's own take any number of its units
            flags[cell] = 0
    if state.barred and side == state.phasing and BUMPED in state.barred.tobytes():
        np.frombuffer(flags, np.uint8)[np.frombuffer(state.barred, np.int8) == BUMPED] = BLOCKED
    return flags


@cache
def _blocking(friend: int) -> bytes:
    """For each byte of `holder`, its flag."""
    return bytes(0 if holder in (NOBODY % 256, friend % 256) else BLOCKED for holder in range(256))
