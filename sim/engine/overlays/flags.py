"""What stands in the way of a side's marches, as flags by cell for the kernels."""

from array import array
from functools import cache

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.engine.cargo import boarding_cells
from sim.engine.overlays.control import foreign_holdings, holdings_of, neutral_aspects, neutral_set
from sim.engine.overlays.straits import shut_straits, strait_aspects
from sim.engine.overlays.zones import movement_zones, zone_aspects
from sim.engine.state.aspects import ANYTHING, PHASE, TERRAIN
from sim.engine.state.columns import BUMPED
from sim.engine.state.position import Position
from sim.paths import BERTH, BLOCKED, DEAD_END
from sim.paths.cellsets import unpack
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
    layers, size = state.scenario.profiles.layers, len(state.control)
    neutral = flagged(unpack(neutral_set(state, side), size), BLOCKED) if state.neutral else None
    ground = _ground_flags(state, side)
    overlays = (ground if neutral is None else ground | neutral)[None].repeat(len(layers), axis=0)
    for layer, passage in enumerate(layers):
        if passage.based:
            overlays[layer] = 0 if neutral is None else neutral
        elif not passage.minds_zones and state.scenario.rules.data.zones:
            overlays[layer] &= 0xFF ^ ZONE
        for cell in shut_straits(state, side) if passage.minds_straits else ():
            overlays[layer, cell] |= DEAD_END
        for cell in boarding_cells(state, side, passage.boards) if passage.boards else ():
            overlays[layer, cell] |= BERTH
    return overlays


def _ground_flags(state: Position, side: int) -> Flags:
    data, holder = state.scenario.rules.data, state.holder
    flags = _blocked(holder, (NOBODY,) if data.movement.friends_block else (NOBODY, side))
    if data.holdings:  # a side's own take any number of its units
        on = state.control_of(state.terrain.holdings)
        foreign, own = state.cached(on, ("holding flags", side), _holding_flags, state, side)
        flags = flags | foreign
        for cell in own.intersection(state.stacks):
            if holder[cell] == side:
                flags[cell] = 0
    if state.barred and side == state.phasing:
        flags = flags | flagged(np.frombuffer(state.barred, np.int8) == BUMPED, BLOCKED)
    return flags | flagged(movement_zones(state, side), ZONE) if data.zones else flags


def _holding_flags(state: Position, side: int) -> tuple[Flags, frozenset[int]]:
    return flagged(foreign_holdings(state, side), BLOCKED), frozenset(holdings_of(state, side))


def _blocked(owners: "array[int]", but: tuple[int, ...]) -> Flags:
    return np.frombuffer(owners.tobytes().translate(_blocking(but)), np.uint8)


@cache
def _blocking(but: tuple[int, ...]) -> bytes:
    return bytes(0 if owner in [each % 256 for each in but] else BLOCKED for owner in range(256))
