"""A movement phase: first the land war for holdings, and then every unit that has no part in it."""

from functools import cached_property, partial

import numpy as np

from sim.agents.planner.duel.building import choose_type
from sim.agents.planner.duel.ferrying import Schedules
from sim.agents.planner.duel.kernels.layout import Mind
from sim.agents.planner.duel.modelling import LandWar, Step, takers_of, ticks_to_spend
from sim.agents.planner.duel.outlook import Outlook, Whims
from sim.agents.planner.duel.patrolling import Watch
from sim.agents.planner.duel.plan import Plan
from sim.agents.planner.duel.roles import Role, role_of
from sim.agents.planner.duel.searching import searched
from sim.agents.planner.duel.steering import best_attack, best_move
from sim.agents.planner.duel.tactics import decide, fitted_weights, mind_of
from sim.agents.planner.kernels.layout import NONE
from sim.engine import (
    OFF_MAP,
    Position,
    Verb,
    buildable,
    holding_cells,
    holdings_of,
    order,
    ticks_left,
    why_not,
)
from sim.game.actions import Action, Attack, Build
from sim.game.spelling import spell_move

_TIE_BREAK = 1e-4
_HEAT = 0.5  # for each unit of noise
_TRIES_A_PLAYOUT = 3  # changes to the ferries' schedules
_AFTERTHOUGHT = 4  # times fewer of them, when news comes later in the turn
_MOST_STEPS = 8  # that a taker is supposed to make in a turn


class Duellist:
    """`noise` blurs its judgement. `playouts` are for each turn; with any, its aircraft also patrol."""

    def __init__(self, seed: int, noise: float, playouts: int = 0) -> None:
        self._whims, self._heat, self._playouts = Whims(seed, noise + _TIE_BREAK), _HEAT * noise, playouts
        self._schedules: Schedules = {}
        self._watch = Watch()
        self._moment: tuple[object, ...] = ()
        self._begin()

    def __getstate__(self) -> dict[str, object]:
        """A plan holds a position, so a copy makes its own."""
        return {name: value for name, value in vars(self).items() if name != "_mind"} | {"_plan": None}

    @cached_property
    def _mind(self) -> Mind:
        return mind_of(fitted_weights())

    def _begin(self) -> None:
        self._steps: list[Step] | None = None  # last first; None if they must be planned
        self._done: set[int] = set()
        self._aims: dict[int, int] = {}
        self._plan: Plan | None = None
        self._last: tuple[int, list[int]] | None = None  # who acted, and what all had spent before

    def build(self, state: Position) -> Action | None:
        for cell in holdings_of(state, state.phasing) if state.builds else ():
            if state.builds[cell] == NONE and buildable(state, cell):
                return Build(state.label(cell), choose_type(state, cell, self._whims))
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
            unit, cell, attacks = self._steps.pop()
            if attacks:
                self._steps = None
                action: Action = Attack((state.units[unit].id,), state.label(cell))
                refusal = why_not(state, order(Verb.ATTACK, cell=cell), (unit,))
            else:
                action = spell_move(state.scenario, state.units, unit, cell, NONE)
                refusal = why_not(state, order(Verb.MOVE, unit, cell))
            if not refusal:
                self._last = unit, state.spent.tolist()
                return action
            self._done.add(unit)
        return None

    def _plan_steps(self, state: Position) -> list[Step]:
        units = takers_of(state) if state.scenario.rules.data.holdings else []
        if not any(map(partial(ticks_to_spend, state), units)):
            return []
        if {*map(state.control.__getitem__, holding_cells(state))} <= {state.phasing}:
            self._aims = {}
            return []
        war, seed = LandWar(state, units), self._whims.seed()
        model, self._aims = war.model, war.aims()
        if self._done:
            model.takers["left"][[at for at, unit in enumerate(units, 1) if unit in self._done]] = 0
        model.war["heat"] = self._heat
        if self._playouts and self._aims and not _sails_in_fog(state):
            return war.steps(searched(model, self._playouts // len(self._aims), seed))
        return war.steps(decide(model, self._mind, _MOST_STEPS * len(units), seed))

    def _other_move(self, state: Position) -> Action | None:
        if all(unit in self._aims or not ticks_left(state, unit) for unit in state.forces[state.phasing]):
            return None
        if self._plan is None or _has_news(self._plan.outlook.state, state):
            tries = _TRIES_A_PLAYOUT * self._playouts // (1 if self._plan is None else _AFTERTHOUGHT)
            watch = self._watch if self._playouts and state.knowledge else None
            self._plan = Plan(Outlook(state.frozen(), self._whims), self._aims, self._schedules, tries, watch)
        plan = self._plan
        while plan.queue:
            unit = plan.queue[-1]
            if action := _action(plan, state, unit):
                self._last = unit, state.spent.tolist()
                return action
            plan.queue.pop()
        return None


def _sails_in_fog(state: Position) -> bool:
    """In such a war playouts were found to gain nothing. The model has no ships, and no hidden enemy."""
    types = [state.units[unit].type for unit in state.forces[state.phasing]]
    return bool(state.knowledge) and any(role_of(state, type) is Role.FERRY for type in types)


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
