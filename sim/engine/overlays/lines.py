"""Lines that cost no MP: transports' rides and the legs of supply lines."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sim.engine.overlays.control import hexes_where, neutral_set, of_others, test_aspects
from sim.engine.overlays.flags import Flags, flagged, march_aspects
from sim.engine.overlays.straits import shut_straits
from sim.engine.overlays.zones import movement_zones, zone_set
from sim.engine.state.aspects import CONTROL, TERRAIN
from sim.engine.state.position import Position
from sim.paths import BLOCKED, DEAD_END, StepSet
from sim.paths.cellsets import CellSet, no_cells, owned_by, owned_by_others, pack, unpack
from sim.rules.facts import Words
from sim.rules.matching import Obstacle
from sim.rules.procedures import Line, Ride
from sim.rules.terrain import Terrain
from sim.scenario.units import Profile


def line_words(state: Position, side: int, line: Line, own: Words = frozenset()) -> Words:
    """The words whose bans a line obeys: its carrier's, or else those of the unit that uses it."""
    scenario = state.scenario
    return (scenario.rules.type_words(line.carrier) if line.carrier else own) | scenario.profiles.side_words[
        side
    ]


def line_obstacles(
    state: Position, side: int, avoid: Sequence[Obstacle], zone_flag: int, friends_cancel: bool
) -> tuple[CellSet, CellSet]:
    """The cells that a ride or a supply leg may not enter, and those it may not leave. Do not modify them."""
    grid, blocked = state.terrain.grid, neutral_set(state, side)
    dead_ends = state.cached(TERRAIN, "no cells", no_cells, grid.size)
    if "enemy-units" in avoid or "contact" in avoid:
        blocked = blocked | owned_by_others(state.holder, side)
    if "contact" in avoid:
        enemies = of_others(state.holding_sides(), side)
        for direction in range(grid.directions):
            blocked |= pack(grid.from_neighbour(enemies, direction))
    if "uncontrolled" in avoid:
        blocked = blocked | ~owned_by(state.control, side)
    elif "enemy-control" in avoid:
        blocked = blocked | owned_by_others(state.control, side)
    if "zones" in avoid and zone_flag == BLOCKED:
        blocked = blocked | zone_set(state, side, friends_cancel)
    elif "zones" in avoid and zone_flag == DEAD_END:
        dead_ends = zone_set(state, side, friends_cancel)
    if "straits" in avoid:
        straits = np.zeros(grid.size, bool)
        straits[shut_straits(state, side)] = True
        dead_ends = dead_ends | pack(straits)
    return blocked, dead_ends


def as_flags(size: int, blocked: CellSet, dead_ends: CellSet) -> Flags:
    flags: Flags = flagged(unpack(blocked, size), BLOCKED) | flagged(unpack(dead_ends, size), DEAD_END)
    return flags


def ride_line(state: Position, profile: Profile, ride: Ride) -> tuple[StepSet, Flags]:
    """The steps that a ride may take, and where it may not go, or not go on.

    One that enemy units stop also meets their zones as a march does.
    """
    side, zones, terrain = profile.side, state.scenario.rules.data.zones, state.terrain
    words, cancel = (
        line_words(state, side, ride, profile.words),
        zones is not None and zones.movement.friends_cancel,
    )
    flags = as_flags(
        len(state.control), *line_obstacles(state, side, ride.avoid, BLOCKED * profile.minds_zones, cancel)
    )
    mark_ends(state, side, ride, words, flags)
    if "enemy-units" in ride.avoid and state.scenario.rules.data.holdings:
        flags |= flagged(terrain.holdings & (state.controllers() != side), BLOCKED)
    if "enemy-units" in ride.avoid and state.scenario.rules.data.movement.friends_block:
        flags |= flagged((state.holding_sides() == side) & ~terrain.holdings, DEAD_END)
    steps = terrain.step_set(ride.bans, words, ride.steps)
    if zones and profile.minds_zones and "enemy-units" in ride.avoid and "zones" not in ride.avoid:
        zoned, grid = movement_zones(state, side), terrain.grid
        if zones.movement.stop:
            flags |= flagged(zoned, DEAD_END)
        if not zones.movement.zone_to_zone:
            closed = sum(
                flagged(zoned & grid.from_neighbour(zoned, d), 1 << d) for d in range(grid.directions)
            )
            steps = StepSet(grid, steps.open_steps & ~np.asarray(closed, np.uint8))
    return steps, flags


def ride_aspects(state: Position, profile: Profile, ride: Ride) -> int:
    """What `ride_line` depends on."""
    through = test_aspects(state, ride.through, line_words(state, profile.side, ride, profile.words))
    control = CONTROL if "enemy-control" in ride.avoid or "uncontrolled" in ride.avoid else 0
    return march_aspects(state, profile.side) | through | control


def mark_ends(state: Position, side: int, line: Line, words: Words, flags: Flags) -> None:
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
