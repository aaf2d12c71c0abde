"""How long it takes to get to goals by the rides that cross water."""

import numpy as np

from sim.agents.planner.distances import turns_to_places
from sim.agents.planner.kernels.layout import FAR, Floats, Records
from sim.agents.planner.rides import capacity_of, share_carried, usable_rides
from sim.agents.planner.stakes import Stakes
from sim.engine import Ints, cost_class, hexes_where
from sim.rules.procedures import SpecialMove

_LONGEST_WAIT = 1.5  # turns, for a place on a ship
_CHANGES = 2


def voyages(stakes: Stakes, by_land: Records, units: list[int]) -> tuple[Records, Ints]:
    """`[bulk, cell, goal]` turns, for some `goal_fields`; and the bulk of each of some units of the side's.

    A unit of a greater bulk is too strong for more of the rides. All are taken to march as the usual one.
    """
    state, usual = stakes.state, stakes.usual
    crossings = [
        (_heaviest(stakes, move), *way)
        for move in usable_rides(state, stakes.side)
        if move.start and move.ride and not move.ride.range and (way := _crossing(stakes, move))
    ]
    limits = np.array(sorted({limit for limit, _, _ in crossings}))
    bulks = limits.searchsorted(list(map(stakes.strength, units))).astype(np.int32)
    ticks, pace = by_land[cost_class(state, usual)], max(state.units[usual].move_ticks, 1)
    found = np.full((len(limits) + 1, *ticks.shape), FAR, np.float32)
    for turns, least in zip(found, limits, strict=False):
        ways = [(boarding, ends) for limit, boarding, ends in crossings if limit >= least]
        for boarding, ends in ways * min(len(ways), _CHANGES):
            onward = np.minimum(ticks[ends] / pace, turns[ends]).min(axis=0)
            np.minimum(turns, np.add.outer(boarding, onward), out=turns)
    return found, bulks


def _heaviest(stakes: Stakes, move: SpecialMove) -> float:
    return capacity_of(stakes, move) if move.counts == "strength" else np.inf


def _crossing(stakes: Stakes, move: SpecialMove) -> tuple[Floats, Records] | None:
    """The usual unit's turns from each cell to the end of a ride, and the cells where it may end."""
    state, side, words = stakes.state, stakes.side, stakes.state.profile[stakes.usual].words
    starts, ends = (hexes_where(state, side, tests, words) for tests in (move.start, move.end))
    starts = starts & state.terrain.where(move, words) & (state.controllers() == side)
    if not (starts.any() and ends.any()):
        return None
    waiting = min(stakes.weights.queueing / (share_carried(stakes, move) + 1e-9), _LONGEST_WAIT)
    return turns_to_places(state, starts.nonzero()[0], stakes.usual) + (1 + waiting), ends.nonzero()[0]
