"""What the enemy could do next turn, hex by hex."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim.agents.greedy.cover import covers
from sim.agents.greedy.forecast import STEPS_PER_RATIO, Floats, defense_curves
from sim.agents.greedy.prizes import Stakes
from sim.agents.greedy.rides import ride_ends
from sim.agents.greedy.weights import Weights
from sim.board.board import Layer
from sim.engine import RULES, Ints, Position, Search, cost_class, flagged, neutral_set, search
from sim.paths import BLOCKED, UNREACHED
from sim.paths.cellsets import unpack
from sim.scenario.units import Profile

FAR = 30.0  # turns: as good as out of reach
_NEAR = 1.5  # turns from the enemy, within which the ground is studied
_RAID_CHANCES = (0.9, 0.35, 0.1)  # with the way open; if our units move off it; a turn later


def turns_from(state: Position, cells: Sequence[int] | Ints, unit: int, reverse: bool = False) -> Floats:
    """Turns of the unit's marching from the nearest of some cells, or to it; other units aside."""
    side = state.profile[unit].side
    flags = flagged(unpack(neutral_set(state, side), len(state.control)), BLOCKED) if state.neutral else None
    field = state.terrain.cost_field(cost_class(state, unit))
    ticks = field.ticks_from(np.asarray(cells, np.int32), flags, reverse)
    speed = max(state.units[unit].move_ticks, 1)
    return np.where(ticks == UNREACHED, FAR, np.minimum(ticks / speed, FAR - 1))


def _usual(state: Position, side: int) -> Profile:
    """The side's commonest kind of unit, as printed."""
    printed = [state.scenario.profiles.of(unit) for unit in state.units if unit.side == side]
    return Counter(profile for profile in printed if not profile.pool).most_common(1)[0][0]


class Outlook(Stakes):
    """Arrays are by cell. `arrivals` is the enemy strength that could march into each."""

    def __init__(self, state: Position, side: int, weights: Weights) -> None:
        super().__init__(state, side, weights)
        self.offsets = np.array(state.terrain.grid.offsets)
        self.arrivals = np.zeros(len(state.control))
        self._marches: list[tuple[list[int], Search]] = []
        for other in range(len(state.forces)) if self.enemy_replies else ():
            if units := [unit for unit in self.enemies if state.profile[unit].side == other]:
                self._marches.append((units, search(state, other, units)))
                self.arrivals += self.massed(*self._marches[-1])
        self._losses, self._evictions = defense_curves(state, max(1, round(self.typical)))

    def massed(self, units: Sequence[int], marches: Search) -> Floats:
        strengths = np.repeat([self.strength[unit] for unit in units], np.diff(marches.starts))
        return np.bincount(marches.cells, strengths + 1e-6, len(self.state.control)).astype(float)

    def commonest(self, units: Sequence[int]) -> int:
        """A unit of the kind that there are most of."""
        kinds = [(self.state.profile[unit], self.state.units[unit].move_ticks) for unit in units]
        return units[kinds.index(Counter(kinds).most_common(1)[0][0])]

    @cached_property
    def enemy_turns(self) -> Floats:
        if not self.enemies:
            return np.full(len(self.state.control), FAR)
        return turns_from(
            self.state, [self.state.at[unit] for unit in self.enemies], self.commonest(self.enemies)
        )

    @cached_property
    def rides(self) -> Floats:
        """The strength that the enemy could carry to each cell."""
        found = np.zeros(len(self.state.control))
        for units, marches in self._marches:
            for cells in ride_ends(self.state, units, marches):
                found[cells] = sum(sorted(self.strength[unit] for unit in units)[-2:]) + 1e-6
        return found

    @cached_property
    def raid(self) -> Floats:
        """The chance that the enemy takes a hex that is left empty."""
        is_open = (self.arrivals > 0) | (self.rides > 0)
        cases = [is_open, self.enemy_turns <= 1.25, self.enemy_turns <= 2.25]
        chances: Floats = np.select(cases, _RAID_CHANCES) * self.enemy_replies
        return chances

    @cached_property
    def near(self) -> Layer:
        near: Layer = (self.enemy_turns <= _NEAR) | (self.arrivals > 0) | (self.prize > 0)
        return near & self.state.terrain.present

    @cached_property
    def threat_and_cover(self) -> tuple[Floats, Floats]:
        """The strength that could attack a hex, and our multiplier against the likely approaches."""
        state, size = self.state, len(self.state.control)
        threat, cover = np.zeros(size), np.ones(size)
        if not (self.friends and self.enemies and self.enemy_replies):
            return threat, cover
        sides = (state.profile[self.enemies[0]].side, self.side)
        attacker, defender = (state.cached(RULES, ("greedy usual", s), _usual, state, s) for s in sides)
        cells, grid = np.flatnonzero(self.near), state.terrain.grid
        origins = cells + self.offsets[:, None]
        inward = np.array([grid.opposite(direction) for direction in range(grid.directions)])[:, None]
        kinds = state.terrain.step_kinds[origins, inward]
        is_open = state.terrain.open_steps("attack", attacker.words)[origins] >> inward & 1
        arriving = self.arrivals[origins] * is_open
        likely = (arriving + 0.01 * (self.enemy_turns[origins] < self.enemy_turns[cells])) * is_open + 1e-6
        multipliers = covers(state, attacker, defender, np.where(likely > 1e-5, kinds, 0))
        threat[cells] = np.maximum(arriving.max(axis=0), self.rides[cells] * 0.8)
        cover[cells] = likely.sum(axis=0) / (likely / multipliers).sum(axis=0)
        return threat, cover

    def perils(self, odds: Floats) -> tuple[Floats, Floats]:
        """The share of a stack that is lost at these odds against it, and its chance of being driven out."""
        steps: NDArray[np.intp] = (odds * STEPS_PER_RATIO).astype(np.intp)
        return self._losses.take(steps, mode="clip"), self._evictions.take(steps, mode="clip")
