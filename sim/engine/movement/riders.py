"""What each unit brings to a special move. None of it changes until the unit or the enemy moves."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sim.board.board import Layer
from sim.engine.arrival import is_locked
from sim.engine.codes import Code
from sim.engine.movement.allowance import full_allowance, ticks_left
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
Marched = tuple[list[int], list[int]]
"""Hexes that a unit can march to and go on from, nearest first, and the ticks spent in getting to each."""


class Rider(NamedTuple):
    """It might set off from any of `starts`, with the ticks `left` after its fee less those `spent` going."""

    unit: int
    kind: Kind
    load: Exact  # on the move's capacity
    fee: int
    fault: Code | None
    left: int
    starts: list[int]
    spent: list[int]


class _Fare(NamedTuple):
    """For the units with one profile and printed allowance. What is None differs among them."""

    kind: Kind | None
    fee: int | None
    fault: Code | None
    may_lock: bool
    by_strength: bool


class Terms:
    """What is fixed about one special move in a scenario."""

    def __init__(self, state: Position, move: SpecialMove) -> None:
        self._move, self._scenario, bans = move, state.scenario, state.scenario.rules.bans
        tests: list[Match] = [*move.tests, *move.start, *move.end, *move.either]
        rows, ride = [*move.quotas, *bans["move"].rows], move.ride
        if ride:
            tests += [*ride.steps, *ride.through]
            rows += bans[ride.bans].rows if ride.bans else []
        self._words, self._is_probed = words_tested(rows, tests), bool(probes_in(tests))
        self._kinds: dict[tuple[int, int, str | None, Words], Kind] = {}
        self._known: dict[tuple[Profile, int], _Fare] = {}

    def rider(self, state: Position, unit: int, left: int, marched: Marched | None) -> Rider:
        """`left` is the unit's ticks."""
        key = state.profile[unit], state.units[unit].move_ticks
        kind, fee, fault, may_lock, by_strength = self._known.get(key) or self._learn(*key)
        if fee is None:
            fee = full_allowance(state, unit)
            fault = fault or (None if fee else "fee")
        left -= fee
        if may_lock and fault in (None, "fee") and is_locked(state, unit):
            fault = "locked"
        cells, spent = marched or ([state.at[unit]], [0])
        starts = cells[: bisect_right(spent, left)] if marched else cells
        load, fault = state.strength(unit) if by_strength else 1, fault or ("fee" if left < 0 else None)
        return tuple.__new__(Rider, (unit, kind or (key[0], unit), load, fee, fault, left, starts, spent))

    def _learn(self, profile: Profile, printed: int) -> _Fare:
        move, ride, zones = self._move, self._move.ride, self._scenario.rules.data.zones
        alike = profile.side, profile.layer, profile.pool, profile.words & self._words
        has_no_range = ride and ride.range and not profile.values[ride.range]
        fare = self._known[profile, printed] = _Fare(
            None if self._is_probed else self._kinds.setdefault(alike, (profile, NONE)),
            None if move.whole else self._scenario.ticks(move.fee) + int(move.fee_share * printed),
            "no-range" if has_no_range else "assaulting" if profile.assault else None,
            bool(ride and zones and zones.movement.lock),
            move.counts == "strength",
        )
        return fare


def terms_of(state: Position, move: SpecialMove) -> Terms:
    return state.cached(RULES, ("terms", move.id), Terms, state, move)


def lone_rider(state: Position, move: SpecialMove, unit: int, marches: Search | None) -> Rider:
    """`marches` has just this unit's."""
    marched = None
    if marches and move.march:
        near = _possible_starts(state, move, frozenset({state.profile[unit]})).take(marches.cells)
        near &= marches.onward >= 0
        marched = marches.cells[near].tolist(), marches.onward[near].tolist()
    return terms_of(state, move).rider(state, unit, ticks_left(state, unit), marched)


def likely_riders(
    state: Position, move: SpecialMove, units: Sequence[int], profiles: frozenset[Profile],
    marches: Search | None, left: dict[int, int],
) -> list[Rider]:  # fmt: skip
    """Less those that plainly cannot make the move, whoever comes to control a hex.

    `profiles` has all the units' own, and `left` keeps each unit's ticks from one move to the next.
    """
    profile, at = state.profile, state.at
    users = state.cached(TERRAIN, ("users", move.id, profiles), _possible_users, state, move, profiles)
    if not users:
        return []
    starts, terms = _possible_starts(state, move, profiles), terms_of(state, move)
    found: dict[int, Marched | None]
    if marches and move.march:
        entries = (starts.take(marches.cells) & (marches.onward >= 0)).nonzero()[0]
        if not len(entries):
            return []
        cells, spent = marches.cells.take(entries).tolist(), marches.onward.take(entries).tolist()
        spans = pairwise(entries.searchsorted(marches.starts).tolist())
        found = {
            unit: (cells[first:last], spent[first:last])
            for unit, (first, last) in zip(units, spans, strict=True)
            if first < last
        }
    else:
        is_start = starts.data
        found = {unit: None for unit in units if is_start[at[unit]]}
    left.update({unit: ticks_left(state, unit) for unit in found.keys() - left})
    riders = [terms.rider(state, u, left[u], marched) for u, marched in found.items() if profile[u] in users]
    return [rider for rider in riders if rider.starts and not rider.fault]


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
