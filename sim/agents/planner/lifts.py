"""Rides with too few seats for an army, to empty objectives that it needs and could not march to."""

import numpy as np

from sim.agents.planner.distances import ticks_from
from sim.agents.planner.gaits import march_class, march_ticks
from sim.agents.planner.journeys import with_rides
from sim.agents.planner.kernels.layout import Records
from sim.agents.planner.stakes import Stakes
from sim.engine import Ints
from sim.paths import UNREACHED


def with_lifts(stakes: Stakes, goals: list[int], fields: Records) -> Records:
    """For some `goal_fields`, which are left as they are: shorter to the goals that are too far."""
    if not stakes.state.scenario.rules.data.special_move:
        return fields
    reach, soonest = (
        march_ticks(stakes.state, stakes.usual) * (stakes.turns_left + 1),
        _soonest(stakes, fields),
    )
    too_far = np.flatnonzero((soonest > reach) & (soonest < UNREACHED)).tolist()
    if slots := [slot for slot in too_far if _is_open_and_needed(stakes, goals[slot])]:
        fields = fields.copy()
        fields[:, :, slots] = with_rides(stakes, fields[:, :, slots], however_few=True)
    return fields


def lifts_round(stakes: Stakes, walls: list[int], goal: int) -> dict[int, Ints]:
    """As `ways_round`, for a goal to which there is none on foot."""
    state = stakes.state
    if not (state.scenario.rules.data.special_move and _is_open_and_needed(stakes, goal)):
        return {}
    classes, barred = (
        {march_class(state, unit) for unit in stakes.friends},
        np.zeros(len(state.control), bool),
    )
    barred[walls] = True
    on_foot = np.zeros((max(classes) + 1, len(barred), 1), np.float32)
    for costs in classes:
        on_foot[costs, :, 0] = ticks_from(state, stakes.side, costs, [goal], True, barred)
    fields = with_rides(stakes, on_foot, however_few=True)
    if _soonest(stakes, fields).item() >= UNREACHED:
        return {}
    return {
        costs: np.minimum(fields[costs, :, 0], UNREACHED, dtype=float).astype(np.int32) for costs in classes
    }


def _soonest(stakes: Stakes, fields: Records) -> Records:
    """`[goal]`: the usual unit's ticks, from the nearest of our hexes."""
    state = stakes.state
    found: Records = fields[
        march_class(state, stakes.usual), [state.at[unit] for unit in stakes.friends]
    ].min(axis=0)
    return found


def _is_open_and_needed(stakes: Stakes, cell: int) -> bool:
    is_open = stakes.control.item(cell) != stakes.side and not stakes.state.enemy_holds(cell, stakes.side)
    return is_open and stakes.is_behind
