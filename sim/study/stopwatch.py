"""Timing an agent's choices."""

from collections.abc import Callable
from time import perf_counter

from sim.agents.registry import Agent
from sim.game.actions import Action
from sim.game.game import View
from sim.study.executing import Overrun

Announce = Callable[[int], None]
_SEATS = 256


class Stopwatch:
    """`announce` is given a number for the seat and the choice as the agent starts on it, and then 0.

    At the choice that `overrun` names, the agent is not asked, and forfeits.
    """

    def __init__(self, agent: Agent, seat: int, announce: Announce | None, overrun: Overrun | None) -> None:
        self._agent, self._seat, self._announce, self._overrun = agent, seat, announce, overrun
        self.choices = 0
        self.seconds = 0.0
        self.fault: str | None = None

    def act(self, view: View) -> Action:
        self.choices += 1
        choice = self.choices * _SEATS + self._seat
        if self._overrun and self._overrun.choice == choice:
            self.seconds += self._overrun.seconds
            self.fault = f"its agent took more than {self._overrun.seconds:g} s over a decision"
            raise TimeoutError(self.fault)
        if self._announce:
            self._announce(choice)
        start = perf_counter()
        try:
            return self._agent.act(view)
        finally:
            self.seconds += perf_counter() - start
            if self._announce:
                self._announce(0)
