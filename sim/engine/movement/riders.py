"""What each unit brings to a special move. None of it changes until the unit or the enemy moves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.board.board import Layer
from sim.engine.arrival import is_locked
from sim.engine.codes import Code
from sim.engine.movement.allowance import full_allowance, ticks_left
from sim.engine.movement.bookings import load_of
from sim.engine.movement.reach import Search
from sim.engine.movement.rides import ride_steps
from sim.engine.overlays.control import probes_of
from sim.engine.state.aspects import RULES, TERRAIN
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.rules.facts import Exact, Words
from sim.rules.matching import Match, probes_in
from sim.rules.procedures import SpecialMove
from sim.rules.rules import words_tested
from sim.scenario.units import Profile

Kind = tuple[Profile, int]
"""A profile that stands for all that a move treats alike; and the unit, if the move tests the position."""


class Rider(NamedTuple):
    """`spare` has the hexes where it might start, in the order of its march, with the ticks left there."""

    unit: int
    kind: Kind
    load: Exact  # on the move's capacity
    fee: int
    fault: Code | None
    spare: dict[int, int]


class Terms:
    """What is fixed about one special move in a scenario."""

    def __init__(self, state: Position, move: SpecialMove) -> None:
        self.move, self._scenario, bans = move, state.scenario, state.scenario.rules.bans
        tests: list[Match] = [*move.tests, *move.start, *move.end, *move.either]
        rows, ride = [*move.quotas, *bans["move"].rows], move.ride
        if ride:
            tests += [*ride.steps, *ride.through]
            rows += bans[ride.bans].rows if ride.bans else []
        self._words, self._is_probed = words_tested(rows, tests), bool(probes_in(tests))
        self._kinds: dict[Profile, Kind] = {}
        self._firsts: dict[tuple[int, int, str | None, Words], Kind] = {}
        self._fees: dict[int, int] = {}

    def kind_of(self, profile: Profile, unit: int) -> Kind:
        if self._is_probed:
            return profile, unit
        if (kind := self._kinds.get(profile)) is None:
            alike = profile.side, profile.layer, profile.pool, profile.words & self._words
            kind = self._kinds[profile] = self._firsts.setdefault(alike, (profile, NONE))
        return kind

    def rider(self, state: Position, unit: int, marched: dict[int, int] | None) -> Rider:
        """`marched` has the ticks to each hex that it can go on from."""
        move, profile = self.move, state.profile[unit]
        fee = full_allowance(state, unit) if move.whole else self._fee(state.units[unit].move_ticks)
        left, ride = ticks_left(state, unit) - fee, move.ride
        fault: Code | None = None
        if ride and ride.range and not profile.values[ride.range]:
            fault = "no-range"
        elif profile.assault:
            fault = "assaulting"
        elif ride and is_locked(state, unit):
            fault = "locked"
        elif left < 0 or (move.whole and not fee):
            fault = "fee"
        spare = (
            {state.at[unit]: left}
            if marched is None
            else {cell: left - ticks for cell, ticks in marched.items() if ticks <= left}
        )
        return Rider(unit, self.kind_of(profile, unit), load_of(state, unit, move.counts), fee, fault, spare)

    def _fee(self, printed: int) -> int:
        if printed not in self._fees:
            self._fees[printed] = self._scenario.ticks(self.move.fee) + int(self.move.fee_share * printed)
        return self._fees[printed]


def terms_of(state: Position, move: SpecialMove) -> Terms:
    return state.cached(RULES, ("terms", move.id), Terms, state, move)


def lone_rider(state: Position, move: SpecialMove, unit: int, marches: Search | None) -> Rider:
    """`marches` has just this unit's."""
    marched = None
    if marches and move.march:
        near = _possible_starts(state, move, frozenset({state.profile[unit]})).take(marches.cells)
        near &= marches.onward >= 0
        marched = dict(zip(marches.cells[near].tolist(), marches.onward[near].tolist(), strict=True))
    return terms_of(state, move).rider(state, unit, marched)


def likely_riders(
    state: Position, move: SpecialMove, units: Sequence[int], marches: Search | None
) -> list[Rider]:
    """Less those that plainly cannot make the move, whoever comes to control a hex."""
    profile, at = state.profile, state.at
    profiles = frozenset([profile[unit] for unit in units])
    starts, terms = _possible_starts(state, move, profiles), terms_of(state, move)
    users = state.cached(TERRAIN, ("users", move.id, profiles), _possible_users, state, move, profiles)
    if not users:
        return []
    found: dict[int, dict[int, int] | None]
    if marches and move.march:
        entries = (starts.take(marches.cells) & (marches.onward >= 0)).nonzero()[0]
        if not len(entries):
            return []
        slots, ways = marches.starts.searchsorted(entries, "right").tolist(), dict[int, dict[int, int]]()
        cells, onward = marches.cells.take(entries).tolist(), marches.onward.take(entries).tolist()
        for slot, cell, ticks in zip(slots, cells, onward, strict=True):
            ways.setdefault(slot, {})[cell] = ticks
        found = {units[slot - 1]: marched for slot, marched in ways.items()}
    else:
        is_start = starts.data
        found = {unit: None for unit in units if is_start[at[unit]]}
    riders = [terms.rider(state, unit, marched) for unit, marched in found.items() if profile[unit] in users]
    return [rider for rider in riders if rider.spare and not rider.fault]


def _possible_users(state: Position, move: SpecialMove, profiles: frozenset[Profile]) -> frozenset[Profile]:
    if probes_of(state, move):
        return profiles
    where = state.terrain.where
    return frozenset(p for p in profiles if any(where(move, p.words, held).any() for held in (True, False)))


def _possible_starts(state: Position, move: SpecialMove, profiles: frozenset[Profile]) -> Layer:
    def find() -> Layer:
        terrain, found = state.terrain, np.zeros(len(state.control), bool)
        for profile in profiles:
            cells = terrain.present
            if move.start and not probes_of(state, move.start):
                cells = terrain.where(move.start, profile.words, True) | terrain.where(
                    move.start, profile.words
                )
            found |= cells & (ride_steps(state, profile, move.ride).open_steps != 0) if move.ride else cells
        return found

    return state.cached(TERRAIN, ("possible starts", move.id, profiles), find)
