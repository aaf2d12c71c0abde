"""Where special moves could carry either side's units."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import ceil

import numpy as np

from sim.agents.planner.counters import usual_profile
from sim.agents.planner.kernels.layout import MOST_POOLS, NONE, Floats, Records
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.terms import fighters_of, terms_between
from sim.engine import (
    ANYTHING,
    RULES,
    TERRAIN,
    Ints,
    Offers,
    Position,
    Search,
    capacity_left,
    flagged,
    hexes_where,
    line_words,
    may_pass,
    of_others,
    offers_to,
    ride_ends,
    usable_moves,
)
from sim.paths import DEAD_END
from sim.rules.procedures import SpecialMove
from sim.scenario.units import Profile

Banned = set[tuple[int, int | str]]
"""A unit, with a cell or a special move that it was refused in this phase."""
Riders = set[tuple[int, int]]
"""Units, each with the number of a ride that it is offered."""
NO_RIDES = np.empty((0, 6), np.int64), np.empty(0)
_WALKING_DISTANCE = 1.0  # turns
_SPARE_RIDERS = 1  # units offered a kind of ride, besides as many as it can carry
_MOST_RIDERS = 5
_WAVE = 2  # units that land on a hex together


def usable_rides(state: Position, side: int, phase: str | None = None) -> list[SpecialMove]:
    """In one phase, or in any."""
    return state.cached(RULES, ("rides", side, phase), _usable_rides, state, side, phase)


def _usable_rides(state: Position, side: int, phase: str | None) -> list[SpecialMove]:
    names = [phase] if phase else dict.fromkeys(each.name for each in state.scenario.rules.phases)
    return [move for name in names for move in usable_moves(state, side, name) if move.ride]


def _ready_for(state: Position, move: SpecialMove, units: Sequence[int]) -> list[int]:
    """The units that the move is open to, and that stand where it starts if it allows no march."""
    allowed: dict[Profile, memoryview] = {}
    profiles, at = state.profile, state.at
    for profile in set(map(profiles.__getitem__, units)):
        cells = state.terrain.where(move, profile.words)
        if move.start and not move.march:
            cells = cells & hexes_where(state, profile.side, move.start, profile.words)
        allowed[profile] = cells.data
    return [unit for unit in units if allowed[profiles[unit]][at[unit]]]


def landing_moves(state: Position, side: int) -> list[SpecialMove]:
    """The rides that no front can stop, and that need not end on the side's own ground."""
    return state.cached(RULES, ("landing moves", side), _landing_moves, state, side)


def _landing_moves(state: Position, side: int) -> list[SpecialMove]:
    return [
        move
        for move in usable_rides(state, side)
        if move.ride
        and not set(move.ride.avoid) - {"straits"}
        and not (move.end and all(test.controlled for test in move.end))
    ]


def lander_for(state: Position, profile: Profile) -> int:
    """The kind of fighter that such a unit is as it lands."""
    statuses = [
        move.assault_status for move in landing_moves(state, profile.side) if may_pass(move.when, profile)
    ]
    return _fighter(state, profile, next(filter(None, statuses), None))


def landings(stakes: Stakes, others: Floats) -> Floats:
    """`[cell]`: the enemy strength that could come by sea or air, past any front; at least the `others`."""
    state, found = stakes.state, others
    for side in range(len(state.forces)) if stakes.enemy_replies else ():
        for move in landing_moves(state, side) if side != stakes.side else ():
            units = [unit for unit in state.forces[side] if state.profile[unit].holds]
            force = partial(_landing_force, stakes, move)
            ready = sorted(_ready_for(state, move, units), key=force, reverse=True)
            starts = {state.at[u]: u for u in reversed(ready) if not move.march or _is_start(state, move, u)}
            if starts:
                strength = sum(map(force, [u for u in ready if state.at[u] in starts][:_WAVE])) + 1e-3
                found = found.copy()
                for cell, unit in starts.items():
                    ends = terrain_ends(state, move, state.profile[unit], cell)
                    found[ends] = np.maximum(found[ends], strength)
    return found


def _landing_force(stakes: Stakes, move: SpecialMove, unit: int) -> float:
    """Its strength, and more if it meets less defense on a shore than its side's usual unit would."""
    state, profile = stakes.state, stakes.state.profile[unit]
    edge = state.cached(RULES, ("landing edge", move.id, profile), _landing_edge, state, move, unit)
    return stakes.strength(unit) * edge


def _landing_edge(state: Position, move: SpecialMove, unit: int) -> float:
    profiles, usual = state.scenario.profiles, usual_profile(state, unit)
    if not move.assault_status:
        return 1.0
    own, other = (
        terms_between(state, profiles.changed(each, frozenset({move.assault_status})), usual)
        for each in (state.profile[unit], usual)
    )
    shores = (own["attack"] > 0) & (other["attack"] > 0) & (own["defense"] > 0)
    return float((other["defense"][shores] / own["defense"][shores]).max(initial=1.0))


def _is_start(state: Position, move: SpecialMove, unit: int) -> bool:
    return bool(state.terrain.where(move.start, state.profile[unit].words, True)[state.at[unit]])


def terrain_ends(state: Position, move: SpecialMove, profile: Profile, start: int) -> Ints:
    """Where a ride could end, units aside."""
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


def note_capacities(stakes: Stakes, rules: Records) -> None:
    names = stakes.state.scenario.rules.capacities[:MOST_POOLS]
    rules["capacity"][0, : len(names)] = [capacity_left(stakes.state, stakes.side, name) for name in names]


def capacity_of(stakes: Stakes, move: SpecialMove) -> float:
    """What a move can carry in a whole turn."""
    return (
        float(stakes.state.scenario.profiles.side_values[stakes.side][move.capacity])
        if move.capacity
        else np.inf
    )


def share_carried(stakes: Stakes, move: SpecialMove) -> float:
    """The share of the army for which a move has the capacity in one turn."""
    army = len(stakes.friends) if move.counts == "units" else stakes.might
    return capacity_of(stakes, move) / (army or 1) if move.capacity else 1.0


def ride_offers(state: Position, units: Iterable[int], marches: Search, banned: Banned) -> Offers:
    """For this phase. `marches` has the units in the same order."""
    numbers, listed = state.scenario.rules.move_numbers, list(units)
    moves = tuple([numbers[move.id] for move in usable_rides(state, state.phasing, state.phase.name)])
    key = ("ride offers", len(banned), *listed)
    return state.cached(ANYTHING, key, offers_to, state, listed, moves, False, marches)


def ride_options(
    stakes: Stakes, offers: Offers, chosen: Riders, slots: dict[int, int]
) -> tuple[Records, Floats]:
    """As `list_options` takes them."""
    state, rules, ways = stakes.state, stakes.state.scenario.rules, offers.ways()
    picks = sorted(
        [row for row, way in enumerate(ways) if way in chosen], key=lambda row: slots[ways[row][0]]
    )
    if not picks:
        return NO_RIDES
    listed, cells = ride_ends(state, offers._replace(rows=offers.rows[picks]))
    terms, loads, counts, first = [], [], [], 0
    for unit, by, end in listed.tolist():
        move = rules.data.special_move[by]
        pool = rules.capacities.index(move.capacity) if move.capacity else NONE
        fighters = [_fighter(state, state.profile[unit], each) for each in (move.status, move.assault_status)]
        terms.append((slots[unit], 0, by, pool, fighters[1], fighters[0]))
        loads.append(_load(stakes, unit, move))
        counts.append(end - first)
        first = end
    rows, cells = np.array(terms, np.int64).reshape(-1, 6).repeat(counts, axis=0), cells[:first]
    is_afloat = of_others(state.holding_sides().take(cells), stakes.side)
    rows[is_afloat, 5] = rows[is_afloat, 4]
    rows[:, 1], rows[:, 4] = cells, is_afloat
    return rows, np.array(loads).repeat(counts)


def chosen_riders(
    stakes: Stakes, lags: dict[int, float], ways: list[tuple[int, int]], banned: Banned
) -> Riders:
    """Of some units and their moves, those furthest from their goals: a few more than each move can carry.

    A lag counts a ride as a turn of the usual unit's marching, which is less than a turn for a faster one.
    """
    state, chosen, pace = stakes.state, set(), max(stakes.state.units[stakes.usual].move_ticks, 1)
    riders: dict[int, dict[int, float]] = {}
    for unit, by in ways:
        riders.setdefault(by, {})[unit] = -stakes.strength(unit) * min(lags[unit], 4)
    for by, needs in riders.items():
        move = state.scenario.rules.data.special_move[by]
        room = float(capacity_left(state, stakes.side, move.capacity)) if move.capacity else _MOST_RIDERS
        least = _WALKING_DISTANCE * state.phase.marches * (not move.assault_status)
        able = [
            (unit, by)
            for unit in sorted(needs, key=needs.__getitem__)
            if lags[unit] * max(state.units[unit].move_ticks / pace, 1) >= least
            and (unit, move.id) not in banned
            and _load(stakes, unit, move) <= room
        ]
        chosen.update(able[: ceil(min(room + _SPARE_RIDERS, _MOST_RIDERS))])
        if move.assault_status:  # the strongest wave, even if its units have reached their goals
            chosen.update(sorted(able, key=lambda way: -_landing_force(stakes, move, way[0]))[:_WAVE])
    return chosen


def _load(stakes: Stakes, unit: int, move: SpecialMove) -> float:
    return 1.0 if move.counts == "units" else stakes.strength(unit)


def _fighter(state: Position, profile: Profile, status: str | None) -> int:
    def find() -> int:
        then = state.scenario.profiles.changed(profile, frozenset({status})) if status else profile
        return fighters_of(state).number(then)

    return state.cached(RULES, ("fighter", profile, status), find)
