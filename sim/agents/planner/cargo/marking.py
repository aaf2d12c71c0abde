"""What a draft must know of cargo: that it does not hold its hex, and where the enemy's could be landed."""

from collections.abc import Sequence

import numpy as np

from sim.agents.planner.cargo.passages import Passages
from sim.agents.planner.kernels.layout import Floats, Records
from sim.agents.planner.stakes import Stakes
from sim.engine import ASHORE, Position, boarding_cells

_IN_SIGHT = 3.0  # turns, within which a landing calls for a garrison
_COOPED_UP = 0.2  # of a unit's worth, for staying aboard when its ride is over


def mark_cargo(
    state: Position, units: Sequence[int], moving: Sequence[int], records: Records, cells: Records
) -> None:
    """It takes up no room, and adds no defense unless it may yet get off."""
    for slot, unit in enumerate(units):
        if state.carrier[unit] != ASHORE:
            cells["room"][state.at[unit]] += state.profile[unit].size
            records["defense"][slot] *= unit in moving


def urge_ashore(state: Position, ours: Sequence[int], records: Records, options: Records) -> None:
    for unit, record in zip(ours, records, strict=False):
        if state.carrier[unit] != ASHORE:
            options["fixed"][record["first"]] -= _COOPED_UP * record["worth"]


def berths_of(state: Position, units: Sequence[int]) -> set[tuple[int, int]]:
    """Each unit with the cells in which a march would put it aboard."""
    types = {state.units[unit].type for unit in units}
    cells = {type: boarding_cells(state, state.phasing, type) for type in types}
    return {(unit, cell) for unit in units for cell in cells[state.units[unit].type]}


def ferried(stakes: Stakes, others: Floats) -> Floats:
    """`[cell]`: the strength that enemy carriers could soon bring to a prize of ours; at least `others`."""
    state, found = stakes.state, others.copy()
    prizes = np.flatnonzero((stakes.prize > 0) & (stakes.control == stakes.side)).tolist()
    for carrier in stakes.enemies if stakes.enemy_replies else ():
        side, carries = state.profile[carrier].side, state.units[carrier].kind.carries
        if riders := [unit for unit in state.forces[side] if state.units[unit].type in carries]:
            passages, here = (
                Passages(state, side, state.forces[side], np.zeros(len(found))),
                state.at[carrier],
            )
            unit = min(riders, key=lambda unit: state.terrain.grid.distance(here, state.at[unit]))
            for cell in prizes:
                turns = passages.best(carrier, unit, cell).turns
                if turns <= min(_IN_SIGHT, stakes.turns_left + 1) < passages.on_foot(unit, cell):
                    found[cell] = max(found[cell], stakes.strength(unit))
    return found
