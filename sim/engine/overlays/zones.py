"""Zones of control."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.engine.state.aspects import ALL_SIDES, TERRAIN, enemies_of
from sim.engine.state.position import Position
from sim.paths.cellsets import CellSet, add_neighbours, no_cells, owned_by, unpack
from sim.rules.facts import Words
from sim.rules.terrain import Terrain


def zone_set(state: Position, side: int, friends_cancel: bool = False) -> CellSet:
    """The cells in an enemy zone of control. Do not modify it."""
    zones = state.cached(zone_aspects(state, side), ("zone set", side), find_zones, state, side)
    return zones & ~owned_by(state.holder, side) if friends_cancel else zones


def enemy_zones(state: Position, side: int, friends_cancel: bool = False) -> Layer:
    """`zone_set`, by cell."""
    on = zone_aspects(state, side, friends_cancel)
    return state.cached(on, ("zones", side), _unpacked_zones, state, side, friends_cancel)


def _unpacked_zones(state: Position, side: int, friends_cancel: bool) -> Layer:
    return unpack(zone_set(state, side, friends_cancel), len(state.control))


def movement_zones(state: Position, side: int) -> Layer:
    zones = state.scenario.rules.data.zones
    return enemy_zones(state, side, zones is not None and zones.movement.friends_cancel)


def zone_aspects(state: Position, side: int, friends_cancel: bool = False) -> int:
    on, scenario = ALL_SIDES if friends_cancel else enemies_of(side), state.scenario
    if not scenario.rules.bans["zone"].tests_control:
        return on
    return on | state.cached(
        TERRAIN, ("zone aspects", len(scenario.profiles.zone_classes)), _contested_aspects, state
    )


def _contested_aspects(state: Position) -> int:
    targets = [_zone_steps(state, words)[3] for _, words in state.scenario.profiles.zone_classes]
    area = np.zeros(len(state.control), bool)
    for cells in targets:
        area[cells] = True
    return state.control_of(area) if area.any() else 0


def find_zones(state: Position, side: int) -> CellSet:
    zones = no_cells(len(state.control))
    for zone_class, (owner, words) in enumerate(state.scenario.profiles.zone_classes):
        if owner != side:
            reaches, cells, bits, targets = _zone_steps(state, words)
            if len(cells):
                held, reaches = state.controllers()[targets] == owner, reaches.copy()
                np.bitwise_xor.at(reaches, cells[held], bits[held])
            add_neighbours(state.terrain.grid, zones, state.at, state.zone_class, zone_class, reaches)
    return zones


def fixed_zones(state: Position, side: int) -> dict[int, NDArray[np.uint8]] | None:
    """For each class of enemy, `[cell]` bits for its zone's reach; None if control can change any."""
    classes = enumerate(state.scenario.profiles.zone_classes)
    steps = {number: _zone_steps(state, words) for number, (owner, words) in classes if owner != side}
    if any(len(contested) for _, contested, *_ in steps.values()):
        return None
    return {number: reaches for number, (reaches, *_) in steps.items()}


def _zone_steps(state: Position, words: Words) -> tuple[NDArray[Any], ...]:
    """`[cell]` bits for a zone's reach into hexes that its owner does not control; then the origins, bits
    and targets of the steps on which control changes that."""
    return state.cached(TERRAIN, ("zone steps", words), _find_zone_steps, state.terrain, words)


def _find_zone_steps(terrain: Terrain, words: Words) -> tuple[NDArray[Any], ...]:
    if_held, otherwise = (terrain.open_steps("zone", words, (), held) for held in (True, False))
    origins = np.flatnonzero(if_held != otherwise)
    differing = np.unpackbits((if_held ^ otherwise)[origins, None], axis=1, bitorder="little")
    slots, directions = np.nonzero(differing)
    cells = origins[slots]
    targets = cells + np.array(terrain.grid.offsets)[directions]
    return otherwise, cells, (1 << directions).astype(np.uint8), targets
