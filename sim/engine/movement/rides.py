"""Where a transport's line leads, past what now stands in its way."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from sim.core.shelf import Shelf
from sim.engine.overlays.bits import EVERYWHERE, Bits, bits_of, bits_of_set, bits_where, set_of
from sim.engine.overlays.control import foreign_holdings, test_aspects
from sim.engine.overlays.flags import Flags, flagged
from sim.engine.overlays.lines import as_flags, line_obstacles, line_words
from sim.engine.overlays.zones import movement_zones
from sim.engine.state.aspects import CONTROL, TERRAIN
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.paths import BLOCKED, StepSet
from sim.rules.procedures import Ride
from sim.rules.rules import words_tested
from sim.scenario.units import Profile

_MOST_LINES = 32
_MOST_BITS_A_LINE = 2**22


class RideLine:
    """The steps that a ride may take, the cells that it may not enter or may not leave, and its length."""

    def __init__(self, steps: StepSet, blocked: Bits, dead_ends: Bits, hexes: int | None) -> None:
        self.steps, self.blocked, self.dead_ends, self.hexes = steps, blocked, dead_ends, hexes
        self.boarding = bits_of(steps.open_steps != 0) & ~blocked
        self._size = size = steps.grid.size
        self._cells = (1 << size) - 1
        self._obstacles = set_of(blocked, size), set_of(dead_ends, size)
        self._floods = Shelf(most=max(_MOST_BITS_A_LINE // size, 16))
        self._networks: list[Bits] = []

    def spread(self, starts: Iterable[int], among: Bits = EVERYWHERE) -> Bits:
        """Where a ride of at least one step leads, from those of `starts` that are `among` some cells."""
        reached, floods = 0, self._floods
        for start in starts:
            if among >> start & 1:
                reached |= floods.get(start) or floods.answer(start, self._flood, start)
                if self.hexes is None:  # a start that the ride has passed through leads nowhere new
                    among &= self.dead_ends | ~reached
        return reached

    def _flood(self, start: int) -> Bits:
        """On a line of any length that runs both ways, all the cells of a network lead to one another."""
        bit = 1 << start
        is_shared = self.hexes is None and self.steps.is_two_way and not (self.blocked | self.dead_ends) & bit
        for network in self._networks if is_shared else ():
            if network & bit:
                return network ^ bit
        found = self.steps.spread_set(set_of(bit, self._size), *self._obstacles, self.hexes)
        reached = bits_of_set(found) & self._cells
        self._networks += [reached] * is_shared
        return reached ^ bit

    def path(self, start: int, end: int) -> list[int]:
        seeds = np.zeros(self._size, bool)
        seeds[start] = True
        return self.steps.trail(seeds, self._flags, self.hexes, end)

    @cached_property
    def _flags(self) -> Flags:
        return as_flags(self._size, *self._obstacles)

    def without_exits(self, cell: int, directions: int) -> "RideLine":
        open_steps = self.steps.open_steps.copy()
        open_steps[cell] &= 0xFF ^ directions
        return RideLine(StepSet(self.steps.grid, open_steps), self.blocked, self.dead_ends, self.hexes)


def ride_steps(state: Position, profile: Profile, ride: Ride) -> StepSet:
    """Units aside."""
    return state.terrain.step_set(ride.bans, line_words(state, profile.side, ride, profile.words), ride.steps)


def ride_aspects(state: Position, profile: Profile, ride: Ride) -> int:
    """What `ride_line` depends on, besides what a march does."""
    through = test_aspects(state, ride.through, line_words(state, profile.side, ride, profile.words))
    return through | (CONTROL if "enemy-control" in ride.avoid or "uncontrolled" in ride.avoid else 0)


def ride_line(state: Position, profile: Profile, ride: Ride, marching: int) -> RideLine:
    """`marching` is what a march depends on."""
    on, first = state.cached(TERRAIN, ("line's terms", id(ride), profile), _line_terms, state, profile, ride)
    return state.cached(on | marching, ("line", id(ride), first), _ride_line, state, first, ride)


def _line_terms(state: Position, profile: Profile, ride: Ride) -> tuple[int, Profile]:
    """The line's aspects, and the first profile that was found to have the same line."""
    words = line_words(state, profile.side, ride, profile.words) & words_tested((), ride.through)
    alike = (
        "same line",
        id(ride),
        profile.side,
        profile.minds_zones,
        ride_steps(state, profile, ride),
        words,
    )
    return ride_aspects(state, profile, ride), state.cached(TERRAIN, alike, lambda: profile)


def _ride_line(state: Position, profile: Profile, ride: Ride) -> RideLine:
    """A ride that enemy units stop also meets holdings, friends and zones as a march does."""
    side, data, terrain = profile.side, state.scenario.rules.data, state.terrain
    zones, steps = data.zones if profile.minds_zones else None, ride_steps(state, profile, ride)
    cancel = zones is not None and zones.movement.friends_cancel
    blocked, dead_ends = map(
        bits_of_set, line_obstacles(state, side, ride.avoid, BLOCKED * profile.minds_zones, cancel)
    )
    dead_ends |= ~bits_where(state, side, ride.through, line_words(state, side, ride, profile.words), NONE)
    if "enemy-units" in ride.avoid:
        if data.holdings:
            blocked |= bits_of(foreign_holdings(state, side))
        if data.movement.friends_block:
            dead_ends |= bits_of((state.holding_sides() == side) & ~terrain.holdings)
        if zones and "zones" not in ride.avoid:
            zoned, grid = movement_zones(state, side), terrain.grid
            dead_ends |= bits_of(zoned) * zones.movement.stop
            if not zones.movement.zone_to_zone:
                closed = sum(
                    flagged(zoned & grid.from_neighbour(zoned, d), 1 << d) for d in range(grid.directions)
                )
                steps = StepSet(grid, steps.open_steps & ~np.asarray(closed, np.uint8))
    cells = state.cached(TERRAIN, ("on the line", id(ride), profile), _cells_on, state, profile, ride)
    parts = steps, blocked & cells, dead_ends & cells, int(profile.values[ride.range]) if ride.range else None
    # Equal lines are one, so that what has been worked out about one serves later turns and other games.
    return state.cached(TERRAIN, "ride lines", Shelf, None, _MOST_LINES).answer(parts, RideLine, *parts)


def _cells_on(state: Position, profile: Profile, ride: Ride) -> Bits:
    """Those that some step of the line leaves or enters. What stands in any other makes no difference."""
    grid, steps = state.terrain.grid, ride_steps(state, profile, ride).open_steps
    entered = [grid.from_neighbour(steps, d) & 1 << grid.opposite(d) for d in range(grid.directions)]
    return bits_of(np.any([steps, *entered], axis=0))
