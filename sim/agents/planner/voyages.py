"""How long it takes to get to goals by the rides that cross water."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim.agents.planner.distances import goal_fields, kept_by_size, turns_from, turns_to_places
from sim.agents.planner.gaits import march_class, march_ticks, pace_of
from sim.agents.planner.kernels.layout import FAR, Records
from sim.agents.planner.rides import capacity_of, share_carried, usable_rides, within_a_ride
from sim.agents.planner.stakes import Stakes
from sim.board.board import Layer
from sim.engine import hexes_where, may_pass
from sim.paths import UNREACHED
from sim.rules.procedures import SpecialMove

_LONGEST_WAIT = 1.5  # turns, for a place on a ship
_PARTS = 5  # of a turn, to which a wait is rounded
_CHANGES = 2


class _Crossing(NamedTuple):
    """A ride, with all that the position and the weights bear on. `starts` and `ends` are layers."""

    heaviest: float
    turns: float  # with the wait for a place
    starts: bytes
    ends: bytes


def voyages(stakes: Stakes, goals: list[int], units: list[int]) -> tuple[Records, list[int]]:
    """`[bulk, cell, goal]` turns, which are not to be modified; and the bulk of each of some units.

    A unit of a greater bulk is too strong for more of the rides. All are taken to march as the usual one.
    """
    state, usual = stakes.state, stakes.usual
    crossings = [
        each for move in usable_rides(state, stakes.side) for each in _crossings(stakes, move, goals)
    ]
    limits = sorted({each.heaviest for each in crossings})
    key = stakes.side, state.neutral, state.profile[usual], march_ticks(state, usual), *crossings, *goals
    kept = kept_by_size(state, "voyages", len(goals) * (len(limits) + 1))
    turns = kept.answer(key, _voyages, stakes, goals, crossings, limits)
    return turns, [bisect_left(limits, state.strength(unit)) for unit in units]


def _crossings(stakes: Stakes, move: SpecialMove, goals: list[int]) -> list[_Crossing]:
    """With no range, every start is taken to lead to every end."""
    state, side, words = stakes.state, stakes.side, stakes.state.profile[stakes.usual].words
    has_range = move.ride and move.ride.range
    if not (may_pass(move.when, state.profile[stakes.usual]) if has_range else move.start):
        return []
    starts, ends = (hexes_where(state, side, tests, words) for tests in (move.start, move.end))
    starts = starts & state.terrain.where(move, words) & (state.controllers() == side if move.start else True)
    waiting = min(stakes.weights.queueing / (share_carried(stakes, move) + 1e-9), _LONGEST_WAIT)
    heaviest = capacity_of(stakes, move) if move.counts == "strength" else np.inf
    turns = 1 + round(waiting * stakes.patience * _PARTS) / _PARTS
    pairs = _hops(stakes, move, goals, starts, ends) if has_range else [(starts, ends)]
    return [_Crossing(heaviest, turns, starts.tobytes(), ends.tobytes()) for starts, ends in pairs]


def _hops(
    stakes: Stakes, move: SpecialMove, goals: list[int], starts: Layer, ends: Layer
) -> Iterator[tuple[Layer, Layer]]:
    """For each goal that most units could not walk to, the nearest end in range, and its starts."""
    state, profile = stakes.state, stakes.state.profile[stakes.usual]
    places, costs = [state.at[unit] for unit in stakes.friends], march_class(state, stakes.usual)
    ticks = goal_fields(state, stakes.side, goals, [costs])[costs]
    overseas = ((ticks[places] >= UNREACHED).mean(axis=0) > 0.5).nonzero()[0] if starts.any() else ()
    if not len(overseas):
        return
    cut_off = [cell for cell in places if (ticks[cell, overseas] >= UNREACHED).all()] or places
    starts = starts & (turns_from(state, cut_off, stakes.usual) < FAR)
    in_range = ends & within_a_ride(state, move, profile, starts)
    for onward in (np.where(in_range, ticks[:, goal], UNREACHED) for goal in overseas):
        if onward.min() < UNREACHED:
            end = np.arange(len(onward)) == onward.argmin()
            yield starts & within_a_ride(state, move, profile, end), end


def _voyages(stakes: Stakes, goals: list[int], crossings: list[_Crossing], limits: list[float]) -> Records:
    state, usual, legs = stakes.state, stakes.usual, []
    costs, pace = march_class(state, usual), pace_of(state, usual)
    for heaviest, ride, *layers in crossings:
        starts, ends = (np.frombuffer(each, bool).nonzero()[0] for each in layers)
        if len(starts) and len(ends):
            legs.append((heaviest, (turns_to_places(state, starts, usual) + ride).astype(np.float32), ends))
    ticks = goal_fields(state, stakes.side, goals, [costs])[costs]
    found = np.full((len(limits) + 1, *ticks.shape), FAR, np.float32)
    for turns, least in zip(found, limits, strict=False):
        usable = [(boarding, ends) for heaviest, boarding, ends in legs if heaviest >= least]
        for boarding, ends in usable * min(len(usable), _CHANGES):
            onward = np.minimum(ticks[ends] / pace, turns[ends]).min(axis=0)
            np.minimum(turns, np.add.outer(boarding, onward), out=turns)
    return found
