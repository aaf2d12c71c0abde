"""The special moves open to some units, found without a search for those that plainly have none."""

from collections.abc import Iterable, Sequence

import numpy as np

from sim.engine.basing import bases
from sim.engine.movement.reach import Ints, Search
from sim.engine.movement.special import Trip
from sim.engine.overlays.control import hexes_where, probes_of, test_aspects
from sim.engine.overlays.lines import ride_aspects
from sim.engine.stacking import room_needed
from sim.engine.state.aspects import BASES
from sim.engine.state.position import Position
from sim.rules.procedures import SpecialMove

Offer = tuple[int, Ints, int]
"""A unit, where it may go, and the stacking points for which those hexes need room."""


def usable_moves(state: Position, side: int, phase: str) -> list[SpecialMove]:
    """A phase's special moves, less those for which the side has no capacity or range at all."""
    values = state.scenario.profiles.side_values[side]
    return [
        move
        for move in state.scenario.rules.data.special_move
        if move.phase == phase
        and all(values[name] for name in (move.capacity, move.ride and move.ride.range) if name)
    ]


def offer_aspects(state: Position, move: SpecialMove, units: Sequence[int]) -> int:
    """What `special_offers` depends on, besides the units' marches and the bookings."""
    aspects = 0
    for profile in {state.profile[unit] for unit in units}:
        for tests in (move, move.start, move.end, move.either):
            aspects |= test_aspects(state, tests, profile.words)
        aspects |= ride_aspects(state, profile, move.ride) if move.ride else 0
        aspects |= BASES | state.control_of(bases(state, profile.pool)) if profile.pool else 0
    return aspects


def special_offers(
    state: Position, move: SpecialMove, units: Sequence[int], marches: Search | None
) -> list[Offer]:
    offers = []
    for slot in _near_a_start(state, move, units, marches if move.march else None):
        unit = units[slot]
        if state.has_moved[unit]:
            continue
        own = marches.part(slice(*marches.starts[slot : slot + 2])) if marches and move.march else None
        free, assaults = Trip(state, unit, move, own).destinations()
        here = state.at[unit]
        if not move.ride and here in free.tolist():  # staying needs no room
            free, assaults = free[free != here], free[free == here]
        offers += [
            offer for offer in ((unit, free, room_needed(state, unit)), (unit, assaults, 0)) if len(offer[1])
        ]
    return offers


def _near_a_start(
    state: Position, move: SpecialMove, units: Sequence[int], marches: Search | None
) -> Iterable[int]:
    """The places in `units` of those that stand on, or can march to, a hex where some of them may start."""
    if not (move.start and units) or probes_of(state, move.start):
        return range(len(units))
    words = {state.profile[unit].words for unit in units}
    starts = np.any([hexes_where(state, state.phasing, move.start, each) for each in words], axis=0)
    if marches is None:
        return [slot for slot, unit in enumerate(units) if starts[state.at[unit]]]
    entries = (starts.take(marches.cells) & (marches.onward >= 0)).nonzero()[0]
    return dict.fromkeys((marches.starts.searchsorted(entries, "right") - 1).tolist())
