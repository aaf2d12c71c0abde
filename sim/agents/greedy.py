"""The default agent. It plans a phase at a time, and learns the rules by asking the engine."""

from sim.agents.planner.agent import GreedyAgent
from sim.agents.planner.weights import Weights

__all__ = ["GreedyAgent", "Weights"]
