"""What a draft must know of cargo: that it does not hold its hex, and where the enemy's could be landed."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from sim.agents.planner.cargo.passages import Passages
from sim.agents.planner.gaits import is_within
from sim.agents.planner.kernels.layout import Draft, Floats, Records
from sim.agents.planner.stakes import Stakes
from sim.engine import ANYTHING, ASHORE, Position, boarding_cells

_IN_SIGHT = 3.0  # turns, within which a landing calls for a garrison
_MOST_FEARED = 2  # carriers, for each prize
_COOPED_UP = 0.2  # of a unit's worth, for staying aboard when its ride is over


def mark_cargo(
    state: Position, units: Sequence[int], moving: Sequence[int], records: Records, cells: Records
) -> None:
    """It takes up no room, and adds no defense unless it may yet get off."""
    for slot, unit in enumerate(units):
        if state.carrier[unit] != ASHORE:
            cells["room"][state.at[unit]] += state.profile[unit].size
            records["defense"][slot] *= unit in moving


def score_cargo(stakes: Stakes, draft: Draft) -> None:
    """Cargo whose ride is over gets off. A carrier leaves a prize to a friend, who would only board it."""
    state, fixed = stakes.state, draft.options["fixed"]
    for unit, record in zip(stakes.friends, draft.units, strict=False):
        own = slice(record["first"], record["last"])
        if state.carrier[unit] != ASHORE:
            fixed[record["first"]] -= _COOPED_UP * record["worth"]
        elif riders := _stronger_riders(stakes, unit):
            cells = draft.options["cell"][own]
            prizes = draft.cells["prize"][cells] * ~stakes.aims.ours[cells]
            is_wanted = ~(draft.cells["wanted"][cells] & record["takes"] > 0)
            for slot in (prizes * is_wanted).nonzero()[0].tolist():
                if any(_is_within_call(state, rider, cells.item(slot)) for rider in riders):
                    fixed[own][slot] -= 2 * (prizes[slot] + draft.cells["gift"][cells[slot]])


def _stronger_riders(stakes: Stakes, carrier: int) -> list[int]:
    state, carries = stakes.state, stakes.state.units[carrier].kind.carries
    units = [unit for unit in stakes.friends if state.units[unit].type in carries] if carries else []
    return [unit for unit in units if state.defense(unit) > state.defense(carrier)]


def _is_within_call(state: Position, unit: int, cell: int) -> bool:
    return is_within(state, unit, cell, marches=2)


def berths_of(state: Position, units: Sequence[int]) -> set[tuple[int, int]]:
    """Each unit with the cells in which a march would put it aboard."""
    types = {state.units[unit].type for unit in units}
    cells = {type: boarding_cells(state, state.phasing, type) for type in types}
    return {(unit, cell) for unit in units for cell in cells[state.units[unit].type]}


def ferried(stakes: Stakes) -> Floats:
    """`[cell]`: the strength that enemy carriers could soon bring to a prize of ours. Do not modify it."""
    return stakes.state.cached(ANYTHING, ("ferried", stakes.side), _ferried, stakes)


def _ferried(stakes: Stakes) -> Floats:
    """Each prize is tried with the nearest carriers, and each of those with its nearest passenger."""
    state, found = stakes.state, np.zeros(len(stakes.state.control))
    distance, soon = state.terrain.grid.distance, min(_IN_SIGHT, stakes.turns_left + 1)
    passages = cache(lambda side: Passages(state, side, state.forces[side], np.zeros(len(found))))
    loads = {
        carrier: min(riders, key=lambda unit: distance(state.at[carrier], state.at[unit]))
        for carrier in (stakes.enemies if stakes.enemy_replies else ())
        if (carries := state.units[carrier].kind.carries)
        if (
            riders := [u for u in state.forces[state.profile[carrier].side] if state.units[u].type in carries]
        )
    }
    for cell in np.flatnonzero((stakes.prize > 0) & (stakes.control == stakes.side)).tolist():
        for carrier in sorted(loads, key=lambda unit: distance(cell, state.at[unit]))[:_MOST_FEARED]:
            unit, ways = loads[carrier], passages(state.profile[carrier].side)
            if ways.on_foot(unit, cell) > soon >= ways.best(carrier, unit, cell).turns:
                found[cell] = max(found[cell], stakes.strength(unit))
    return found
