"""Version 2 of the movement suite: tasks made from a seed, in which units get in each other's way."""

from sim.study.suite2.players import Answers, Enemy, ShortestWay

__all__ = ["Answers", "Enemy", "ShortestWay"]
