"""The special moves open to some units, found without a search for those that plainly have none."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

import numpy as np

from sim.movement.reach import Ints, Search
from sim.movement.special import Trip
from sim.position.overlays import hexes_where
from sim.position.state import State
from sim.rules.procedures import SpecialMove


def special_offers(
    state: State, units: Sequence[int], marches: Search | None
) -> Iterator[tuple[int, str, Ints, int]]:
    """A unit, a special move, where it leads, and the stacking points for which those hexes need room."""
    key = ("special moves", state.phase, state.phasing)
    for move in state.scenario.remembered(key, _possible, state):
        for slot in _near_a_start(state, move, units, marches if move.march else None):
            unit = units[slot]
            own = None
            if marches and move.march:
                own = marches.part(slice(marches.starts.item(slot), marches.starts.item(slot + 1)))
            free, assaults = Trip(state, unit, move, own).destinations()
            here = state.at[unit]
            if not move.ride and here in free.tolist():  # staying needs no room
                free, assaults = free[free != here], free[free == here]
            if len(free):
                yield unit, move.id, free, state.profile[unit].size
            if len(assaults):
                yield unit, move.id, assaults, 0


def _possible(state: State) -> list[SpecialMove]:
    """This phase's special moves, less those for which the side has no capacity or range at all."""
    values = state.scenario.profiles.side_values[state.phasing]
    return [
        move
        for move in state.scenario.rules.data.special_move
        if move.phase == state.phase
        and all(
            values[name] for name in (move.capacity, move.ride and move.ride.range) if isinstance(name, str)
        )
    ]


def _near_a_start(
    state: State, move: SpecialMove, units: Sequence[int], marches: Search | None
) -> Iterable[int]:
    """The places in `units` of those that stand on, or can march to, a hex where some of them may start."""
    if not (move.start and units):
        return range(len(units))
    words = {state.profile[unit].words for unit in units}
    layers = {
        id(layer): layer for each in words for layer in [hexes_where(state, state.phasing, move.start, each)]
    }
    starts = reduce(np.logical_or, layers.values())
    if marches is None:
        return [slot for slot, unit in enumerate(units) if starts[state.at[unit]]]
    entries = (starts.take(marches.cells) & (marches.onward >= 0)).nonzero()[0]
    return dict.fromkeys((marches.starts.searchsorted(entries, "right") - 1).tolist())
