"""Which of our units are offered rides in a draft, and those rides as the kernels read them."""

from collections.abc import Iterable
from math import ceil

import numpy as np

from sim.agents.planner.gaits import march_ticks, pace_of
from sim.agents.planner.kernels.layout import MOST_POOLS, NONE, Floats, Records
from sim.agents.planner.rides import WAVE, fighter_as, landing_force, usable_rides
from sim.agents.planner.stakes import Stakes
from sim.engine import (
    ANYTHING,
    Offers,
    Position,
    Search,
    capacity_left,
    of_others,
    offers_to,
    ride_ends,
)
from sim.rules.procedures import SpecialMove

Banned = set[tuple[int, int | str]]
"""A unit, with a cell or a special move that it was refused in this phase."""
Riders = set[tuple[int, int]]
"""Units, each with the number of a ride that it is offered."""
NO_RIDES = np.empty((0, 6), np.int64), np.empty(0)
_WALKING_DISTANCE = 1.0  # turns
_SPARE_RIDERS = 1  # units offered a kind of ride, besides as many as it can carry
_MOST_RIDERS = 5


def note_capacities(stakes: Stakes, rules: Records) -> None:
    names = stakes.state.scenario.rules.capacities[:MOST_POOLS]
    rules["capacity"][0, : len(names)] = [capacity_left(stakes.state, stakes.side, name) for name in names]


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
        fighters = [
            fighter_as(state, state.profile[unit], each) for each in (move.status, move.assault_status)
        ]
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
    state, chosen, pace = stakes.state, set(), pace_of(stakes.state, stakes.usual)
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
            if lags[unit] * max(march_ticks(state, unit) / pace, 1) >= least
            and (unit, move.id) not in banned
            and _load(stakes, unit, move) <= room
        ]
        chosen.update(able[: ceil(min(room + _SPARE_RIDERS, _MOST_RIDERS))])
        if move.assault_status:  # the strongest wave, even if its units have reached their goals
            chosen.update(sorted(able, key=lambda way: -landing_force(stakes, move, way[0]))[:WAVE])
    return chosen


def _load(stakes: Stakes, unit: int, move: SpecialMove) -> float:
    return 1.0 if move.counts == "units" else stakes.strength(unit)
