"""Distances to goals, shortened by the rides that could carry much of the army."""

import numpy as np

from sim.agents.planner.distances import turns_from
from sim.agents.planner.gaits import march_class
from sim.agents.planner.kernels.layout import FAR, Records
from sim.agents.planner.rides import share_carried, terrain_ends, usable_rides
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.supply import minds_control
from sim.engine import TERRAIN, Ints, Position, hexes_where, line_words, of_others
from sim.paths import UNREACHED
from sim.rules.procedures import SpecialMove
from sim.scenario.scenario import NOBODY
from sim.scenario.units import Profile

_MOST_STATIONS = 24
_AMPLE = 0.25  # of the army, carried in a turn
_WAITING = 0.4  # turns lost, on the mean, by having to end a march at the station
_CHANGES = 2
_Line = tuple[list[int], Ints]
"""Some starts, and the ends to which they all lead."""


def with_rides(stakes: Stakes, fields: Records) -> Records:
    """For some `goal_fields`, which are left as they are."""
    state = stakes.state
    moves = [move for move in usable_rides(state, stakes.side) if fields.size and _is_ample(stakes, move)]
    lines = [
        line
        for move in moves
        for line in (_from_hubs(stakes, move, fields) if move.either else _open_lines(stakes, move))
    ]
    if not lines:
        return fields
    unit, fields = stakes.usual, fields.copy()
    profile, pace = state.profile[unit], max(state.units[unit].move_ticks, 1)
    field, wait = fields[march_class(state, unit)], _WAITING * stakes.patience
    for starts, ends in lines * min(len(lines), _CHANGES):
        ticks = state.cached(
            TERRAIN, ("by stations", profile, pace, wait, *starts), _ticks_by, state, starts, unit, wait
        )
        np.minimum(field, ticks + field.take(ends, axis=0).min(axis=0), out=field)
    return fields


def _open_lines(stakes: Stakes, move: SpecialMove) -> list[_Line]:
    """A station that nobody controls will be ours when we get there.

    A unit would wait for ever by a track that the enemy has cut, or for a beach that it holds.
    """
    state, side, profile, found = stakes.state, stakes.side, stakes.state.profile[stakes.usual], []
    if not (lines := state.cached(TERRAIN, ("lines", move.id, profile), _lines, state, move, profile)):
        return []
    is_start, is_end = (hexes_where(state, side, each, profile.words) for each in (move.start, move.end))
    is_held = is_cut = of_others(state.holding_sides(), side)
    if move.ride and minds_control(move.ride.avoid):
        is_cut = is_held | of_others(state.controllers(), side)
    for starts, ends in lines:
        if not move.start and is_cut[starts].any():
            continue
        starts = [cell for cell in starts if is_start[cell] or state.control[cell] == NOBODY]
        if starts and len(ends := ends[is_end[ends] & ~is_held[ends]]):
            found.append((starts, ends))
    return found


def _from_hubs(stakes: Stakes, move: SpecialMove, fields: Records) -> list[_Line]:
    """A ride that needs a hub at one end goes from those that we hold to anywhere in our country."""
    state, unit = stakes.state, stakes.usual
    words, is_ours = state.profile[unit].words, state.controllers() == stakes.side
    is_open = is_ours & state.terrain.where(move, words)
    hubs = (is_open & hexes_where(state, stakes.side, move.either, words)).nonzero()[0].tolist()
    is_one_land = hubs and fields[march_class(state, unit), hubs].max() < UNREACHED
    return [(hubs, is_open.nonzero()[0].astype(np.int32))] if is_one_land else []


def _lines(state: Position, move: SpecialMove, profile: Profile) -> list[_Line]:
    """None, if there are too many. A ride with no stations is boarded anywhere along its line."""
    terrain, ride = state.terrain, move.ride
    assert ride
    steps = terrain.open_steps(ride.bans, line_words(state, profile.side, ride, profile.words), ride.steps)
    is_start = (
        terrain.where(move.start, profile.words, True) & terrain.where(move, profile.words) & (steps > 0)
    )
    lines: dict[bytes, _Line] = {}
    for _ in range(_MOST_STATIONS + 1):
        if not is_start.any():
            return list(lines.values())
        ends = terrain_ends(state, move, profile, start := int(is_start.argmax()))
        starts = [start] if move.start or ride.range else sorted({start, *ends[is_start[ends]].tolist()})
        lines.setdefault(ends.tobytes(), ([], ends))[0].extend(starts)
        is_start[starts] = False
    return []


def _ticks_by(state: Position, stations: list[int], unit: int, wait: float) -> Records:
    """`[cell, 1]`: to the nearest of them, and a turn's ride on."""
    turns, pace = turns_from(state, stations, unit, reverse=True), max(state.units[unit].move_ticks, 1)
    ticks = np.where(turns < FAR, (turns + wait * (turns > 0) + 1) * pace, 1e12)
    return ticks.astype(np.float32)[:, None]


def _is_ample(stakes: Stakes, move: SpecialMove) -> bool:
    """Of rides with no stations or hubs, only one that keeps to a track is judged.

    Landings must have room for the whole army, reinforcements too, or it would be put ashore piecemeal.
    """
    if move.either:
        quota = min([each.limit for each in move.quotas], default=np.inf)
        return bool(min(share_carried(stakes, move), quota / len(stakes.friends)) >= _AMPLE)
    if not (move.start or (move.ride and move.ride.steps)):
        return False
    if move.assault_status:
        return share_carried(stakes, move) >= 1 + stakes.coming / (stakes.might or 1)
    return share_carried(stakes, move) >= _AMPLE
