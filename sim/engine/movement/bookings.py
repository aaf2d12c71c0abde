"""This turn's use of the capacities and quotas that limit special moves."""

import numpy as np
from numpy.typing import NDArray

from sim.engine.state.aspects import BOOKINGS, RULES
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.rules.facts import Exact
from sim.rules.procedures import Counting, Quota, SpecialMove
from sim.rules.rules import Rules

_MOST_PARTS = 2**62
_NO_USE = np.zeros((0, 2, 0), np.int64)


def load_of(state: Position, unit: int, counts: Counting) -> Exact:
    return 1 if counts == "units" else state.strength(unit)


def in_parts(state: Position, strength: Exact) -> int:
    """For the kernels, which count in `Scenario.strength_parts` and in 64 bits."""
    return max(min(int(strength * state.scenario.strength_parts), _MOST_PARTS), -_MOST_PARTS)


def load_in_parts(state: Position, counts: Counting) -> int:
    """NONE stands for the unit's strength."""
    return in_parts(state, 1) if counts == "units" else NONE


def capacity_used(state: Position, capacity: str) -> Exact:
    return state.scenario.in_strength(state.carried[state.scenario.rules.capacities.index(capacity)])


def capacity_left(state: Position, side: int, capacity: str) -> Exact:
    return int(state.scenario.profiles.side_values[side][capacity]) - capacity_used(state, capacity)


def tally_of(rules: Rules, quota: Quota) -> int:
    """Quotas of one name count together, under the number of the first."""
    return [each.id or each.row for _, each in rules.quotas].index(quota.id or quota.row)


def quota_rows(state: Position) -> NDArray[np.int64]:
    """The tally, the limit and the load of each quota."""

    def find() -> "NDArray[np.int64]":
        rules = state.scenario.rules
        rows = [
            (tally_of(rules, q), in_parts(state, q.limit), load_in_parts(state, q.counts))
            for _, q in rules.quotas
        ]
        return np.array(rows, np.int64).reshape(-1, 3)

    return state.cached(RULES, "quota rows", find)


def quota_use(state: Position) -> NDArray[np.int64]:
    """`[tally, LEAVING or ARRIVING, cell]`, in `Scenario.strength_parts`. Do not modify it."""
    return state.cached(BOOKINGS, "quota use", _quota_use, state) if state.quota_cell else _NO_USE


def booked_quotas(state: Position) -> list[tuple[int, int, int, int]]:
    """The tally, the end, the cell and the load of each booking."""
    cells, loads, tallies = state.quota_cell, state.quota_load, quota_rows(state)[:, 0].tolist()
    slots = (np.frombuffer(cells, np.int32) != NONE).nonzero()[0].tolist() if cells else ()
    return [(tallies[slot // 2 % len(tallies)], slot % 2, cells[slot], loads[slot]) for slot in slots]


def _quota_use(state: Position) -> NDArray[np.int64]:
    used = np.zeros((len(state.scenario.rules.quotas), 2, len(state.control)), np.int64)
    entries = used.data
    for tally, end, cell, load in booked_quotas(state):
        entries[tally, end, cell] += load
    return used


def full_quotas(state: Position, unit: int, move: SpecialMove, end: int, cell: int) -> list[Quota]:
    """Those that leave no room for a unit to leave a hex, or to arrive in it."""
    scenario, used = state.scenario, quota_use(state)
    return [
        quota
        for quota in move.quotas
        if state.terrain.where(quota, state.profile[unit].words)[cell]
        and scenario.in_strength(used.item(tally_of(scenario.rules, quota), end, cell))
        + load_of(state, unit, quota.counts)
        > quota.limit
    ]


def book(state: State, unit: int, move: SpecialMove, start: int = NONE, goal: int = NONE) -> None:
    rules, parts = state.scenario.rules, state.scenario.strength_parts
    if move.capacity:
        state.carried[rules.capacities.index(move.capacity)] += int(load_of(state, unit, move.counts) * parts)
    for number, (owner, quota) in enumerate(rules.quotas):
        if owner is not move:
            continue
        applies = state.terrain.where(quota, state.profile[unit].words)
        for end, cell in enumerate((start, goal)):
            if cell != NONE and applies[cell]:
                slot = (unit * len(rules.quotas) + number) * 2 + end
                state.quota_cell[slot] = cell
                state.quota_load[slot] = int(load_of(state, unit, quota.counts) * parts)
    state.changed(BOOKINGS)
