"""Distances to goals, shortened by the rides that could carry much of the army."""

from collections import defaultdict

import numpy as np

from sim.agents.planner.distances import barred_by_enemies, commonest, turns_from
from sim.agents.planner.gaits import march_class, march_ticks, pace_of
from sim.agents.planner.kernels.layout import FAR, Records
from sim.agents.planner.rides import share_carried, terrain_ends, usable_rides, within_a_ride
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.supply import minds_control
from sim.board.board import Layer
from sim.core.shelf import Shelf
from sim.engine import TERRAIN, Ints, Position, hexes_where, line_words, of_others
from sim.paths import UNREACHED
from sim.rules.procedures import SpecialMove
from sim.scenario.scenario import NOBODY
from sim.scenario.units import Profile

_MOST_STATIONS = 24
_AMPLE = 0.25  # of the army, carried in a turn
_WAITING = 0.4  # turns lost, on the mean, by having to end a march at the station
_CHANGES = 2
_MOST_KEPT = 256  # maps of ticks
_Line = tuple[list[int], Ints]
"""Some starts, and the ends to which they all lead."""


def with_rides(stakes: Stakes, fields: Records, however_few: bool = False) -> Records:
    """For some `goal_fields`, which are left as they are. The usual unit of each class stands for it."""
    state, found = stakes.state, fields
    moves = [
        move
        for move in usable_rides(state, stakes.side)
        if fields.size and _is_ample(stakes, move, however_few)
    ]
    for costs, unit in _usual_by_class(stakes).items() if moves else ():
        lines = [
            line
            for move in moves
            for line in (
                _from_hubs(stakes, unit, move, fields[costs])
                if move.either
                else _open_lines(stakes, unit, move)
            )
        ]
        if lines:
            found = fields.copy() if found is fields else found
            _shorten(stakes, unit, lines, found[costs])
    return found


def _usual_by_class(stakes: Stakes) -> dict[int, int]:
    state, classes = stakes.state, defaultdict[int, list[int]](list)
    for unit in stakes.friends:
        if march_ticks(state, unit):
            classes[march_class(state, unit)].append(unit)
    usual = {costs: commonest(state, units) for costs, units in classes.items()}
    return usual | {march_class(state, stakes.usual): stakes.usual}


def _shorten(stakes: Stakes, unit: int, lines: list[_Line], field: Records) -> None:
    state, wait = stakes.state, _WAITING * stakes.patience
    kept = state.cached(TERRAIN, "by stations", Shelf, None, _MOST_KEPT)
    kind = state.profile[unit], march_ticks(state, unit), state.neutral, wait
    for starts, ends in lines * min(len(lines), _CHANGES):
        ticks = kept.answer((kind, *starts), _ticks_by, state, starts, unit, wait)
        np.minimum(field, ticks + field.take(ends, axis=0).min(axis=0), out=field)


def _open_lines(stakes: Stakes, unit: int, move: SpecialMove) -> list[_Line]:
    """A station that nobody controls will be ours when we get there.

    A unit would wait for ever by a track that the enemy has cut, or for a beach that it holds.
    """
    state, side, profile, found = stakes.state, stakes.side, stakes.state.profile[unit], []
    if not (lines := state.cached(TERRAIN, ("lines", move.id, profile), _lines, state, move, profile)):
        return []
    is_start, is_end = (hexes_where(state, side, each, profile.words) for each in (move.start, move.end))
    is_held = of_others(state.holding_sides(), side)
    if not move.start or (move.ride and move.ride.steps and "enemy-units" in move.ride.avoid):
        is_cut = _cuts(stakes, move)
        lines = [part for line in lines for part in _parts(state, move, profile, line, is_cut)]
    for starts, ends in lines:
        starts = [cell for cell in starts if is_start[cell] or state.control[cell] == NOBODY]
        if starts and len(ends := ends[is_end[ends] & ~is_held[ends]]):
            found.append((starts, ends))
    return found


def _cuts(stakes: Stakes, move: SpecialMove) -> Layer:
    """The cells through which the enemy lets no ride pass."""
    state, side, avoid = stakes.state, stakes.side, move.ride.avoid if move.ride else []
    minds_zones = "zones" in avoid or "contact" in avoid
    is_cut = barred_by_enemies(state, side) if minds_zones else of_others(state.holding_sides(), side)
    return is_cut | of_others(state.controllers(), side) if minds_control(avoid) else is_cut


def _parts(state: Position, move: SpecialMove, profile: Profile, line: _Line, is_cut: Layer) -> list[_Line]:
    """Each stretch of a line between the cuts."""
    starts, ends = line
    if not (
        move.start or is_cut[starts].any() or is_cut[ends].any()
    ):  # with no stations, those are all of it
        return [line]
    parts, left = list[_Line](), [cell for cell in starts if not is_cut[cell]]
    while left and len(parts) < _MOST_STATIONS:
        is_joined = within_a_ride(state, move, profile, np.arange(len(is_cut)) == left[0], is_cut)
        if (is_end := is_joined[ends]).sum() > 1:
            parts.append(([cell for cell in left if is_joined[cell]], ends[is_end]))
        left = [cell for cell in left if not is_joined[cell]]
    return parts


def _from_hubs(stakes: Stakes, unit: int, move: SpecialMove, field: Records) -> list[_Line]:
    """A ride that needs a hub at one end goes from those that we hold to anywhere in our country."""
    state = stakes.state
    words, is_ours = state.profile[unit].words, state.controllers() == stakes.side
    is_open = is_ours & state.terrain.where(move, words)
    hubs = (is_open & hexes_where(state, stakes.side, move.either, words)).nonzero()[0].tolist()
    is_one_land = hubs and field[hubs].max() < UNREACHED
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
    turns, pace = turns_from(state, stations, unit, reverse=True), pace_of(state, unit)
    ticks = np.where(turns < FAR, (turns + wait * (turns > 0) + 1) * pace, 1e12)
    return ticks.astype(np.float32)[:, None]


def _is_ample(stakes: Stakes, move: SpecialMove, however_few: bool) -> bool:
    """Of rides with no stations or hubs, only one that keeps to a track is judged.

    Landings must have room for the whole army, reinforcements too, or it would be put ashore piecemeal.
    """
    if move.either:
        quota = min([each.limit for each in move.quotas], default=np.inf)
        return bool(min(share_carried(stakes, move), quota / len(stakes.friends)) >= _AMPLE)
    if not (move.start or (move.ride and move.ride.steps)):
        return False
    if however_few:
        return share_carried(stakes, move) > 0
    if move.assault_status:
        return share_carried(stakes, move) >= 1 + stakes.coming / (stakes.might or 1)
    return share_carried(stakes, move) >= _AMPLE
