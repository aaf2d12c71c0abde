"""Reinforcements that are soon due: leaving room for ours, and guarding against the enemy's."""

from collections import defaultdict

import numpy as np

from sim.agents.planner.gaits import march_class, march_ticks
from sim.agents.planner.kernels.layout import Floats, Records
from sim.agents.planner.rides import usable_rides
from sim.agents.planner.stakes import Stakes
from sim.engine import TERRAIN, Position, hexes_where, objectives

_THREATENED, _REAR = 1.25, 2.25  # turns of the enemy's marching
_FORESIGHT, _RAID = 3, 2  # turns: before an enemy unit enters, and of its marching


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
        kept = max(
            state.scenario.largest_size * is_exposed, state.load[number] * _may_ride_later(stakes, number)
        )
        cell["room"] = max(cell["room"] - size, min(kept, cell["room"]))


def _may_ride_later(stakes: Stakes, cell: int) -> bool:
    """Whether a later phase of this turn could take units away from a hex, which beats stepping aside."""
    state, words = stakes.state, stakes.state.profile[stakes.usual].words
    return any(
        move.start and hexes_where(state, stakes.side, move.start, words)[cell]
        for phase in state.scenario.rules.phases[state.phase_number + 1 :]
        for move in usable_rides(state, stakes.side, phase.name)
    )


def arrivals(stakes: Stakes, enemy_turns: Floats, nothing: Floats) -> Floats:
    """`[cell]`: the strongest of the enemy's coming units that could march into an objective in our rear."""
    state, found = stakes.state, nothing
    last = min(state.turn + _FORESIGHT, state.scenario.turns)
    for unit in state.waiting if stakes.enemy_replies else ():
        counter, is_due = state.units[unit], (state.scenario.deployments[unit].arrives or 0) <= last
        raids = is_due and counter.side != stakes.side
        for cell, entries in state.cached(TERRAIN, ("raids", unit), _raids, state, unit) if raids else ():
            is_ours = state.control[cell] == stakes.side and enemy_turns[cell] > _REAR
            if is_ours and any(state.control[each] != stakes.side for each in entries):
                found = found.copy() if found is nothing else found
                found[cell] = max(found[cell], float(counter.strength))
    return found


def _raids(state: Position, unit: int) -> list[tuple[int, list[int]]]:
    """Each objective that a reinforcement could soon take, and the entries near enough."""
    entries, raids = np.array(state.scenario.deployments[unit].cells, int), []
    if not (len(entries) and state.profile[unit].takes_control):
        return []
    field = state.terrain.cost_field(march_class(state, unit))
    ticks = field.ticks_from(entries.astype(np.int32))
    moves = min(state.scenario.turns + 1 - (state.scenario.deployments[unit].arrives or 0), _RAID)
    reach = moves * march_ticks(state, unit)
    for cell in [cell for cell in objectives(state) if ticks[cell] <= reach]:
        is_near = field.ticks_from(np.array([cell], np.int32), None, True)[entries] <= reach
        raids.append((cell, entries[is_near].tolist()))
    return raids
