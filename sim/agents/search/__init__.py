"""The lookahead agent. It compares plans for a whole turn by playing them out."""

from sim.agents.search.agent import SearchAgent

__all__ = ["SearchAgent"]
