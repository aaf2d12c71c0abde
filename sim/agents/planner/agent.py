"""The agent: it keeps a plan for the phase, and drops it when the position is not the one it expects."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from sim.agents.planner import combat, staff
from sim.agents.planner.answers import answer
from sim.agents.planner.cargo.convoys import MOST_ROUNDS, convoy_moves
from sim.agents.planner.drafting import Drafting
from sim.agents.planner.duel.player import Duellist
from sim.agents.planner.duelling import best_duel, is_conquest, onward_move
from sim.agents.planner.ordering import Order, orders_of
from sim.agents.planner.plans import (
    Planned,
    battles_of,
    drafted,
    fighters_now,
    improve_moves,
    movers_of,
)
from sim.agents.planner.riders import Banned
from sim.agents.planner.rides import usable_rides
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.weights import Weights, wobble
from sim.core.errors import IllegalAction
from sim.engine import NONE, TERRAIN, Position, Trip, Verb, breakthroughs, legal, order, why_not
from sim.game.actions import END_PHASE, Action, Move, SpecialMove
from sim.game.game import View
from sim.game.questions import glance_at
from sim.game.spelling import actions_of

_MOST_NOISE = 5
_MOST_REFUSALS = 8  # moves in a phase, after which the plan is not made again


@dataclass
class _Plan:
    """What is left to do in a phase, last first. `places` and `fought` are what should be found next.

    `intended` are the battles that the moves were made for.
    """

    moment: tuple[Any, ...] = ()
    places: Any = None
    orders: list[Order] = field(default_factory=list)
    intended: list[Planned] | None = None
    battles: list[Planned] = field(default_factory=list)
    fought: list[bool] | None = None
    banned: Banned = field(default_factory=set)
    rounds: int = 0  # of the convoys' moves
    is_partial: bool = False  # more must be planned after it, as when a part of it has proved illegal


class GreedyAgent:
    """`noise` varies the weights, goals and battles by up to a factor of `exp(noise)`, as `seed` says."""

    def __init__(self, seed: int = 0, noise: float = 0.0, weights: Weights | None = None) -> None:
        if isinstance(noise, str) or not 0 <= noise <= _MOST_NOISE:
            raise ValueError(f"noise should be a number from 0 to {_MOST_NOISE}, but is {noise!r}")
        if not isinstance(weights, Weights | None):
            raise TypeError("weights can be given only from Python, as a Weights")
        self.seed, self.noise = seed, noise
        self.weights = weights or _FITTED
        if noise:
            self.weights = self.weights.varied(noise, random.Random(f"{seed}"))
        self.playouts = 0  # of the model, for each turn where units duel
        self.is_thorough = False  # it looks for more battles after fighting those that it planned
        self._plan = _Plan()

    def act(self, view: View) -> Action:
        state = glance_at(view)
        if state.verdict:
            raise IllegalAction("the game is over")
        if state.task:
            return answer(Stakes(state, state.deciding, self.weights))
        moment, phase = _moment_of(state), state.phase
        if moment != self._plan.moment:
            follows = moment[:3] == self._plan.moment[:3] and self._plan.places == state.at.tolist()
            self._plan = _Plan(
                moment, intended=self._plan.intended if follows and not phase.marches else None
            )
        if phase.exploits:
            return self._exploit(state) or _last_resort(state)
        moves = phase.marches or (phase.rides and usable_rides(state, state.phasing, phase.name))
        conquers = phase.marches and state.cached(TERRAIN, "is conquest", is_conquest, state)
        return (
            (phase.builds and self._duellist.build(state))
            or (phase.places and staff.placement(self._stakes(state)))
            or (phase.replaces and staff.replacement(self._stakes(state)))
            or (moves and (self._duellist.move(state) if conquers else self._move(state)))
            or (phase.fights and (self._fight(state) or combat.last_throw(self._stakes(state))))
            or _last_resort(state)
        )

    def _stakes(self, state: Position) -> Stakes:
        return Stakes(state, state.phasing, self.weights)

    @cached_property
    def _duellist(self) -> Duellist:
        return Duellist(self.seed, self.noise, self.playouts)

    def _keenness(self, state: Position, goal: int) -> float:
        """Seeded by the turn, so that a plan depends on the position and not on what was played before."""
        return wobble(self.noise, random.Random(f"{self.seed} {state.turn} {goal}")) if self.noise else 1.0

    def draft(
        self, state: Position, units: list[int], improve: Callable[[Drafting], None], banned: Banned
    ) -> Drafting:
        stakes = self._stakes(state)
        return drafted(stakes, units, fighters_now(stakes), improve, partial(self._keenness, state), banned)

    def orders(self, drafting: Drafting) -> list[Order]:
        stakes = drafting.stakes
        return staff.rebase(stakes, drafting.cells) + staff.dig_in(
            stakes, drafting.moving, orders_of(drafting)
        )

    def adopt(self, state: Position, orders: list[Order]) -> None:
        """Make these the moves that are left in this phase."""
        self._plan = _Plan(_moment_of(state), state.at.tolist(), orders[::-1])

    def has_orders(self) -> bool:
        return bool(self._plan.orders or self._plan.is_partial)

    def _plan_moves(self, stakes: Stakes, units: list[int]) -> list[Order]:
        drafting = self.draft(stakes.state, units, improve_moves, self._plan.banned)
        self._plan.intended = battles_of(drafting) if drafting.rules[0]["promise"] == 1 else None
        return self.orders(drafting)

    def _move(self, state: Position) -> Action | None:
        plan, places = self._plan, state.at.tolist()
        if plan.places != places:
            stakes, units = self._stakes(state), movers_of(state)
            plan.places = None
            if (
                action := staff.war(stakes)
                or staff.departure(stakes, units)
                or self._attack_on_the_move(state)
            ):
                return action
            convoy, units = list[Order](), combat.with_no_battle(stakes, units)
            if state.scenario.rules.data.cargo and state.phase.marches:
                convoy, units = convoy_moves(stakes, units, plan.banned)
                convoy, plan.rounds = convoy if plan.rounds < MOST_ROUNDS else [], plan.rounds + 1
            plan.orders = (convoy or (self._plan_moves(stakes, units) if units else []))[::-1]
            plan.is_partial = bool(convoy)
        plan.places = places
        while plan.orders:
            unit, cell, by, via = wanted = plan.orders.pop()
            if (end := _end_of(state, wanted)) is not None:
                places[unit] = end
                id, label = state.units[unit].id, state.label(cell)
                return SpecialMove(id, label, by) if by else Move(id, label, tuple(map(state.label, via)))
            if via or (by and not state.scenario.rules.special_moves[by].ride):
                plan.orders += [Order(unit, cell)] * (cell != state.at[unit])
            elif (unit, by or cell) not in plan.banned and len(plan.banned) < _MOST_REFUSALS:
                plan.banned.add((unit, by or cell))
                plan.is_partial = True
        if plan.is_partial:
            plan.places, plan.is_partial = None, False
            return self._move(state)
        duels = state.scenario.rules.data.duel
        return self._attack_on_the_move(state) or (onward_move(self._stakes(state)) if duels else None)

    def _attack_on_the_move(self, state: Position) -> Action | None:
        data = state.scenario.rules.data
        if not (state.phase.declares and (data.overrun or data.duel)):
            return None
        return (best_duel if data.duel else combat.overrun)(self._stakes(state))

    def _fight(self, state: Position) -> Action | None:
        """Plan again once a battle has had to be dropped, or if the position is not the one expected."""
        plan, stakes = self._plan, self._stakes(state)
        if plan.fought == list(map(bool, state.has_fought)):
            if not (plan.battles or plan.is_partial or self.is_thorough):
                return None
            if action := self._next_battle(stakes):
                return action
        plan.battles, plan.fought, plan.is_partial = (
            combat.plan_battles(stakes, plan.intended)[::-1],
            None,
            False,
        )
        attrition = combat.better_attrition(stakes, plan.battles)
        if throw := combat.first_throw(stakes, plan.battles, attrition):
            return throw
        if attrition:
            plan.intended = [
                battle for battle in plan.battles[::-1] if not combat.is_on(state, battle, attrition.front)
            ]
            return attrition
        plan.intended = None
        return self._next_battle(stakes)

    def _next_battle(self, stakes: Stakes) -> Action | None:
        plan = self._plan
        while plan.battles:
            battle = plan.battles.pop()
            if action := combat.attack(stakes, battle):
                plan.fought = list(map(bool, stakes.state.has_fought))
                for unit in battle.units:
                    plan.fought[unit] = True
                return action
            plan.is_partial = True
        return None

    def _exploit(self, state: Position) -> Action | None:
        """Bring every unit up, then move them all, then attack."""
        if not breakthroughs(state) and not any(
            state.profile[u].exploiting for u in state.forces[state.phasing]
        ):
            return None
        action = combat.next_exploiter(self._stakes(state))
        return action or (None if any(state.has_fought) else self._move(state)) or self._fight(state)


_FITTED = Weights()


def _moment_of(state: Position) -> tuple[Any, ...]:
    return state.scenario, state.turn, state.phasing, state.phase_number


def _last_resort(state: Position) -> Action:
    return actions_of(state, legal(state))[0] if why_not(state, Verb.END_PHASE) else END_PHASE


def _end_of(state: Position, wanted: Order) -> int | None:
    """Where an order would leave its unit; None if it is not legal after all."""
    unit, cell, by, via = wanted
    rules, verb = state.scenario.rules, Verb.SPECIAL_MOVE if by else Verb.MOVE
    given = order(verb, unit, cell, rules.move_numbers[by] if by else NONE)
    if why_not(state, given, (), () if by else via):
        return None
    is_held = state.enemy_holds(cell, state.phasing)
    return Trip(state, unit, rules.special_moves[by]).plan(cell).ride[-1] if by and is_held else cell
