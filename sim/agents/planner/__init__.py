"""The planner behind `greedy` and `search`. It names no game, and learns the rules by asking the engine."""
