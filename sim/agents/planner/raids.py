"""The tracks along which the enemy could ride into our country, as by rail or river."""

import numpy as np

from sim.agents.planner.counters import usual_profile
from sim.agents.planner.kernels.layout import Records
from sim.agents.planner.rides import ends_at_home, landing_moves, usable_rides
from sim.agents.planner.supply import minds_control
from sim.engine import TERRAIN, Position, line_words
from sim.scenario.units import Profile, Unit


def mark_tracks(state: Position, raider: int, rules: Records, cells: Records) -> None:
    """All are taken as one network, ridden by the enemy's commonest kind of unit."""
    profile, counter = usual_profile(state, raider), state.units[raider]
    if found := state.cached(TERRAIN, ("tracks", profile, counter.move), _tracks, state, profile, counter):
        cells["tracks"], spare, rules["rides_mind_zones"] = found
        rules["has_tracks"] = True
        cells["boards"] = cells["enemy_turns"] <= spare


def _tracks(state: Position, profile: Profile, counter: Unit) -> tuple[Records, Records, bool] | None:
    """By cell, bits for the ways on, and the most turns from it at which a unit could board there."""
    terrain, landings = state.terrain, landing_moves(state, profile.side)
    tracks, spare, minds_zones = (
        np.zeros(len(state.control), np.uint8),
        np.full(len(state.control), -1.0),
        True,
    )
    for move in usable_rides(state, profile.side) if profile.takes_control else ():
        assert move.ride
        ride = move.ride
        is_homebound = ends_at_home(move) or move.either or minds_control(ride.avoid)
        if ride.steps and not (is_homebound or ride.range or move in landings):
            words = line_words(state, profile.side, ride, profile.words)
            steps = terrain.open_steps(ride.bans, words, ride.steps)
            starts = terrain.where(move.start, profile.words, True) & terrain.where(move, profile.words)
            fee = 1 if move.whole else move.fee / (counter.move or 1) + move.fee_share
            spare[starts & (steps > 0)] = max(float(1 - fee), 0.0) * move.march + 1e-6
            tracks, minds_zones = tracks | steps, minds_zones and "zones" in ride.avoid
    return (tracks, spare, minds_zones) if tracks.any() else None
