"""Where special moves could carry either side's units."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from sim.agents.planner.counters import usual_profile
from sim.agents.planner.kernels.layout import Floats
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.terms import fighters_of, terms_between
from sim.board.board import Layer
from sim.engine import (
    RULES,
    TERRAIN,
    Ints,
    Position,
    flagged,
    hexes_where,
    line_words,
    may_pass,
    usable_moves,
)
from sim.paths import BLOCKED, DEAD_END
from sim.rules.procedures import SpecialMove
from sim.scenario.units import Profile

WAVE = 2  # units that land on a hex together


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
        if move.ride and not set(move.ride.avoid) - {"straits"} and not ends_at_home(move)
    ]


def ends_at_home(move: SpecialMove) -> bool:
    """Whether it may end only in hexes that its side controls."""
    return bool(move.end) and all(test.controlled for test in move.end)


def lander_for(state: Position, profile: Profile) -> int:
    """The kind of fighter that such a unit is as it lands."""
    statuses = [
        move.assault_status for move in landing_moves(state, profile.side) if may_pass(move.when, profile)
    ]
    return fighter_as(state, profile, next(filter(None, statuses), None))


def landings(stakes: Stakes, others: Floats) -> Floats:
    """`[cell]`: the enemy strength that could come by sea or air, past any front; at least the `others`."""
    state, found = stakes.state, others
    for side in range(len(state.forces)) if stakes.enemy_replies else ():
        for move in landing_moves(state, side) if side != stakes.side else ():
            units = [unit for unit in state.forces[side] if state.profile[unit].holds]
            force = partial(landing_force, stakes, move)
            ready = sorted(_ready_for(state, move, units), key=force, reverse=True)
            starts = {state.at[u]: u for u in reversed(ready) if not move.march or _is_start(state, move, u)}
            if starts:
                strength = sum(map(force, [u for u in ready if state.at[u] in starts][:WAVE])) + 1e-3
                found = found.copy()
                for cell, unit in starts.items():
                    ends = terrain_ends(state, move, state.profile[unit], cell)
                    found[ends] = np.maximum(found[ends], strength)
    return found


def landing_force(stakes: Stakes, move: SpecialMove, unit: int) -> float:
    """Its strength, and more if it meets less defense on a shore than its side's usual unit would."""
    state, profile = stakes.state, stakes.state.profile[unit]
    edge = state.cached(TERRAIN, ("landing edge", move.id, profile), _landing_edge, state, move, unit)
    return stakes.strength(unit) * edge


def _landing_edge(state: Position, move: SpecialMove, unit: int) -> float:
    """The usual unit stands in for the defender too, since only the ratio matters."""
    if not move.assault_status:
        return 1.0
    usual, status = usual_profile(state, unit), frozenset({move.assault_status})
    grounds = np.unique(state.terrain.battlegrounds)
    own, other = (
        terms_between(state, state.scenario.profiles.changed(each, status), usual)[grounds]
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
    reached = within_a_ride(state, move, profile, np.arange(len(state.control)) == start)
    return np.flatnonzero(reached & state.terrain.where(move.end, profile.words)).astype(np.int32)


def within_a_ride(
    state: Position, move: SpecialMove, profile: Profile, seeds: Layer, cuts: Layer | None = None
) -> Layer:
    """Of some cells, over terrain alone but for any `cuts`, whether or not a ride may end there."""
    terrain, ride = state.terrain, move.ride
    assert ride
    words = line_words(state, profile.side, ride, profile.words)
    flags, limit = (
        flagged(~terrain.where(ride.through, words), DEAD_END),
        ride.range and profile.values[ride.range],
    )
    if cuts is not None:
        flags |= flagged(cuts, BLOCKED)
    return terrain.step_set(ride.bans, words, ride.steps).spread(seeds, flags, int(limit) if limit else None)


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


def fighter_as(state: Position, profile: Profile, status: str | None) -> int:
    def find() -> int:
        then = state.scenario.profiles.changed(profile, frozenset({status})) if status else profile
        return fighters_of(state).number(then)

    return state.cached(RULES, ("fighter", profile, status), find)
