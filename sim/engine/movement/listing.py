"""The moves open to a side. Each stage is kept until something that it depends on changes."""

from collections.abc import Sequence
from itertools import filterfalse
from operator import itemgetter, sub
from typing import Any, NamedTuple

import numpy as np

from sim import paths
from sim.engine.basing import base_aspects
from sim.engine.codes import Code
from sim.engine.facts import unit_facts
from sim.engine.movement.bookings import Margins
from sim.engine.movement.lazy_orders import Marches, Rides
from sim.engine.movement.offers import Needs, cells_meeting, offer_aspects, special_offers, usable_moves
from sim.engine.movement.reach import Ints, Search, search, where_they_may_stop
from sim.engine.movement.riders import Rider, likely_riders
from sim.engine.overlays.bits import Bits
from sim.engine.overlays.control import test_aspects
from sim.engine.overlays.flags import march_aspects
from sim.engine.stacking import room_needed
from sim.engine.state.aspects import ANYTHING, BOOKINGS, NEUTRALS, PHASE, ROOM, TERRAIN
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.rules.matching import matches
from sim.rules.procedures import SpecialMove
from sim.scenario.units import Profile

_NO_MARCHES = Marches([], [], np.empty(0, np.int32), [], 0)
_NO_RIDES = Rides([], [], 0)
_ITS_UNIT, _ITS_ORDER = itemgetter(0), itemgetter(1)


class _Group(NamedTuple):
    """One special move for the units of one pool, or of none. One group's moves seldom bear on another's."""

    number: int
    pool: str | None
    on: int  # what its offers depend on
    margins: Margins


class _Aspects(NamedTuple):
    """What the movers and their searches depend on, where they may stop, and each special move's offers."""

    searches: int
    stops: int
    profiles: frozenset[Profile]
    special: list[tuple[SpecialMove, list[_Group]]]


class _Movers(NamedTuple):
    """The units that could move when the listing was begun, and how. `sizes` is the room that each needs."""

    units: list[int]
    sizes: Ints
    marches: Search | None
    stops_on: int
    special: list[tuple[_Group, list[Rider]]]
    special_on: int


def why_not_move(state: Position, unit: int) -> Code | None:
    if state.has_moved[unit]:
        return "has-moved"
    if state.phase.exploits and (state.has_fought[unit] or not state.profile[unit].exploiting):
        return "has-attacked" if state.has_fought[unit] else "not-exploiting"
    tests = state.phase.row.units
    return "not-its-phase" if tests and not matches(tests, unit_facts(state, unit)) else None


def able_to_move(state: Position, units: Sequence[int]) -> list[int]:
    unmoved = [*filterfalse(state.has_moved.__getitem__, units)]
    is_for_all = not (state.phase.exploits or state.phase.row.units)
    return unmoved if is_for_all else [unit for unit in unmoved if not why_not_move(state, unit)]


def open_moves(state: Position, only: int = NONE) -> tuple[Marches, Rides]:
    """The phasing side's, or `only` one unit's. They may include units that have since moved."""
    aspects = state.cached(PHASE | NEUTRALS, "listing aspects", _listing_aspects, state)
    if only == NONE:
        movers = state.cached(
            aspects.searches, "movers", _movers, state, state.forces[state.phasing], aspects
        )
    else:
        movers = _movers(state, [only], aspects)
    marches = state.cached(movers.stops_on | ROOM, ("marches", only), _marches, state, movers, only)
    if not movers.special:
        return marches, _NO_RIDES
    return marches, state.cached(movers.special_on | ROOM, ("rides", only), _rides, state, movers, only)


def _listing_aspects(state: Position) -> _Aspects:
    profiles = frozenset(map(state.profile.__getitem__, state.forces[state.phasing]))
    marching = march_aspects(state, state.phasing)
    key = ("listing aspects", state.phasing, state.phase, profiles, marching)
    return state.cached(TERRAIN, key, _aspects_for, state, profiles, marching)


def _aspects_for(state: Position, profiles: frozenset[Profile], marching: int) -> _Aspects:
    rules, phase, on = state.scenario.rules, state.phase, PHASE | marching
    mixes_fighting = phase.fights or rules.data.duel or rules.data.overrun
    if mixes_fighting or rules.allowance.probes or rules.stacking_varies:
        on = ANYTHING
    stops = 0
    for profile in profiles:
        stops |= base_aspects(state, profile) if profile.pool else 0
        on |= test_aspects(state, phase.row.units, profile.words) if phase.row.units else 0
        for row in rules.bans["stop"].rows:
            on |= test_aspects(state, row, profile.words)
    pools = {each.pool: [other for other in profiles if other.pool == each.pool] for each in profiles}
    special = []
    for move in usable_moves(state, state.phasing, phase.name):
        number = list(rules.special_moves).index(move.id)
        groups = [
            _Group(number, pool, on | offer_aspects(state, move, members), Margins.of(state, move, members))
            for pool, members in pools.items()
        ]
        special.append((move, groups))
    return _Aspects(on, on | stops, profiles, special)


def _movers(state: Position, units: Sequence[int], aspects: _Aspects) -> _Movers:
    able = able_to_move(state, units)
    searches = able and (state.phase.marches or any(move.march for move, _ in aspects.special))
    marches, special, special_on = search(state, state.phasing, able) if searches else None, [], BOOKINGS
    left: dict[int, int] = {}
    for move, groups in aspects.special if able else ():
        riders = likely_riders(state, move, able, aspects.profiles, marches, left)
        for group in groups if riders else ():
            if members := [rider for rider in riders if rider.kind[0].pool == group.pool]:
                special.append((group, members))
                special_on |= group.on
    sizes = np.array([room_needed(state, unit) for unit in able], np.int32)
    return _Movers(able, sizes, marches if state.phase.marches else None, aspects.stops, special, special_on)


def listed_rider(state: Position, unit: int, number: int) -> Rider | None:
    """What a listing that still holds has found that a unit brings to a special move."""
    aspects = state.known(PHASE | NEUTRALS, "listing aspects")
    movers: _Movers | None = aspects and state.known(aspects.searches, "movers")
    for group, riders in movers.special if movers else ():
        for rider in riders if group.number == number else ():
            if rider.unit == unit:
                return rider
    return None


def _marches(state: Position, movers: _Movers, only: int) -> Marches:
    if not movers.marches:
        return _NO_MARCHES
    starts, cells, own = state.cached(movers.stops_on, ("stops", only), _stops, state, movers)
    starts, cells = paths.admitted(
        starts, cells, movers.sizes, state.load, state.terrain.stacking_limits, own
    )
    firsts, by_unit = starts.tolist(), [0] * len(state.units)
    for unit, count in zip(movers.units, map(sub, firsts[1:], firsts), strict=True):
        by_unit[unit] = count
    return Marches(movers.units, firsts, cells, by_unit, len(cells))


def _stops(state: Position, movers: _Movers) -> tuple[Any, ...]:
    """The marches, stacking aside, with each unit's own hex."""
    assert movers.marches
    starts, cells, _, _ = where_they_may_stop(state, movers.units, movers.marches, state.has_moved)
    return starts, cells, cells.take(starts[:-1])


def _rides(state: Position, movers: _Movers, only: int) -> Rides:
    blocks, by_unit, masks, has_moved = [], [0] * len(state.units), dict[Needs, Bits](), state.has_moved
    for (number, pool, on, margins), riders in movers.special:
        if all(map(has_moved.__getitem__, map(_ITS_UNIT, riders))):
            continue
        tight = state.cached(BOOKINGS, margins, margins.tight, state)
        key = ("offers", number, pool, only, tight)
        offers = state.cached(on, key, special_offers, state, margins.move, number, riders)
        for unit, order, cells, needs in offers:
            if not has_moved[unit]:
                if (mask := masks.get(needs)) is None:
                    mask = masks[needs] = cells_meeting(state, unit, needs)
                cells &= mask
                count = cells.bit_count()
                by_unit[unit] += count
                blocks.append((unit, order, count, cells))
    blocks.sort(key=_ITS_ORDER)
    return Rides(blocks, by_unit, sum(by_unit))
