"""A movement phase: first the land war for holdings, and then every unit that has no part in it."""

import random

import numpy as np
from numpy.typing import NDArray

from sim.agents.planner.duel.building import choose_type
from sim.agents.planner.duel.kernels.layout import FREE
from sim.agents.planner.duel.modelling import LandWar, Step, takers_of
from sim.agents.planner.duel.outlook import Outlook
from sim.agents.planner.duel.plan import Plan
from sim.agents.planner.duel.searching import search_orders
from sim.agents.planner.duel.steering import best_attack, best_move
from sim.agents.planner.duel.tactics import Tactics
from sim.engine import (
    OFF_MAP,
    Position,
    Verb,
    buildable,
    holdings_of,
    order,
    ticks_left,
    why_not,
    work_in_hand,
)
from sim.game.actions import Action, Attack, Build, Move

_TIE_BREAK = 1e-4
_USUAL_SIZE = 300  # takers times holdings; a larger war gets fewer playouts


class Duellist:
    """`noise` blurs its judgement by up to that many turns. `playouts` are for each turn."""

    def __init__(self, seed: int, noise: float, playouts: int = 0) -> None:
        self._random = random.Random(seed)
        self._noise, self._playouts, self.tactics = noise + _TIE_BREAK, playouts, Tactics()
        if noise:
            self.tactics = Tactics(*(each + noise * (self._random.random() - 0.5) for each in self.tactics))
        self._moment: tuple[object, ...] = ()
        self._begin()

    def __getstate__(self) -> dict[str, object]:
        """A plan holds a position, so a copy makes its own."""
        return self.__dict__ | {"_plan": None}

    def _begin(self) -> None:
        self._steps: list[Step] | None = None  # last first; None if they must be planned
        self._done: set[int] = set()
        self._aims: dict[int, int] = {}
        self._orders: dict[int, int] | None = None
        self._plan: Plan | None = None
        self._last: tuple[int, list[int]] | None = None  # who acted, and what all had spent before

    def _jitter(self, count: int) -> NDArray[np.float64]:
        return np.array([self._random.random() * self._noise for _ in range(count)])

    def build(self, state: Position) -> Action | None:
        works = work_in_hand(state)
        for cell in holdings_of(state, state.phasing):
            if cell not in works and buildable(state, cell):
                return Build(state.label(cell), choose_type(Outlook(state, self._jitter), cell))
        return None

    def move(self, state: Position) -> Action | None:
        moment = (state.scenario, state.turn, state.phasing, state.phase_number, len(state.at))
        if moment != self._moment or not self._follows(state):
            self._moment = moment
            self._begin()
        action = self._land_war(state) or self._other_move(state)
        if action is None:
            self._moment = ()
        return action

    def _follows(self, state: Position) -> bool:
        """Whether the last action alone led here."""
        if self._last is None:
            return False
        unit, expected = self._last
        has_acted = state.spent[unit] != expected[unit] or state.at[unit] == OFF_MAP
        expected[unit] = state.spent[unit]
        return has_acted and state.spent.tolist() == expected

    def _land_war(self, state: Position) -> Action | None:
        while self._steps is None or self._steps:
            if self._steps is None:
                self._steps = self._plan_steps(state)[::-1]
                continue
            unit, cells, attacks = self._steps.pop()
            id, labels = state.units[unit].id, tuple(map(state.label, cells))
            if attacks:
                self._steps = None
                action: Action = Attack((id,), labels[0])
                refusal = why_not(state, order(Verb.ATTACK, cell=cells[0]), (unit,))
            else:
                action = Move(id, labels[-1], labels[:-1])
                refusal = why_not(state, order(Verb.MOVE, unit, cells[-1]), (), cells[:-1])
            if not refusal:
                self._last = unit, state.spent.tolist()
                return action
            self._done.add(unit)
        return None

    def _plan_steps(self, state: Position) -> list[Step]:
        units = takers_of(state) if state.scenario.rules.data.holdings else []
        if not (
            any(state.units[unit].side == state.phasing for unit in units) and state.terrain.holdings.any()
        ):
            return []
        seed = int(self._random.random() * 2**48)
        war = LandWar(state, units, self._done, seed)
        if self._playouts:
            self._give_orders(war, seed)
        steps = war.steps(self.tactics)
        self._aims = war.aims() | dict.fromkeys(
            [u for u, given in (self._orders or {}).items() if given != FREE], OFF_MAP
        )
        return steps

    def _give_orders(self, war: LandWar, seed: int) -> None:
        """Search as the turn begins, and keep to what was found."""
        takers, grid = war.model.takers, war.state.terrain.grid
        enemies = takers["cell"][1:][takers["side"][1:] == 1]
        distances = [
            grid.distances(cell, enemies).min() if len(enemies) else 99
            for cell in takers["cell"][1:].tolist()
        ]
        playouts = self._playouts // max(len(takers) * len(war.cells) // _USUAL_SIZE, 1)
        if self._orders is not None:
            takers["order"][1:] = [self._orders.get(unit, FREE) for unit in war.units]
        else:
            search_orders(war.model, self.tactics, np.array([99, *distances]), playouts, seed)
            self._orders = dict(zip(war.units, takers["order"][1:].tolist(), strict=True))

    def _other_move(self, state: Position) -> Action | None:
        if all(unit in self._aims for unit in state.forces[state.phasing]):
            return None
        if self._plan is None or _has_news(self._plan.outlook.state, state):
            self._plan = Plan(Outlook(state, self._jitter), self._aims)
        plan = self._plan
        while plan.queue:
            unit = plan.queue[-1]
            if action := _action(plan, state, unit):
                self._last = unit, state.spent.tolist()
                return action
            plan.queue.pop()
        return None


def _has_news(before: Position, state: Position) -> bool:
    """Whether a holding has been found or taken."""
    return state.control != before.control or not np.array_equal(
        state.terrain.holdings, before.terrain.holdings
    )


def _action(plan: Plan, state: Position, unit: int) -> Action | None:
    if state.at[unit] == OFF_MAP or state.has_moved[unit] or not ticks_left(state, unit):
        return None
    if attack := best_attack(plan.outlook, state, unit):
        return attack
    order = plan.order(state, unit)
    return best_move(plan.outlook, state, unit, order) if order else None
