"""Where special moves could carry either side's units."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sim.agents.planner.distances import commonest, turns_from
from sim.agents.planner.kernels.layout import FAR, NONE, Floats, Records
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.terms import fighters_of
from sim.board.board import Layer
from sim.engine import (
    ANYTHING,
    RULES,
    TERRAIN,
    Ints,
    Position,
    Search,
    Trip,
    capacity_left,
    flagged,
    hexes_where,
    line_words,
    usable_moves,
)
from sim.paths import DEAD_END
from sim.rules.procedures import SpecialMove
from sim.scenario.units import Profile

Banned = set[tuple[int, int | str]]
"""A unit, with a cell or a special move that it was refused in this phase."""
_WALKING_DISTANCE = 1.0  # turns
_LONGEST_WAIT = 1.5  # turns, for a place on a ship
_SPARE_RIDERS = 1  # units offered a kind of ride, besides as many as it can carry
_MOST_RIDERS = 5


def usable_rides(state: Position, side: int, phase: str | None = None) -> list[SpecialMove]:
    """In one phase, or in any."""
    return state.cached(RULES, ("rides", side, phase), _usable_rides, state, side, phase)


def _usable_rides(state: Position, side: int, phase: str | None) -> list[SpecialMove]:
    names = [phase] if phase else dict.fromkeys(each.name for each in state.scenario.rules.phases)
    return [move for name in names for move in usable_moves(state, side, name) if move.ride]


def _ready_for(state: Position, move: SpecialMove, units: Sequence[int]) -> list[int]:
    """The units that the move is open to, and that stand where it starts if it allows no march."""
    allowed: dict[Profile, Layer] = {}
    for profile in {state.profile[unit] for unit in units}:
        allowed[profile] = state.terrain.where(move, profile.words)
        if move.start and not move.march:
            allowed[profile] = allowed[profile] & hexes_where(state, profile.side, move.start, profile.words)
    return [unit for unit in units if allowed[state.profile[unit]][state.at[unit]]]


def landings(stakes: Stakes) -> Floats:
    """`[cell]`: the enemy strength that could come by sea or air, which no front of ours can stop."""
    state, found = stakes.state, np.zeros(len(stakes.state.control))
    for side in range(len(state.forces)) if stakes.enemy_replies else ():
        for move in usable_rides(state, side) if side != stakes.side else ():
            assert move.ride
            if set(move.ride.avoid) - {"straits"} or (move.end and all(test.controlled for test in move.end)):
                continue
            units = [unit for unit in stakes.enemies if state.profile[unit].side == side]
            ready = sorted(_ready_for(state, move, units), key=state.strength, reverse=True)
            starts = {state.at[u]: u for u in reversed(ready) if not move.march or _is_start(state, move, u)}
            if starts:
                strength = sum(map(stakes.strength, [u for u in ready if state.at[u] in starts][:2])) + 1e-3
                for cell, unit in starts.items():
                    profile = state.profile[unit]
                    ends = ride_ends(state, move, profile, cell)
                    found[ends] = np.maximum(found[ends], strength)
    return found


def _is_start(state: Position, move: SpecialMove, unit: int) -> bool:
    return bool(state.terrain.where(move.start, state.profile[unit].words, True)[state.at[unit]])


def ride_ends(state: Position, move: SpecialMove, profile: Profile, start: int) -> Ints:
    """Over terrain alone."""
    return state.cached(TERRAIN, ("ride ends", move.id, profile, start), _ends, state, move, profile, start)


def _ends(state: Position, move: SpecialMove, profile: Profile, start: int) -> Ints:
    terrain, ride = state.terrain, move.ride
    assert ride
    words, seeds = line_words(state, profile.side, ride, profile.words), np.zeros(len(state.control), bool)
    seeds[start] = True
    flags, limit = (
        flagged(~terrain.where(ride.through, words), DEAD_END),
        ride.range and profile.values[ride.range],
    )
    reached = terrain.step_set(ride.bans, words, ride.steps).spread(
        seeds, flags, int(limit) if limit else None
    )
    return np.flatnonzero(reached & terrain.where(move.end, profile.words)).astype(np.int32)


def crossings(stakes: Stakes) -> tuple[Floats, Ints]:
    """Turns from each cell to the end of a ride over water, and the cells where those may end."""
    state, side, size = stakes.state, stakes.side, len(stakes.state.control)
    moves = [move for move in usable_rides(state, side) if move.start and move.ride and not move.ride.range]
    if not moves:
        return np.full(size, FAR), np.empty(0, np.int32)
    unit, starts, ends = commonest(state, stakes.friends), np.zeros(size, bool), np.zeros(size, bool)
    for move in moves:
        starts |= hexes_where(state, side, move.start, state.profile[unit].words)
        ends |= hexes_where(state, side, move.end, state.profile[unit].words)
    cells = np.flatnonzero(starts & (state.controllers() == side))
    turns = turns_from(state, cells, unit, reverse=True) if len(cells) else np.full(size, FAR)
    lift = sum(share_carried(stakes, move) for move in moves)
    waiting = min(stakes.weights.queueing / (lift + 1e-9), _LONGEST_WAIT)
    return turns + (1 + waiting), np.flatnonzero(ends).astype(np.int32)


def share_carried(stakes: Stakes, move: SpecialMove) -> float:
    """The share of the army for which a move has the capacity in one turn."""
    if not move.capacity:
        return 1.0
    army = len(stakes.friends) if move.counts == "units" else sum(map(stakes.strength, stakes.friends))
    return float(stakes.state.scenario.profiles.side_values[stakes.side][move.capacity]) / (army or 1)


def ride_options(
    stakes: Stakes, lags: dict[int, float], marches: Search, slots: dict[int, int], banned: Banned
) -> tuple[Records, Floats]:
    """The rides of the units that are furthest from their goals, as `list_options` takes them.

    `marches` has the units in the order of `lags`.
    """
    state, rules = stakes.state, stakes.state.scenario.rules
    blocks: list[Records] = []
    spans = dict(zip(lags, pairwise(marches.starts.tolist()), strict=True))
    by_need = sorted(lags, key=lambda unit: -stakes.strength(unit) * min(lags[unit], 4))
    for move in usable_rides(state, stakes.side, state.phase.name):
        by, pool = (
            list(rules.special_moves).index(move.id),
            rules.capacities.index(move.capacity) if move.capacity else NONE,
        )
        room = float(capacity_left(state, stakes.side, move.capacity)) if move.capacity else _MOST_RIDERS
        least = _WALKING_DISTANCE * state.phase.marches * (not move.assault_status)
        units = [unit for unit in by_need if lags[unit] >= least and (unit, move.id) not in banned]
        wanted, found = min(room + _SPARE_RIDERS, _MOST_RIDERS), dict[object, tuple[Ints, Ints]]()
        for unit in _ready_for(state, move, units) if room > 0 else ():
            load, profile = 1 if move.counts == "units" else stakes.strength(unit), state.profile[unit]
            if wanted <= 0:
                break
            own = marches.part(slice(*spans[unit])) if move.march and load <= room else None
            if load > room or (own and not _can_start(state, move, unit, own)):
                continue
            key = (state.at[unit], profile, state.units[unit].move_ticks)
            if key not in found:
                trip = Trip(state, unit, move, own)
                found[key] = state.cached(ANYTHING, ("trip", unit, move.id, len(banned)), trip.destinations)
            for afloat, (cells, status) in enumerate(
                zip(found[key], (move.status, move.assault_status), strict=True)
            ):
                if len(cells):
                    then = (
                        state.scenario.profiles.changed(profile, frozenset({status})) if status else profile
                    )
                    block = np.empty((len(cells), 7))
                    block[:] = slots[unit], 0, by, pool, afloat, fighters_of(state).number(then), load
                    block[:, 1] = cells
                    blocks.append(block)
            wanted -= 1 if any(map(len, found[key])) else 0.5
    blocks.sort(key=lambda block: block[0, 0])
    rows = np.concatenate(blocks) if blocks else np.empty((0, 7))
    return rows[:, :6].astype(np.int64), rows[:, 6].copy()


def _can_start(state: Position, move: SpecialMove, unit: int, marches: Search) -> bool:
    """Whether the unit can get to a hex that the line leads from."""
    assert move.ride
    profile = state.profile[unit]
    starts = state.cached(TERRAIN, ("ride starts", move.id, profile), _starts, state, move, profile)
    return bool((starts.take(marches.cells) & (marches.onward >= 0)).any())


def _starts(state: Position, move: SpecialMove, profile: Profile) -> Layer:
    assert move.ride
    steps = state.terrain.open_steps(
        move.ride.bans, line_words(state, profile.side, move.ride, profile.words), move.ride.steps
    )
    starts: Layer = (steps != 0) & (
        state.terrain.where(move.start, profile.words, True) | state.terrain.where(move.start, profile.words)
    )
    return starts
