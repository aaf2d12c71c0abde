"""Losses that the units' owner chooses. A task's `note` is the act that asked for them."""

from collections.abc import Sequence
from math import lcm

from sim.engine.combat.table import worth_by_step
from sim.engine.orders import Parts, Verb, order
from sim.engine.procedures.changes import eliminate, hurt
from sim.engine.procedures.decisions import Handler
from sim.engine.procedures.referee import Referee
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task
from sim.rules.facts import Exact


def losses_task(side: int, units: Sequence[int], values: Sequence[Exact], owed: Exact, act: int) -> Task:
    parts = lcm(owed.denominator, *(value.denominator for value in values))
    return Task(
        Due.LOSSES, side, NONE, tuple(units), int(owed * parts), act, tuple(int(v * parts) for v in values)
    )


def cause_of(state: Position, act: int) -> str:
    return state.scenario.rules.acts[act].cause


def _pay(referee: Referee, task: Task, paid: int) -> None:
    if paid < task.amount:
        referee.state.push(task._replace(amount=task.amount - paid))


class Losses(Handler, due=Due.LOSSES):
    """Lose units until their `values` add up to `amount`."""

    asks = "choose its losses"

    def options(self, state: Position, task: Task) -> list[int]:
        return [order(Verb.LOSE, unit) for unit in state.on_map(task.units)] if task.amount > 0 else []

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        eliminate(referee, choice.unit, cause_of(referee.state, task.note))
        _pay(referee, task, task.values[task.units.index(choice.unit)])


class StepLosses(Losses, due=Due.STEP_LOSSES):
    """Lose `amount` steps."""

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        hurt(referee, choice.unit, 1, cause_of(referee.state, task.note))
        _pay(referee, task, 1)


class MatchedSteps(Losses, due=Due.MATCHED_STEPS):
    """Lose steps until `amount` of printed strength is gone, in `Scenario.strength_parts`."""

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        state = referee.state
        before, after = worth_by_step(state, choice.unit)[:2]
        hurt(referee, choice.unit, 1, cause_of(state, task.note))
        _pay(referee, task, int((before - after) * state.scenario.strength_parts))
