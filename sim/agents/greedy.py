"""The planner's quick setting, which is the default agent."""

from sim.agents.planner.agent import GreedyAgent
from sim.agents.planner.weights import Weights

__all__ = ["GreedyAgent", "Weights"]
