"""Distances to goals, shortened by the rides that could carry much of the army."""

import numpy as np

from sim.agents.planner.distances import goal_fields, turns_from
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
    unit, fields = stakes.usual, fields.copy()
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
    for ends, starts in [*lines.values()] * min(len(lines), _CHANGES):
        ticks = state.cached(TERRAIN, ("by stations", profile, pace, *starts), _ticks_by, state, starts, unit)
        np.minimum(field, ticks + field.take(ends, axis=0).min(axis=0), out=field)
    return fields


def _ticks_by(state: Position, stations: list[int], unit: int) -> Records:
    """`[cell, 1]`: to the nearest of them, and a turn's ride on."""
    turns, pace = turns_from(state, stations, unit, reverse=True), max(state.units[unit].move_ticks, 1)
    ticks = np.where(turns < FAR, (turns + _WAITING * (turns > 0) + 1) * pace, 1e12)
    return ticks.astype(np.float32)[:, None]


def _is_ample(stakes: Stakes, move: SpecialMove) -> bool:
    if move.assault_status or not stakes.friends or (move.ride and move.ride.range):
        return False
    return share_carried(stakes, move) >= _AMPLE
