"""The planner's deep setting."""

from sim.agents.planner.deep.agent import SearchAgent

__all__ = ["SearchAgent"]
