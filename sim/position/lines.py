"""Lines that cost no MP: transports' rides and the legs of supply lines."""

import numpy as np
from numpy.typing import NDArray

from sim.paths import BLOCKED, DEAD_END, StepSet
from sim.position.overlays import Flags, as_flags, flagged, hexes_where, line_obstacles
from sim.position.state import State
from sim.rules.facts import Words
from sim.rules.procedures import Line
from sim.rules.terrain import Terrain


def line_words(state: State, side: int, line: Line, own: Words = frozenset()) -> Words:
    """The words whose bans a line obeys: its carrier's, or else those of the unit that uses it."""
    scenario = state.scenario
    return (scenario.rules.type_words(line.carrier) if line.carrier else own) | scenario.profiles.side_words[
        side
    ]


def ride_flags(state: State, side: int, ride: Line, words: Words) -> Flags:
    """Where a ride may not go, or not go on. Fit to keep in the side's memo."""
    if "enemy-control" in ride.avoid or "uncontrolled" in ride.avoid:
        state.watch(side, state.terrain.present)
    obstacles = line_obstacles(state, side, ride.avoid, BLOCKED, friends_cancel=False)
    flags = as_flags(len(state.control), *obstacles)
    mark_ends(state, side, ride, words, flags)
    return flags


def mark_ends(state: State, side: int, line: Line, words: Words, flags: Flags) -> None:
    """Flag the hexes that the line may enter but not go on from."""
    if line.through:
        flags |= flagged(~hexes_where(state, side, line.through, words), DEAD_END)


def trail(terrain: Terrain, steps: StepSet, hops: NDArray[np.int32], flags: Flags, end: int) -> list[int]:
    """The cells from a seed of `steps.hops` to `end`; none if it was not reached."""
    if hops[end] < 0:
        return []
    grid, cells = terrain.grid, [end]
    while hop := hops.item(cells[-1]):
        cells.append(
            next(
                before
                for direction, before in terrain.neighbours(cells[-1])
                if hops.item(before) == hop - 1
                and steps.open_steps.item(before) >> grid.opposite(direction) & 1
                and (hop == 1 or not flags.item(before) & DEAD_END)
            )
        )
    return cells[::-1]
