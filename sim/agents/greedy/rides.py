"""Where special moves could carry a side's units."""

from collections.abc import Iterator, Sequence

from sim.engine import Ints, Position, Search, Trip, hexes_where, usable_moves
from sim.rules.procedures import SpecialMove

_MOST_TRIED = 3  # starting hexes, for a move that allows no march


def usable_rides(state: Position, side: int, phase: str) -> list[SpecialMove]:
    return [move for move in usable_moves(state, side, phase) if move.ride]


def ready_for(state: Position, move: SpecialMove, units: Sequence[int]) -> list[int]:
    """The units that the move is open to, and that stand where it starts if it allows no march."""
    ready = []
    for unit in units:
        profile, cell = state.profile[unit], state.at[unit]
        if state.terrain.where(move, profile.words)[cell] and (
            move.march or not move.start or hexes_where(state, profile.side, move.start, profile.words)[cell]
        ):
            ready.append(unit)
    return ready


def pooled_ends(state: Position, move: SpecialMove, units: Sequence[int], marches: Search) -> Iterator[Ints]:
    """Roughly where any of the units could go or assault, in a few searches instead of one for each."""
    if move.march:
        riders = [unit for unit in units[: 2 * _MOST_TRIED] if not Trip(state, unit, move).refusal()][:1]
    else:
        riders = list({state.at[unit]: unit for unit in ready_for(state, move, units)}.values())[:_MOST_TRIED]
    for unit in riders:
        yield from Trip(state, unit, move, marches).destinations()


def ride_ends(state: Position, units: Sequence[int], marches: Search) -> Iterator[Ints]:
    """The hexes, other than its own, that a side could reach by riding in its next movement."""
    for move in usable_rides(state, state.profile[units[0]].side, "movement"):
        if not (move.end and all(test.controlled for test in move.end)):
            yield from pooled_ends(state, move, units, marches)
