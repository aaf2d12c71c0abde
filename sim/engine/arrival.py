"""Whether a unit may enter a hex, and stop there. Every way of changing hex asks these two.

The kernels give the same answers for a whole map at once, from `overlays`, and are tested against them.
"""

from typing import Literal

import numpy as np

from sim.board.board import Layer
from sim.engine.basing import may_base
from sim.engine.cargo import carrier_for
from sim.engine.codes import Code
from sim.engine.overlays.control import neutral_region
from sim.engine.overlays.straits import closed_exits
from sim.engine.overlays.zones import enemy_zones, movement_zones
from sim.engine.state.aspects import TERRAIN
from sim.engine.state.columns import ASHORE, BUMPED
from sim.engine.state.position import Position
from sim.rules.facts import Situation, Words
from sim.rules.rows import Purpose
from sim.rules.terrain import Terrain
from sim.scenario.scenario import NOBODY
from sim.scenario.units import Profile

Way = Literal["march", "ride", "place", "land", "retreat", "withdraw", "advance", "exploit"]
"""To withdraw is to give up a hex lost to attrition."""

BANS_ON: dict[Way, tuple[Purpose, ...]] = {"retreat": ("move", "retreat"), "withdraw": ("move", "retreat")}
_WITHOUT_A_STEP = ("ride", "place", "land")


def why_not_enter(state: Position, unit: int, here: int, cell: int, way: Way) -> Code | None:
    """For the step from `here` to its neighbour."""
    terrain, profile = state.terrain, state.profile[unit]
    direction, first = terrain.grid.direction_of[cell - here], here == state.at[unit]
    if not (way == "march" and carrier_for(state, unit, cell) != ASHORE):
        for purpose in BANS_ON.get(way, ("move",)):
            if not terrain.open_steps(purpose, profile.words).item(here) >> direction & 1:
                return "banned"
        if closed := why_closed(state, profile, cell):
            return closed
    if first and closed_exits(state, unit) >> direction & 1:
        return "strait"
    if way == "withdraw":
        return None if state.control[cell] == profile.side else "not-own-hex"
    zones = state.scenario.rules.data.zones
    if zones is None or profile.pool or way == "advance":
        return None
    if way == "retreat":
        closed_zone = (
            zones.retreat.closed and enemy_zones(state, profile.side, zones.retreat.friends_cancel)[cell]
        )
        return "in-zone" if closed_zone else None
    if first and is_locked(state, unit):
        return "locked"
    zoned = movement_zones(state, profile.side)
    return "zone-to-zone" if not zones.movement.zone_to_zone and zoned[here] and zoned[cell] else None


def why_not_stop(state: Position, unit: int, cell: int, way: Way) -> Code | None:
    profile = state.profile[unit]
    if way in _WITHOUT_A_STEP:
        if way == "place" and state.control[cell] not in (profile.side, NOBODY):
            return "enemy-controlled"
        if closed := why_closed(state, profile, cell):
            return closed
        if not (profile.pool or may_stand(state, profile.words, cell)):
            return "cannot-stand"
    if profile.pool:
        return None if may_base(state, unit, cell) else "no-base"
    return (
        None if way == "exploit" or has_room(state, profile.size, cell) else "no-room"
    )  # exploiters are counted later


def why_closed(state: Position, profile: Profile, cell: int) -> Code | None:
    """What closes a hex, terrain aside. A based unit passes over everything but a neutral."""
    side, data = profile.side, state.scenario.rules.data
    if state.neutral and neutral_region(state, cell, side):
        return "neutral"
    if profile.pool:
        return None
    is_holding = data.holdings and state.terrain.holdings[cell]
    if is_holding and state.control[cell] != side:
        return "holding"
    if state.enemy_holds(cell, side):
        return "enemy-held"
    if data.movement.friends_block and state.holder[cell] == side and not is_holding:
        return "friend-held"
    return "hidden" if state.barred and state.barred[cell] == BUMPED and side == state.phasing else None


def has_room(state: Position, size: int, cell: int) -> bool:
    return not size or bool(state.load[cell] + size <= state.terrain.stacking_limits.item(cell))


def is_locked(state: Position, unit: int) -> bool:
    zones, profile = state.scenario.rules.data.zones, state.profile[unit]
    locks = zones is not None and zones.movement.lock and not profile.pool
    return locks and bool(movement_zones(state, profile.side)[state.at[unit]])


def may_stand(state: Position, words: Words, cell: int) -> bool:
    """Whether a unit could have marched there, or no ban on the hex itself keeps it out."""
    return bool(
        _unbanned(state, words)[state.terrain.hex_kind_view[cell]] or enterable(state.terrain, words)[cell]
    )


def standable(state: Position, words: Words) -> Layer:
    """`may_stand`, by cell."""
    terrain = state.terrain
    return state.cached(
        TERRAIN,
        ("standable", words),
        lambda: _unbanned(state, words)[terrain.hex_kinds] | enterable(terrain, words),
    )


def _unbanned(state: Position, words: Words) -> Layer:
    catalog, bans = state.scenario.catalog, state.scenario.rules.bans["move"]
    return catalog.by_hex(("unbanned", words), lambda hex: bans.allow(Situation(words, hex)), bool)


def enterable(terrain: Terrain, words: Words) -> Layer:
    """`[cell]`: the hexes that a unit could step into from some neighbour, as far as the terrain is known."""
    grid, steps = terrain.grid, terrain.open_steps("move", words)

    def find() -> Layer:
        found = np.zeros(grid.size, bool)
        for direction, offset in enumerate(grid.offsets):
            found[np.flatnonzero(steps & 1 << direction) + offset] = True
        return found

    return terrain.shelf.answer(("enterable", id(steps)), find)
