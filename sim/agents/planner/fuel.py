"""Units that can go only so far. One that spends all its fuel is lost."""

from collections.abc import Iterator
from math import inf

import numpy as np

from sim.agents.planner.armies import Armies
from sim.agents.planner.kernels.layout import NONE, Draft, Records, Ways
from sim.engine import Position, holding_cells


def fuel_left(state: Position, unit: int) -> float:
    """In ticks."""
    fuel = state.units[unit].kind.range
    return inf if fuel is None else state.scenario.ticks(fuel) - state.flown[unit]


def shun_goals_beyond_fuel(armies: Armies, units: Records, fields: Records) -> None:
    for unit, fuel in _on_their_last_tank(armies, units):
        too_far = np.flatnonzero(fields[unit["costs"], unit["cell"]] >= fuel).tolist()
        unit["shunned"] |= sum([1 << slot for slot in too_far])


def save_fuel_for_goals(armies: Armies, draft: Draft, ways: Ways) -> None:
    """A march that leaves too little to reach the unit's goal forfeits it."""
    for unit, fuel in _on_their_last_tank(armies, draft.units):
        if (slot := unit["goal"]) != NONE:
            own = draft.options[unit["first"] : unit["last"]]
            is_too_far = own["ticks"] + ways.fields[unit["costs"], own["cell"], slot] >= fuel
            own["fixed"] -= is_too_far * (unit["worth"] + ways.goals["pull"][slot])


def _on_their_last_tank(armies: Armies, units: Records) -> Iterator[tuple[Records, float]]:
    """The record and the fuel of each that needs any, if there is nowhere to refuel."""
    state = armies.state
    for slot, unit in enumerate(armies.friends):
        if state.profile[unit].has_range and not holding_cells(state):
            yield units[slot], fuel_left(state, unit)
