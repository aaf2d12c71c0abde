"""One order in the carrying out: its state, its dice and its events."""

from collections.abc import Callable, Iterable
from typing import Any

from sim.core.reasons import Reason
from sim.engine.dice import Dice
from sim.engine.state.state import State
from sim.scenario.scenario import NOBODY

Event = dict[str, Any]
"""Plain JSON data. `event` is its kind; under fog, `seen_by` lists the sides that learn of it."""


def cited(reasons: Iterable[Reason]) -> list[str]:
    return [str(reason) for reason in reasons]


class Referee:
    __slots__ = ("dice", "events", "state")

    def __init__(self, state: State, dice: Dice) -> None:
        self.state, self.dice = state, dice
        self.events: list[Event] = []

    def tell(self, event: Event, *sides: int) -> None:
        """Record an event that, under fog, only these sides learn of."""
        if self.state.knowledge:
            event["seen_by"] = [*map(self.state.scenario.sides.__getitem__, sorted({*sides} - {NOBODY}))]
        self.events.append(event)

    def announce(self, event: Event) -> None:
        self.events.append(event)


Deed = Callable[[Referee], object]
"""What is left of an order once it has been checked."""
