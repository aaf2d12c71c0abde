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
    """For some `units` of ours, which are of one class of `costs`, and some `goals`."""

    def __init__(self, stakes: Stakes, fines: Floats, costs: int, units: Records, goals: list[int]) -> None:
        self._stakes, self._fines, self._costs, self._units = stakes, fines, costs, units
        self._field, self._goals, self._gains = cache(self._fined_field), goals, gains_of(stakes)
        for unit in stakes.enemies:
            self._gains[stakes.state.at[unit]] += stakes.aims.losses * stakes.strength(unit)
        ticks = self._ticks(units["cell"], fines > 0, False)
        self._shut = {goal for goal in goals if ticks[goal] == UNREACHED}

    def ways(self) -> list[Way | None]:
        """To each goal; None for one that is not worth its fines."""
        ways, breach = list[Way | None](), set[int]()
        for goal in self._goals:
            is_shut = goal in self._shut
            ways.append(way := self._best(goal, breach if is_shut else set()))
            breach = breach or (way.paid if way and is_shut else breach)
        return ways

    def _best(self, goal: int, breach: set[int]) -> Way | None:
        """The first that is worth it, and that is in time for every unit that the straight way is."""
        straight, places = self._ticks([goal], None), self._units["cell"]
        if straight[places].min() == UNREACHED:
            return Way(set(), straight)
        is_timely, is_any_worth_it = self._is_in_time(straight), False
        for way in self._candidates(goal, places.item(straight[places].argmin()), breach):
            if way.ticks[places].min() < UNREACHED and self._is_worth_it(goal, way.paid):
                if (self._is_in_time(way.ticks) >= is_timely).all():
                    return way
                is_any_worth_it |= bool(way.paid)
        if is_any_worth_it:  # some units are too far from where it crosses
            return Way(set(self._fines.nonzero()[0].tolist()), straight)
        free = self._ticks([goal], self._fines > 0)
        return Way(set(), free) if self._is_in_time(free).any() else None

    def _is_worth_it(self, goal: int, paid: set[int]) -> bool:
        """For the goal, and any others that it opens in time. Each unit gains by only one of our posts."""
        if not paid:
            return True
        units, is_post, barred = self._units, self._stakes.aims.ours, self._fines > 0
        barred[sorted(paid)] = False
        ticks, most = self._ticks(units["cell"], barred, False), (_marches(units) / units["speed"]).max()
        opened = [each for each in self._goals if each == goal or (each in self._shut and ticks[each] < most)]
        posts = sorted([self._gains[each] for each in opened if is_post[each]])[-len(units) :]
        worth = sum(posts) + sum([self._gains[each] for each in opened if not is_post[each]])
        return bool(self._fines[sorted(paid)].sum() < worth)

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
        """`[unit]`"""
        units = self._units
        is_in_time: Layer = ticks[units["cell"]] * units["speed"] < _marches(units)
        return is_in_time


def _marches(units: Records) -> Floats:
    """A little more than each has left, counting this phase's."""
    marches: Floats = units["marches_after"] + 1.001
    return marches
