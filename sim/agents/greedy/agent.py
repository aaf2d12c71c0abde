"""The agent: it keeps a plan for the phase, and drops it when the position is not the one it expects."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib import import_module
from typing import Any

from sim.agents.greedy import combat, staff
from sim.agents.greedy.answers import answer
from sim.agents.greedy.attacks import Battle
from sim.agents.greedy.draft import Order
from sim.agents.greedy.movement import plan_moves
from sim.agents.greedy.outlook import Outlook
from sim.agents.greedy.prizes import Stakes
from sim.agents.greedy.rides import usable_rides
from sim.agents.greedy.weights import Weights, wobble
from sim.engine import Position, Refused, Trip, breakthroughs, plan_move, why_not_move
from sim.game.actions import END_PHASE, Action, Attack, Move, SpecialMove
from sim.game.game import View
from sim.game.questions import position_of

_MOST_NOISE = 5


@dataclass
class _Plan:
    """What is left to do, last first. `places` and `fought` are what the next decision should find."""

    moment: tuple[Any, ...] = ()
    places: Any = None
    orders: list[Order] = field(default_factory=list)
    battles: list[Battle] = field(default_factory=list)
    fought: list[bool] | None = None


class GreedyAgent:
    """`noise` varies the weights, goals and battles by up to a factor of `exp(noise)`, as `seed` says."""

    def __init__(self, seed: int = 0, noise: float = 0.0, weights: Weights | None = None) -> None:
        if isinstance(noise, str) or not 0 <= noise <= _MOST_NOISE:
            raise ValueError(f"noise should be a number from 0 to {_MOST_NOISE}, but is {noise!r}")
        if not isinstance(weights, Weights | None):
            raise TypeError("weights can be given only from Python, as a Weights")
        self.seed, self.noise = seed, noise
        self.weights = (weights or Weights()).varied(noise, random.Random(f"{seed}"))
        self._plan = _Plan()

    def act(self, view: View) -> Action:
        state = position_of(view)
        if state.scenario.rules.data.duel:
            action: Action = self._duellist.act(view)
            return action
        if state.task:
            return answer(Stakes(state, state.deciding, self.weights))
        moment = (state.scenario, state.turn, state.phasing, state.phase_number)
        if moment != self._plan.moment:
            self._plan = _Plan(moment)
        match state.phase.name:
            case "movement":
                return self._move(state) or END_PHASE
            case "combat":
                return self._fight(state) or END_PHASE
            case "exploitation":
                return self._exploit(state) or END_PHASE
            case "redeployment" if usable_rides(state, state.phasing, state.phase.name):
                return self._move(state) or END_PHASE
            case "reinforcement":
                return staff.placement(Outlook(state, state.phasing, self.weights))
            case "production":
                return staff.build(state)
        return END_PHASE

    @cached_property
    def _duellist(self) -> Any:
        return import_module("sim.agents.greedy.duel").DuelPlayer(self.seed, self.noise)

    def _variety(self, state: Position) -> Callable[[], float]:
        """Seeded by the turn, so that a plan depends on the position and not on what was played before."""
        if not self.noise:
            return lambda: 1.0
        return partial(wobble, self.noise, random.Random(f"{self.seed} {state.turn} {state.phasing}"))

    def _move(self, state: Position) -> Action | None:
        plan = self._plan
        if plan.places != state.at.tolist():
            outlook = Outlook(state, state.phasing, self.weights)
            if state.phase.name == "movement" and (war := staff.war(outlook)):
                return war
            plan.orders = plan_moves(outlook, self._variety(state))[::-1]
        plan.places = state.at.tolist()
        while plan.orders:
            unit, cell, by = order = plan.orders.pop()
            if (end := _end_of(state, order)) is not None:
                plan.places[unit] = end
                id, label = state.units[unit].id, state.label(cell)
                return SpecialMove(id, label, by) if by else Move(id, label)
        if state.phase.name != "exploitation":
            plan.places = None
        return None

    def _fight(self, state: Position) -> Action | None:
        plan, stakes = self._plan, Stakes(state, state.phasing, self.weights)
        if plan.fought != list(map(bool, state.has_fought)):
            plan.battles = []
        while plan.battles and not combat.is_still_good(stakes, plan.battles[-1]):
            plan.battles.pop()
        if not plan.battles:
            plan.battles = combat.plan_battles(stakes, self._variety(state))[::-1]
            if attrition := combat.better_attrition(stakes, plan.battles):
                plan.fought = None
                return attrition
        if not plan.battles:
            return None
        battle = plan.battles.pop()
        plan.fought = [bool(fought) or unit in battle.units for unit, fought in enumerate(state.has_fought)]
        return Attack([state.units[unit].id for unit in battle.units], state.label(battle.cell))

    def _exploit(self, state: Position) -> Action | None:
        """Bring every unit up, then move them all, then attack."""
        if not breakthroughs(state) and not any(
            state.profile[u].exploiting for u in state.forces[state.phasing]
        ):
            return None
        action = combat.next_exploiter(Stakes(state, state.phasing, self.weights))
        return action or (None if any(state.has_fought) else self._move(state)) or self._fight(state)


def _end_of(state: Position, order: Order) -> int | None:
    """Where an order would leave its unit; None if it is not legal after all."""
    unit, cell, by = order
    if why_not_move(state, unit):
        return None
    try:
        if by:
            return Trip(state, unit, state.scenario.rules.special_moves[by]).plan(cell).ride[-1]
        plan_move(state, unit, cell)
    except Refused:
        return None
    return cell
