"""The greedy player for rulesets whose units duel."""

from sim.agents.greedy.duel.player import DuelPlayer

__all__ = ["DuelPlayer"]
