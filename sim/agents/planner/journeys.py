"""Distances to goals, shortened by the rides that could carry much of the army."""

import numpy as np

from sim.agents.planner.distances import commonest, goal_fields, turns_from
from sim.agents.planner.kernels.layout import FAR, Records
from sim.agents.planner.rides import share_carried, terrain_ends, usable_rides
from sim.agents.planner.stakes import Stakes
from sim.engine import TERRAIN, Position, cost_class, hexes_where
from sim.rules.procedures import SpecialMove

_MOST_STATIONS = 24
_AMPLE = 0.25  # of the army, carried in a turn
_WAITING = 0.4  # turns lost, on the mean, by having to end a march at the station
_CHANGES = 2


def journey_fields(stakes: Stakes, goals: list[int], classes: list[int]) -> Records:
    """As `goal_fields`."""
    state, fields = stakes.state, goal_fields(stakes.state, stakes.side, goals, classes)
    moves = [move for move in usable_rides(state, stakes.side) if move.start and _is_ample(stakes, move)]
    if not (moves and goals):
        return fields
    unit, fields = commonest(state, stakes.friends), fields.copy()
    profile, pace = state.profile[unit], max(state.units[unit].move_ticks, 1)
    lines: dict[bytes, tuple[Records, list[int]]] = {}
    for move in moves:
        starts = np.flatnonzero(hexes_where(state, stakes.side, move.start, profile.words)).tolist()
        is_end = hexes_where(state, stakes.side, move.end, profile.words)
        for start in starts if len(starts) <= _MOST_STATIONS else ():
            ends = terrain_ends(state, move, profile, start)
            if len(ends := ends[is_end[ends]]):
                lines.setdefault(ends.tobytes(), (ends, []))[1].append(start)
    field = fields[cost_class(state, unit)]
    for ends, starts in [*lines.values()] * _CHANGES:
        turns = state.cached(TERRAIN, ("to stations", profile, pace, *starts), _turns_to, state, starts, unit)
        np.minimum(
            field, ((turns + 1) * pace)[:, None] + field[ends].min(axis=0), out=field, casting="unsafe"
        )
    return fields


def _turns_to(state: Position, cells: list[int], unit: int) -> Records:
    turns = turns_from(state, cells, unit, reverse=True)
    return np.where(turns < FAR, turns + _WAITING * (turns > 0), 1e12)


def _is_ample(stakes: Stakes, move: SpecialMove) -> bool:
    if move.assault_status or not stakes.friends or (move.ride and move.ride.range):
        return False
    return share_carried(stakes, move) >= _AMPLE
