"""The moves open to a side. Each stage is kept until something that it depends on changes."""

from collections.abc import Sequence
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from sim.engine.basing import base_aspects
from sim.engine.codes import Code
from sim.engine.facts import unit_facts
from sim.engine.movement.offers import Offers, offers_to
from sim.engine.movement.services import move_aspects, usable_moves
from sim.engine.movement.sifting import Listing, Staged, sifted, staged, where_they_stop
from sim.engine.movement.timetable import Moves
from sim.engine.overlays.control import test_aspects
from sim.engine.overlays.flags import march_aspects
from sim.engine.state.aspects import ANYTHING, NEUTRALS, PHASE, ROOM, TERRAIN
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.paths import listing
from sim.rules.matching import matches
from sim.scenario.units import Profile

_NO_MOVES = Listing(np.empty((0, listing.COLUMNS), np.int64), np.empty(0, np.int32))


class _Aspects(NamedTuple):
    """What the offers depend on, where units may stop, and the listing; and the special moves."""

    offers: int
    stops: int
    listing: int
    moves: Moves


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


def open_moves(state: Position, only: int = NONE) -> Listing:
    """The phasing side's, or `only` one unit's. They may include units that have since moved."""
    aspects = state.cached(PHASE | NEUTRALS, "listing aspects", _listing_aspects, state)
    return state.cached(aspects.listing, ("moves", only), _listing, state, aspects, only)


def listed_offers(state: Position) -> Offers | None:
    """Those of a listing that still holds."""
    aspects = state.known(PHASE | NEUTRALS, "listing aspects")
    found: Staged | None = aspects and state.known(aspects.offers, ("offers", NONE))
    return found and found.offers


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
    stops, sifting = 0, ROOM
    for profile in profiles:
        stops |= base_aspects(state, profile) if profile.pool else 0
        on |= test_aspects(state, phase.row.units, profile.words) if phase.row.units else 0
        for row in rules.bans["stop"].rows:
            stops |= test_aspects(state, row, profile.words)
    moves = usable_moves(state, state.phasing, phase.name)
    for offers, sifted_on in [move_aspects(state, move, profiles) for move in moves]:
        on, sifting = on | offers, sifting | sifted_on
    return _Aspects(
        on, on | stops, on | stops | sifting, tuple([rules.move_numbers[move.id] for move in moves])
    )


def _listing(state: Position, aspects: _Aspects, only: int) -> Listing:
    found = state.cached(aspects.offers, ("offers", only), _staged, state, aspects.moves, only)
    if found is None:
        return _NO_MOVES
    moved, cells = state.has_moved.tobytes(), found.cells
    if found.choosy:
        cells = state.cached(aspects.stops, ("stops", only), where_they_stop, state, found, moved)
    return sifted(state, found, cells, moved)


def _staged(state: Position, moves: Moves, only: int) -> Staged | None:
    able = able_to_move(state, state.forces[state.phasing] if only == NONE else [only])
    if not (able and (moves or state.phase.marches)):
        return None
    return staged(state, offers_to(state, able, moves, state.phase.marches))
