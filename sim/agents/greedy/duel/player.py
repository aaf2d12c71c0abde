"""The player itself: it keeps a turn's plan for as long as the positions that it is shown follow from it."""

import random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.agents.greedy.duel.building import choose_type
from sim.agents.greedy.duel.outlook import Outlook
from sim.agents.greedy.duel.plan import Plan
from sim.agents.greedy.duel.steering import best_attack, best_move
from sim.engine import OFF_MAP, Position, buildable, holdings_of, ticks_left, work_in_hand
from sim.game.actions import END_PHASE, Action, Build
from sim.game.game import View
from sim.game.questions import position_of

_TIE_BREAK = 1e-4


class _Last(NamedTuple):
    """The unit that acted last, and what all units had spent before it did."""

    unit: int
    spent: list[int]


class DuelPlayer:
    """Explores, takes holdings, builds and invades. `noise` blurs its judgement by up to that many turns."""

    def __init__(self, seed: int = 0, noise: float = 0.0) -> None:
        self._chance = random.Random(seed)
        self._noise = noise + _TIE_BREAK
        self._plan: Plan | None = None
        self._last: _Last | None = None

    def act(self, view: View) -> Action:
        state = position_of(view)
        if state.task or state.phase.name == "reinforcement":
            return view.legal_actions()[0]
        if state.phase.name == "production":
            return self._build(state)
        return self._move(state) if state.phase.name == "movement" else END_PHASE

    def _jitter(self, count: int) -> NDArray[np.float64]:
        return np.array([self._chance.random() * self._noise for _ in range(count)])

    def _build(self, state: Position) -> Action:
        for cell in holdings_of(state, state.phasing):
            if cell not in work_in_hand(state) and buildable(state, cell):
                return Build(state.label(cell), choose_type(Outlook(state, self._jitter), cell))
        return END_PHASE

    def _move(self, state: Position) -> Action:
        if self._plan is None or not self._follows(state, self._plan.outlook):
            self._plan = Plan(Outlook(state, self._jitter))
        plan = self._plan
        while plan.queue:
            unit = plan.queue[-1]
            if action := _action(plan, state, unit):
                self._last = _Last(unit, state.spent.tolist())
                return action
            plan.queue.pop()
        self._plan = None
        return END_PHASE

    def _follows(self, state: Position, outlook: Outlook) -> bool:
        """Whether the last action alone led here, and found no holding and took none."""
        before = outlook.state
        if self._last is None or state.scenario is not before.scenario or len(state.at) != len(before.at):
            return False
        unit, expected = self._last.unit, self._last.spent[:]
        acted = state.spent[unit] != expected[unit] or state.at[unit] == OFF_MAP
        expected[unit] = state.spent[unit]
        return (
            acted
            and (state.turn, state.phasing, state.spent.tolist()) == (before.turn, before.phasing, expected)
            and state.control == before.control
            and set(state.forces[state.phasing]) <= set(before.forces[state.phasing])
            and np.array_equal(state.terrain.holdings, before.terrain.holdings)
        )


def _action(plan: Plan, state: Position, unit: int) -> Action | None:
    if state.at[unit] == OFF_MAP or state.has_moved[unit] or not ticks_left(state, unit):
        return None
    if attack := best_attack(plan.outlook, state, unit):
        return attack
    order = plan.order(state, unit)
    return best_move(plan.outlook, state, unit, order) if order else None
