"""Agents that misbehave on purpose. Workers import them as `tests.study.agents:Name`."""

import os
from pathlib import Path

import sim
from sim.agents.simple import RandomAgent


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
