"""The moves open to a side. Each stage is kept until something that it depends on changes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sim import paths
from sim.engine.basing import base_aspects
from sim.engine.codes import Code
from sim.engine.facts import unit_facts
from sim.engine.movement.bookings import tight_bookings
from sim.engine.movement.lazy_orders import Marches, Rides
from sim.engine.movement.offers import offer_aspects, special_offers, usable_moves
from sim.engine.movement.reach import Search, search, where_they_may_stop
from sim.engine.movement.riders import Rider, likely_riders
from sim.engine.orders import ONE_UNIT, Verb, order
from sim.engine.overlays.bits import EVERYWHERE, Bits, bits_of
from sim.engine.overlays.control import probes_of, test_aspects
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


class _Aspects(NamedTuple):
    """What the movers and their searches depend on; where they may stop; and each special move's offers."""

    searches: int
    stops: int
    special: list[tuple[int, SpecialMove, int]]  # with the move's number


class _Movers(NamedTuple):
    """The units that could move when the listing was begun, and how."""

    units: list[int]
    marches: Search | None
    stops_on: int
    special: list[tuple[int, SpecialMove, int, list[Rider]]]
    special_on: int


def why_not_move(state: Position, unit: int) -> Code | None:
    if state.has_moved[unit]:
        return "has-moved"
    if state.phase.exploits and (state.has_fought[unit] or not state.profile[unit].exploiting):
        return "has-attacked" if state.has_fought[unit] else "not-exploiting"
    tests = state.phase.row.units
    return "not-its-phase" if tests and not matches(tests, unit_facts(state, unit)) else None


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
    is_probed = probes_of(state, phase.row.units) or rules.allowance.probes or rules.bans["stop"].probes
    if mixes_fighting or is_probed or rules.stacking_varies:
        on = ANYTHING
    stops = 0
    for profile in profiles:
        stops |= base_aspects(state, profile) if profile.pool else 0
        for row in rules.bans["stop"].rows:
            on |= test_aspects(state, row, profile.words)
    special = [
        (list(rules.special_moves).index(move.id), move, on | offer_aspects(state, move, profiles))
        for move in usable_moves(state, state.phasing, phase.name)
    ]
    return _Aspects(on, on | stops, special)


def _movers(state: Position, units: Sequence[int], aspects: _Aspects) -> _Movers:
    able = [unit for unit in units if not why_not_move(state, unit)]
    searches = able and (state.phase.marches or any(move.march for _, move, _ in aspects.special))
    marches, special, special_on = search(state, state.phasing, able) if searches else None, [], BOOKINGS
    left: dict[int, int] = {}
    for number, move, on in aspects.special if able else ():
        if riders := likely_riders(state, move, able, marches, left):
            special.append((number, move, on, riders))
            special_on |= on
    return _Movers(able, marches if state.phase.marches else None, aspects.stops, special, special_on)


def _marches(state: Position, movers: _Movers, only: int) -> Marches:
    if not movers.marches:
        return _NO_MARCHES
    starts, cells, sizes, own = state.cached(movers.stops_on, ("stops", only), _stops, state, movers)
    starts, cells = paths.admitted(starts, cells, sizes, state.load, state.terrain.stacking_limits, own)
    firsts, by_unit = starts.tolist(), [0] * len(state.units)
    for block, unit in enumerate(movers.units):
        by_unit[unit] = firsts[block + 1] - firsts[block]
    return Marches(movers.units, firsts, cells, by_unit, len(cells))


def _stops(state: Position, movers: _Movers) -> tuple[Any, ...]:
    """The marches, stacking aside, with the room that each unit needs and its own hex."""
    assert movers.marches
    starts, cells, _, _ = where_they_may_stop(state, movers.units, movers.marches)
    sizes = np.array([room_needed(state, unit) for unit in movers.units], np.int32)
    return starts, cells, sizes, cells.take(starts[:-1])


def _rides(state: Position, movers: _Movers, only: int) -> Rides:
    blocks, by_unit, roomy, has_moved = [], [0] * len(state.units), {0: EVERYWHERE}, state.has_moved
    for number, move, on, riders in movers.special:
        tight = state.cached(BOOKINGS, ("tight", number, state.phasing), tight_bookings, state, move)
        verb = order(Verb.SPECIAL_MOVE, option=number) + ONE_UNIT
        key = ("offers", number, only, tight)
        for unit, cells, size in state.cached(on, key, special_offers, state, move, riders):
            if not has_moved[unit]:
                if size not in roomy:
                    roomy[size] = state.cached(ROOM, ("room", size), _with_room, state, size)
                cells &= roomy[size]
                count = cells.bit_count()
                by_unit[unit] += count
                blocks.append((unit, verb + unit * ONE_UNIT, count, cells))
    return Rides(blocks, by_unit, sum(by_unit))


def _with_room(state: Position, size: int) -> Bits:
    return bits_of(np.frombuffer(state.load, np.int32) + size <= state.terrain.stacking_limits)
