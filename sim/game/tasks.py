"""Follow-ups: decisions and steps that are due before the phase goes on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from sim.game.actions import Action
from sim.game.referee import Referee
from sim.position.state import State


@dataclass(frozen=True)
class Task:
    """A plain record in the state. `side` chooses among its options; with one it resolves itself."""

    side: int
    asks: ClassVar[str] = ""  # what the side must choose, to finish "it must first ..."

    def options(self, state: State) -> Sequence[Action]:
        return ()

    def take(self, referee: Referee, action: Action) -> None:
        """Carry out an option. The task is already off the list, and puts back what remains of itself."""
        raise NotImplementedError

    def lapse(self, referee: Referee) -> None:
        """What happens when there is no option."""

    def check(self, referee: Referee, action: Action) -> None:
        """Raise IllegalAction if there is more to say about a refused action than that it is no option."""


def settle(referee: Referee) -> None:
    """Run tasks until one needs a choice."""
    state = referee.state
    while state.tasks:
        task: Task = state.tasks[0]
        options = task.options(state)
        if len(options) > 1:
            return
        state.tasks = state.tasks[1:]
        if options:
            task.take(referee, options[0])
        else:
            task.lapse(referee)
