"""How each kind of task is offered to its side and carried out."""

from collections.abc import Sequence
from typing import ClassVar

from sim.engine.orders import Parts, parts_of
from sim.engine.procedures.referee import Referee
from sim.engine.state.aspects import ANYTHING, PROGRESS
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.engine.state.tasks import Task


class Handler:
    """A task with one option resolves itself, and a task with none lapses."""

    of: ClassVar[dict[int, "Handler"]] = {}
    asks = ""  # what the side must choose, to finish "it must ..."

    def __init_subclass__(cls, due: int) -> None:
        Handler.of[due] = cls()

    def options(self, state: Position, task: Task) -> Sequence[int]:
        return ()

    def waits_for(self, option: int) -> bool:
        """Whether its side must give this order even when there is no other."""
        return False

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        """Carry out an option. The task is already off the agenda, and puts back what remains of itself."""
        raise NotImplementedError

    def lapse(self, referee: Referee, task: Task) -> None:
        """What happens when there is no option."""

    def check(self, state: Position, task: Task, choice: Parts) -> None:
        """Refuse, if there is more to say about an order than that it is no option."""


def pending_options(state: Position) -> Sequence[int]:
    task = state.task
    return state.cached(ANYTHING, task, Handler.of[task.kind].options, state, task) if task else ()


def pending_question(state: Position) -> str:
    return Handler.of[state.task.kind].asks if state.task else ""


def settle(referee: Referee, until: int = NONE) -> None:
    """Run tasks until one needs a choice, or is of that kind."""
    state = referee.state
    while task := state.task:
        state.changed(PROGRESS)
        handler = Handler.of[task.kind]
        options = handler.options(state, task)
        if len(options) > 1 or task.kind == until or (options and handler.waits_for(options[0])):
            state.cached(ANYTHING, task, list, options)  # for `pending_options`
            return
        state.pop()
        if options:
            handler.take(referee, task, parts_of(options[0]))
        else:
            handler.lapse(referee, task)
