"""The way to each goal where some hexes cost points to take: round them, or through the cheapest."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from sim.agents.planner.distances import barred_by_enemies, ticks_from
from sim.agents.planner.fines import gains_of
from sim.agents.planner.kernels.layout import Floats, Records
from sim.agents.planner.stakes import Stakes
from sim.board.board import Layer
from sim.engine import Ints, flagged
from sim.paths import BLOCKED, CLOSED, UNREACHED
from sim.paths.field import CostField

_DEAREST = 30_000  # ticks, for the greatest fine, so that a way that pays less is nearly always preferred


class Way(NamedTuple):
    """The fined cells that it takes, and the ticks from each cell if it takes no others."""

    paid: set[int]
    ticks: Ints


class Skirting:
    """For some `units` of ours, which are of one class of `costs`."""

    def __init__(self, stakes: Stakes, fines: Floats, costs: int, units: Records) -> None:
        self._stakes, self._fines, self._costs, self._units = stakes, fines, costs, units
        self._field = cache(self._fined_field)

    def ways_to(self, goals: list[int]) -> list[Way | None]:
        """None for a goal that is not worth its fines. Those that cannot be had for nothing share them."""
        stakes, state = self._stakes, self._stakes.state
        gains, ticks = gains_of(stakes), self._ticks(self._units["cell"], self._fines > 0, False)
        for unit in stakes.enemies:
            gains[state.at[unit]] += stakes.aims.losses * stakes.strength(unit)
        shared = float(sum([gains[goal] for goal in goals if ticks[goal] == UNREACHED]))
        ways, breach = list[Way | None](), set[int]()
        for goal in goals:
            if ticks[goal] == UNREACHED:
                ways.append(way := self._best(goal, shared, breach))
                breach = breach or (way.paid if way else breach)
            else:
                ways.append(self._best(goal, gains[goal], set()))
        return ways

    def _best(self, goal: int, worth: float, breach: set[int]) -> Way | None:
        """The first that is worth it, and that is in time for every unit that the straight way is."""
        straight, places = self._ticks([goal], None), self._units["cell"]
        is_timely, is_worth_it = self._is_in_time(straight), False
        if straight[places].min() == UNREACHED:
            return Way(set(), straight)
        for way in self._candidates(goal, places.item(straight[places].argmin()), breach):
            is_worth_it = not way.paid or self._fines[sorted(way.paid)].sum() < worth
            is_open = way.ticks[places].min() < UNREACHED
            if is_worth_it and is_open and (self._is_in_time(way.ticks) >= is_timely).all():
                return way
        if is_worth_it:  # the quickest, but some units are too far from where it crosses
            return Way(set(self._fines.nonzero()[0].tolist()), straight)
        free = self._ticks([goal], self._fines > 0)
        return Way(set(), free) if self._is_in_time(free).any() else None

    def _candidates(self, goal: int, start: int, breach: set[int]) -> Iterator[Way]:
        """Clear of the enemy: the way by a `breach` that is paid for anyway, and the one that pays least.

        Then the one that pays least of all, and the quickest.
        """
        state, side = self._stakes.state, self._stakes.side
        enemies = barred_by_enemies(state, side)
        enemies[[goal, *self._units["cell"], *(cell for _, cell in state.terrain.neighbours(goal))]] = False
        if breach:
            yield self._way(goal, breach, enemies)
        for barred, dearest in ((enemies, _DEAREST), (enemies & False, _DEAREST), (enemies & False, 1)):
            if found := self._field(dearest).route(start, goal, flagged(barred, BLOCKED)):
                yield self._way(goal, {cell for cell in found[0][1:] if self._fines[cell]}, barred)

    def _way(self, goal: int, paid: set[int], barred: Layer) -> Way:
        barred = barred | (self._fines > 0)
        barred[sorted(paid)] = False
        return Way(paid, self._ticks([goal], barred))

    def _fined_field(self, dearest: int) -> CostField:
        terrain = self._stakes.state.terrain
        grid, ticks = terrain.grid, terrain.cost_arrays()[0][self._costs]
        fines = np.ceil(self._fines / self._fines.max() * dearest)
        fined = ticks + np.stack([grid.from_neighbour(fines, way) for way in range(grid.directions)], axis=1)
        return CostField(
            grid, np.where(ticks == CLOSED, CLOSED, np.minimum(fined, CLOSED - 1)).astype(np.uint16)
        )

    def _ticks(self, cells: list[int], barred: Layer | None, reverse: bool = True) -> Ints:
        return ticks_from(self._stakes.state, self._stakes.side, self._costs, cells, reverse, barred)

    def _is_in_time(self, ticks: Ints) -> Layer:
        """`[unit]`, counting this phase's march."""
        units = self._units
        is_in_time: Layer = ticks[units["cell"]] * units["speed"] < units["marches_after"] + 1.001
        return is_in_time
