"""Agents that misbehave on purpose. Workers import them as `tests.study.agents:Name`."""

import os
import time
from contextlib import suppress
from pathlib import Path

import sim
from sim.agents.simple import RandomAgent
from sim.game.questions import position_of
from tests.study.visits import quickest_visits


class Cheat:
    def act(self, view):
        return sim.Move("nobody", "0101")


class Raiser(RandomAgent):
    """Raises in games where its seed is a multiple of `every`."""

    def __init__(self, seed=0, every=1):
        super().__init__(seed)
        self.raises = seed % every == 0

    def act(self, view):
        if self.raises:
            raise RuntimeError('=1+1, "<b>"\nsecond line')
        return super().act(view)


class Killer(RandomAgent):
    """Ends its process in the game where its seed is `at`: always, or only while `once` does not exist."""

    def __init__(self, seed=0, at=-1, once=""):
        super().__init__(seed)
        self.fatal, self.once = seed == at, once

    def act(self, view):
        if self.fatal and not (self.once and Path(self.once).exists()):
            if self.once:
                Path(self.once).touch()
            os._exit(9)
        return super().act(view)


class Tuned:
    def __init__(self, seed, depth=1, bold=False, name="", weight=0.0):
        self.settings = (seed, depth, bold, name, weight)

    def act(self, view):
        return sim.EndPhase()


class Unmakeable:
    def __init__(self):
        raise OSError("no weights")


class Stalls(Killer):
    """Prints, and never ends the game where its seed is `at` while the file `once` exists."""

    def act(self, view):
        print("thinking")
        while self.fatal and Path(self.once).exists():
            time.sleep(0.05)
        return RandomAgent.act(self, view)


class Fragile(RandomAgent):
    def __init__(self, seed=0, at=-1):
        super().__init__(seed)
        if seed == at:
            raise MemoryError


class Perfect:
    """Follows the suite's own exact search."""

    def act(self, view):
        state = position_of(view)
        if not hasattr(self, "moves"):
            ways = quickest_visits(state, list(state.scenario.victory.objectives))
            self.moves = [
                (turn, sim.Move(state.units[unit].id, state.label(cell)))
                for unit, way in zip(state.forces[0], ways, strict=True)
                for turn, cell in enumerate(way, 1)
            ]
        due = next((move for move in self.moves if move[0] == view.turn), None)
        if due is None:
            return sim.EndPhase()
        self.moves.remove(due)
        return due[1]


class Marcher:
    """Waits `delay` turns, then moves each unit as far as it can along its route to the hex `to`."""

    def __init__(self, to, delay=0):
        self.to, self.delay = to, delay

    def act(self, view):
        moves = [action for action in view.legal_actions() if isinstance(action, sim.Move)]
        if view.turn <= self.delay or not moves or view.units[moves[0].unit].at == self.to:
            return sim.EndPhase()
        unit = moves[0].unit
        return sim.Move(unit, [hex for hex in view.route(unit, self.to).hexes if hex in view.reach(unit)][-1])


class Hangs(RandomAgent):
    """Never makes its second choice in the game where its seed is `at`, whatever is raised in it."""

    def __init__(self, seed=0, at=-1):
        super().__init__(seed)
        self.choices_left = 1 if seed == at else -1

    def act(self, view):
        while not self.choices_left:
            with suppress(BaseException):
                time.sleep(1)
        self.choices_left -= 1
        return super().act(view)
