"""Leaving room for the reinforcements that have only one hex by which to enter."""

from collections import defaultdict

from sim.agents.planner.kernels.layout import Records
from sim.agents.planner.stakes import Stakes

_THREATENED = 1.25  # turns of the enemy's marching


def keep_entries_open(stakes: Stakes, cells: Records) -> None:
    """Take the room that next turn's arrivals need off those cells, but for a guard's where one is wanted."""
    state = stakes.state
    needed: dict[int, int] = defaultdict(int)
    for unit in state.waiting if stakes.turns_left else ():
        entry, profile = state.scenario.deployments[unit], state.profile[unit]
        if profile.side == stakes.side and len(entry.cells) == 1 and (entry.arrives or 0) <= state.turn + 1:
            needed[entry.cells[0]] += profile.size * profile.holds
    for number, size in needed.items():
        cell = cells[number]
        is_exposed = cell["landing"] > 0 or cell["enemy_turns"] <= _THREATENED
        guard = state.scenario.largest_size * is_exposed
        cell["room"] = max(cell["room"] - size, min(guard, cell["room"]))
