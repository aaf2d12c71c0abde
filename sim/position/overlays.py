"""What units, control and neutrality add to the terrain, as flags by cell for the kernels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.paths import BERTH, BLOCKED, DEAD_END, ZONE
from sim.paths.cellsets import CellSet, add_neighbours, no_cells, owned_by, owned_by_others, pack, unpack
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
    uncontrolled, differing = state.terrain.where_by_control(test, words)
    if differing is None:
        return uncontrolled
    state.watch(side, differing)
    found: Layer = uncontrolled ^ (differing & (state.controllers() == side))
    return found


def zone_set(state: State, side: int, friends_cancel: bool = False) -> CellSet:
    """The cells in an enemy zone of control. Do not modify it."""
    zones: CellSet | None = state.memo[side].get("zones")
    if zones is None:
        zones = no_cells(len(state.control))
        for zone_class, (owner, words) in enumerate(state.scenario.profiles.zone_classes):
            if owner != side:
                reaches = _reaches(state, side, owner, words)
                add_neighbours(state.terrain.grid, zones, state.at, state.zone_class, zone_class, reaches)
        state.memo[side]["zones"] = zones
    return zones & ~owned_by(state.holder, side) if friends_cancel else zones


def enemy_zones(state: State, side: int, friends_cancel: bool = False) -> Layer:
    """`zone_set`, by cell."""
    return unpack(zone_set(state, side, friends_cancel), len(state.control))


def _reaches(state: State, side: int, owner: int, words: Words) -> Flags:
    """`[cell]` bits for the directions in which a zone extends from there."""
    terrain = state.terrain
    otherwise, cells, bits, targets, watched = terrain.compiled(
        ("zone steps", words), _zone_steps, terrain, words
    )
    if not len(cells):
        return otherwise
    state.watch(side, watched)
    held = state.controllers()[targets] == owner
    reaches = otherwise.copy()
    np.bitwise_xor.at(reaches, cells[held], bits[held])
    return reaches


def _zone_steps(
    terrain: Terrain, words: Words
) -> tuple[Flags, NDArray[np.intp], Flags, NDArray[np.intp], Layer]:
    """The reaches into hexes that the owner does not control, and the steps on which control changes that."""
    if_held, otherwise = (terrain.open_steps("zone", words, (), held) for held in (True, False))
    cells, directions = np.nonzero(np.unpackbits((if_held ^ otherwise)[:, None], axis=1, bitorder="little"))
    targets = cells + np.array(terrain.grid.offsets)[directions]
    watched = np.zeros(len(otherwise), bool)
    watched[targets] = True
    return otherwise, cells, (1 << directions).astype(np.uint8), targets, watched


def neutral_region(state: State, cell: int, side: int) -> str | None:
    """The neutral region that closes a hex to a side, if one does."""
    if state.neutral and state.control[cell] != side:
        board = state.scenario.board
        position = board.grid.position(cell)
        return next((name for name in sorted(state.neutral) if board.regions[name][position]), None)
    return None


def neutral_set(state: State, side: int) -> CellSet:
    """Neutral hexes, except those that the side already controls. Do not modify it."""
    neutral = state.terrain.compiled(("neutral", state.neutral), _regions, state.terrain, state.neutral)
    return neutral & ~owned_by(state.control, side) if state.neutral else neutral


def _regions(terrain: Terrain, names: frozenset[str]) -> CellSet:
    cells = no_cells(terrain.grid.size)
    for name in names:
        cells |= pack(terrain.grid.by_cell(terrain.board.regions[name]))
    return cells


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


def line_obstacles(
    state: State, side: int, avoid: Sequence[Obstacle], zone_flag: int, friends_cancel: bool
) -> tuple[CellSet, CellSet]:
    """The cells that a ride or a supply leg may not enter, and those it may not leave. Do not modify them."""
    grid, blocked = state.terrain.grid, neutral_set(state, side)
    dead_ends = state.terrain.compiled("no cells", no_cells, grid.size)
    if "enemy-units" in avoid or "contact" in avoid:
        blocked = blocked | owned_by_others(state.holder, side)
    if "contact" in avoid:
        enemies = of_others(state.holding_sides(), side)
        for direction in range(grid.directions):
            blocked |= pack(grid.from_neighbour(enemies, direction))
    if "uncontrolled" in avoid:
        blocked = blocked | ~owned_by(state.control, side)
    elif "enemy-control" in avoid:
        blocked = blocked | owned_by_others(state.control, side)
    if "zones" in avoid and zone_flag == BLOCKED:
        blocked = blocked | zone_set(state, side, friends_cancel)
    elif "zones" in avoid and zone_flag == DEAD_END:
        dead_ends = zone_set(state, side, friends_cancel)
    if "straits" in avoid:
        straits = np.zeros(grid.size, bool)
        straits[shut_straits(state, side)] = True
        dead_ends = dead_ends | pack(straits)
    return blocked, dead_ends


def as_flags(size: int, blocked: CellSet, dead_ends: CellSet) -> Flags:
    flags: Flags = flagged(unpack(blocked, size), BLOCKED) | flagged(unpack(dead_ends, size), DEAD_END)
    return flags


def movement_overlays(state: State, side: int) -> Flags:
    """`[layer, cell]` flags for a side's moves, a layer for each `Passage`. Do not modify them."""
    layers = state.scenario.profiles.layers
    overlays: Flags | None = state.memo[side].get("overlays")
    if overlays is None or len(overlays) < len(layers):
        size, neutral = len(state.control), neutral_set(state, side)
        ground = _ground_flags(state, side, neutral)
        overlays = np.empty((len(layers), size), np.uint8)
        for flags, passage in zip(overlays, layers, strict=True):
            flags[:] = flagged(unpack(neutral, size), BLOCKED) if passage.based else ground
            _mark_passage(state, side, passage, flags)
        state.memo[side]["overlays"] = overlays
    return overlays


def _ground_flags(state: State, side: int, neutral: CellSet) -> Flags:
    data, closed = state.scenario.rules.data, owned_by_others(state.holder, side) | neutral
    if data.holdings:
        state.watch(side, state.terrain.holdings)
        closed |= pack(state.terrain.holdings) & ~owned_by(state.control, side)
    if data.movement.friends_block:
        closed |= owned_by(state.holder, side) & ~pack(state.terrain.holdings)
    flags = flagged(unpack(closed, len(state.control)), BLOCKED)
    if data.zones:
        flags |= flagged(enemy_zones(state, side, data.zones.movement.friends_cancel), ZONE)
    return flags


def _mark_passage(state: State, side: int, passage: Passage, flags: Flags) -> None:
    if passage.minds_straits:
        flags[shut_straits(state, side)] |= DEAD_END
    if passage.boards:
        for cell in berths(state, side, passage.boards):
            flags[cell] |= BERTH
