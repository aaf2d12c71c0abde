"""The special moves open to some units, found without a search for those that plainly have none."""

from collections.abc import Iterator, Sequence

from sim.movement.reach import Ints, Search
from sim.movement.special import Trip
from sim.position.state import State
from sim.rules.procedures import SpecialMove


def special_offers(
    state: State, units: Sequence[int], marches: Search | None
) -> Iterator[tuple[int, str, Ints, int]]:
    """A unit, a special move, where it leads, and the stacking points for which those hexes need room."""
    key = ("special moves", state.phase, state.phasing)
    for move in state.scenario.remembered(key, _possible, state):
        for slot, unit in enumerate(units):
            own = _slice(marches, slot) if marches and move.march else None
            free, assaults = Trip(state, unit, move, own).destinations()
            here = state.at[unit]
            if not move.ride and here in free:  # staying needs no room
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


def _slice(marches: Search, slot: int) -> Search:
    starts, cells, ticks, onward = marches
    span = slice(starts.item(slot), starts.item(slot + 1))
    return Search(starts, cells[span], ticks[span], onward[span])
