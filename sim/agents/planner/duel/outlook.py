"""The position as the phasing side knows it, with the journey times that plans are made from."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim.agents.planner.duel.roles import Role, price, role_of
from sim.agents.planner.gaits import pace_of
from sim.board.board import Layer
from sim.engine import RULES, Position, cost_class, flagged, holding_cells, objectives, work_in_hand
from sim.paths import BLOCKED, UNREACHED
from sim.scenario.scenario import NOBODY

Turns = NDArray[np.float64]
"""`[cell]`: turns of travel; inf where there is no way."""
Gait = tuple[int, bool, int]
"""Units with the same gait take the same time over any journey."""
_TURNS_TO_REPAY = 20
_TRIFLING = 0.3


class Whims:
    """A player's own chance."""

    def __init__(self, seed: int, noise: float) -> None:
        self._random, self._noise = random.Random(seed), noise

    def seed(self) -> int:
        return int(self._random.random() * 2**48)

    def draws(self, count: int) -> NDArray[np.float64]:
        """So many numbers from 0 to 1."""
        return np.array([self._random.random() for _ in range(count)])

    def jitter(self, count: int) -> NDArray[np.float64]:
        """So many small numbers, which break ties and give variety."""
        return self.draws(count) * self._noise


@dataclass(frozen=True)
class Order:
    """Go down the slope of `turns`. `ferry` is the unit to board on the way."""

    turns: Turns
    scouting: bool = False
    ferry: int | None = None


def unexplored(state: Position) -> Layer:
    if not state.knowledge:
        return state.cached(RULES, "all explored", np.zeros, len(state.control), bool)
    unknown: Layer = state.terrain.present & ~state.knowledge[state.phasing].explored
    return unknown


def trifles(state: Position) -> list[int]:
    """Others' holdings that score far less than the best of them, once it is too late for what they build."""
    points = objectives(state)
    if state.scenario.turns - state.turn > _TURNS_TO_REPAY or not state.scenario.victory.objectives:
        return []
    foreign = {
        cell: points.get(cell, 0) for cell in holding_cells(state) if state.control[cell] != state.phasing
    }
    return [cell for cell, worth in foreign.items() if worth < _TRIFLING * max(foreign.values())]


def sights(state: Position, unit: int, cells: NDArray[np.int32]) -> NDArray[np.int64]:
    """How many unexplored hexes a unit would see from each cell."""
    grid, sight = state.terrain.grid, state.units[unit].kind.sight
    offsets = state.cached(RULES, ("duel sight", sight), _offsets_within, grid.offsets, sight)
    counts: NDArray[np.int64] = unexplored(state).take(cells[:, None] + offsets, mode="wrap").sum(axis=1)
    return counts


def _offsets_within(offsets: Sequence[int], steps: int) -> NDArray[np.int64]:
    found = {0}
    for _ in range(steps):
        found |= {here + offset for here in found for offset in offsets}
    return np.array(sorted(found))


class Outlook:
    def __init__(self, state: Position, whims: Whims) -> None:
        self.state = state
        self.whims = whims
        self.grid = state.terrain.grid
        self.side = side = state.phasing
        self.turns_left = state.scenario.turns - state.turn + 1
        self.unexplored = unexplored(state)
        holdings, own = state.terrain.holdings, state.controllers() == side
        self.holdings: list[int] = np.flatnonzero(holdings & own).tolist()
        self.prizes: list[int] = sorted({*np.flatnonzero(holdings & ~own).tolist()} - {*trifles(state)})
        self.plain_prizes = [cell for cell in objectives(state) if not (own[cell] or holdings[cell])]
        if any(state.profile[unit].takes_control for unit in state.forces[side]):
            self.prizes += self.plain_prizes
        self.enemies = [
            unit
            for other, force in enumerate(state.forces)
            for unit in force
            if other != side and unit in state.holders(state.at[unit]) and not holdings[state.at[unit]]
        ]
        self._foreign = holdings & ~own
        self._to: dict[tuple[Gait, tuple[int, ...]], Turns] = {}

    def role(self, unit: int) -> Role:
        return role_of(self.state, self.state.units[unit].type)

    def own(self, role: Role) -> list[int]:
        return [unit for unit in self.state.forces[self.side] if self.role(unit) is role]

    @cached_property
    def walker(self) -> int | None:
        """The side's cheapest taker, by whose pace walks are reckoned."""
        state = self.state
        return min(self.own(Role.TAKER), key=lambda unit: price(state, state.units[unit].type), default=None)

    @cached_property
    def in_hand(self) -> dict[int, str]:
        """The type that each of the side's busy holdings is building."""
        works = work_in_hand(self.state)
        return {cell: works[cell][0] for cell in self.holdings if cell in works}

    @cached_property
    def has_met(self) -> bool:
        return bool(self.enemies or self.enemy_holdings)

    @cached_property
    def enemy_holdings(self) -> list[int]:
        return [cell for cell in self.prizes if self.state.control[cell] != NOBODY]

    @cached_property
    def unexplored_around(self) -> NDArray[np.uint8]:
        """`[cell]`: how many of an explored hex's neighbours are not."""
        grid, counts = self.grid, np.zeros(self.grid.size, np.uint8)
        for direction in range(grid.directions):
            counts += grid.from_neighbour(self.unexplored, direction)
        counts[self.unexplored] = 0
        return counts

    def beside(self, cells: Iterable[int]) -> list[int]:
        return [near for cell in cells for _, near in self.state.terrain.neighbours(cell)]

    def turns_to(self, unit: int, cells: Iterable[int]) -> Turns:
        """From each hex to the nearest of `cells`; also from those where the unit could only be cargo."""
        key = (self.gait(unit), tuple(cells))
        if key not in self._to:
            self._to[key] = self._flood(unit, key[1], True)
        return self._to[key]

    def turns_from(self, unit: int, cell: int) -> Turns:
        return self._flood(unit, (cell,), False)

    def gait(self, unit: int) -> Gait:
        return cost_class(self.state, unit), self.role(unit) is Role.TAKER, self.pace(unit)

    def pace(self, unit: int) -> int:
        """Ticks a turn."""
        return pace_of(self.state, unit)

    def _flood(self, unit: int, cells: Sequence[int], reverse: bool) -> Turns:
        flags = self._for_takers if self.role(unit) is Role.TAKER else self._for_others
        field = self.state.terrain.cost_field(cost_class(self.state, unit))
        ticks = field.ticks_from(np.array(cells, np.int32), flags, reverse)
        return np.where(ticks == UNREACHED, np.inf, ticks / self.pace(unit))

    @cached_property
    def _for_takers(self) -> NDArray[np.uint8]:
        """They trust no unexplored hex, or they would wait on every shore to walk across."""
        return flagged(self._foreign | self.unexplored, BLOCKED)

    @cached_property
    def _for_others(self) -> NDArray[np.uint8]:
        state = self.state
        occupied = (state.holding_sides() != NOBODY) & ~state.terrain.holdings
        return flagged(self._foreign | occupied, BLOCKED)
