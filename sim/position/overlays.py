"""What units, control and neutrality add to the terrain, as flags by cell for the kernels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.paths import BERTH, BLOCKED, DEAD_END, ZONE, mark_zones
from sim.position.berths import berths
from sim.position.state import State
from sim.rules.facts import Words
from sim.rules.matching import Match
from sim.rules.procedures import Obstacle
from sim.rules.rows import Row
from sim.rules.terrain import Terrain
from sim.scenario.scenario import NOBODY
from sim.scenario.units import Passage

Flags = NDArray[np.uint8]


def flagged(cells: Layer, flag: int) -> Flags:
    flags: Flags = cells.view(np.uint8) * np.uint8(flag)
    return flags


def of_others(sides: NDArray[np.int8], side: int) -> Layer:
    others: Layer = (sides != side) & (sides != NOBODY)
    return others


def hexes_where(state: State, side: int, test: Row | Sequence[Match], words: Words) -> Layer:
    """`[cell]`: where a test holds for a side, which may depend on what it controls. Do not modify it."""
    terrain = state.terrain
    if_held, otherwise = terrain.where(test, words, True), terrain.where(test, words, False)
    differing = terrain.compiled(("differing", id(if_held)), lambda: _or_none(if_held != otherwise))
    if differing is None:
        return if_held
    state.watch(side, differing)
    found: Layer = otherwise ^ (differing & (state.controllers() == side))
    return found


def enemy_zones(state: State, side: int) -> Layer:
    """`[cell]`: in an enemy zone of control, whether or not a friend cancels it. Do not modify it."""
    zones: Layer | None = state.memo[side].get("zones")
    if zones is None:
        flags = np.zeros(len(state.control), np.uint8)
        at, classes = np.array(state.at, np.int32), np.array(state.zone_class, np.int32)
        for zone_class, (owner, words) in enumerate(state.scenario.profiles.zone_classes):
            if owner != side:
                mark_zones(
                    state.terrain.grid,
                    flags,
                    at,
                    classes == zone_class,
                    _reaches(state, side, owner, words),
                    1,
                )
        zones = state.memo[side]["zones"] = flags.view(bool)
    return zones


def zones_for(state: State, side: int, friends_cancel: bool) -> Layer:
    zones = enemy_zones(state, side)
    return zones & (state.holding_sides() != side) if friends_cancel else zones


def _reaches(state: State, side: int, owner: int, words: Words) -> Flags:
    """`[cell]` bits for the directions in which a zone extends from there."""
    terrain = state.terrain
    if_held, otherwise = (terrain.open_steps("zone", words, (), held) for held in (True, False))
    cells, bits, targets, watched = terrain.compiled(
        ("zone steps", id(if_held)), lambda: _differing_steps(terrain, if_held, otherwise)
    )
    if not len(cells):
        return otherwise
    state.watch(side, watched)
    held = state.controllers()[targets] == owner
    reaches = otherwise.copy()
    np.bitwise_xor.at(reaches, cells[held], bits[held])
    return reaches


def _differing_steps(
    terrain: Terrain, one: Flags, other: Flags
) -> tuple[NDArray[np.intp], Flags, NDArray[np.intp], Layer]:
    cells, directions = np.nonzero(np.unpackbits((one ^ other)[:, None], axis=1, bitorder="little"))
    targets = cells + np.array(terrain.grid.offsets)[directions]
    watched = np.zeros(len(one), bool)
    watched[targets] = True
    return cells, (1 << directions).astype(np.uint8), targets, watched


def neutral_region(state: State, cell: int, side: int) -> str | None:
    """The neutral region that closes a hex to a side, if one does."""
    if state.neutral and state.control[cell] != side:
        board = state.scenario.board
        position = board.grid.position(cell)
        return next((name for name in sorted(state.neutral) if board.regions[name][position]), None)
    return None


def neutral_flags(state: State, side: int) -> Flags:
    """New flags, with neutral hexes blocked except those that the side already controls."""
    if not state.neutral:
        return np.zeros(len(state.control), np.uint8)
    board = state.scenario.board
    neutral = state.terrain.compiled(
        ("neutral", state.neutral),
        lambda: board.grid.by_cell(np.logical_or.reduce([board.regions[name] for name in state.neutral])),
    )
    return flagged(neutral & (state.controllers() != side), BLOCKED)


def shut_straits(state: State, side: int) -> list[int]:
    """The hexes of every strait of which the side does not control both shores."""
    terrain = state.terrain
    pairs, watched = terrain.compiled("straits", lambda: _straits(terrain))
    state.watch(side, watched)
    control = state.control
    return [cell for cell, across in pairs if control[cell] != side or control[across] != side]


def _straits(terrain: Terrain) -> tuple[list[tuple[int, int]], Layer]:
    straits, grid = terrain.rules.data.straits, terrain.grid
    pairs, shores = [], np.zeros(grid.size, bool)
    for name in terrain.rules.hexsides_named(straits.across if straits else ()):
        for cell, direction in np.argwhere(grid.by_cell(terrain.board.hexsides[name])).tolist():
            across = cell + grid.offsets[direction]
            pairs += [(cell, across), (across, cell)]
            shores[[cell, across]] = True
    return pairs, shores


def _mark_straits(state: State, side: int, flags: Flags) -> None:
    for cell in shut_straits(state, side):
        flags[cell] |= DEAD_END if state.control[cell] == side else BLOCKED


def line_flags(
    state: State, side: int, avoid: Sequence[Obstacle], zone_flag: int, friends_cancel: bool
) -> Flags:
    """New flags for a ride or a supply leg."""
    flags, grid = neutral_flags(state, side), state.terrain.grid
    if "enemy-units" in avoid or "contact" in avoid:
        enemies = of_others(state.holding_sides(), side)
        flags |= flagged(enemies, BLOCKED)
        for direction in range(grid.directions) if "contact" in avoid else ():
            flags |= flagged(grid.from_neighbour(enemies, direction), BLOCKED)
    if "enemy-control" in avoid or "uncontrolled" in avoid:
        state.watch(side, state.terrain.present)
        control = state.controllers()
        flags |= flagged(control != side if "uncontrolled" in avoid else of_others(control, side), BLOCKED)
    if "zones" in avoid and zone_flag:
        flags |= flagged(zones_for(state, side, friends_cancel), zone_flag)
    if "straits" in avoid:
        _mark_straits(state, side, flags)
    return flags


def movement_overlays(state: State, side: int) -> Flags:
    """`[layer, cell]` flags for a side's moves, a layer for each `Passage`. Do not modify them."""
    layers = state.scenario.profiles.layers
    overlays: Flags | None = state.memo[side].get("overlays")
    if overlays is None or len(overlays) < len(layers):
        neutral = neutral_flags(state, side)
        ground = neutral | _ground_flags(state, side)
        overlays = np.empty((len(layers), len(neutral)), np.uint8)
        for flags, passage in zip(overlays, layers, strict=True):
            flags[:] = neutral if passage.based else ground
            _mark_passage(state, side, passage, flags)
        state.memo[side]["overlays"] = overlays
    return overlays


def _ground_flags(state: State, side: int) -> Flags:
    data, holders = state.scenario.rules.data, state.holding_sides()
    closed = holders != NOBODY if data.movement.friends_block else of_others(holders, side)
    if data.holdings:
        holdings = state.terrain.holdings
        state.watch(side, holdings)
        closed = np.where(holdings, (state.controllers() != side) | of_others(holders, side), closed)
    flags = flagged(closed, BLOCKED)
    if data.zones:
        flags |= flagged(zones_for(state, side, data.zones.movement.friends_cancel), ZONE)
    return flags


def _mark_passage(state: State, side: int, passage: Passage, flags: Flags) -> None:
    if passage.minds_straits:
        _mark_straits(state, side, flags)
    if passage.boards:
        for cell in berths(state, side, passage.boards):
            flags[cell] |= BERTH


def _or_none(cells: Layer) -> Layer | None:
    return cells if cells.any() else None
