"""This turn's use of the capacities and quotas that limit special moves."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np

from sim.core.numbers import simplest
from sim.engine.overlays.bits import EVERYWHERE, Bits, bits_at
from sim.engine.state.aspects import BOOKINGS, RULES
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.rules.facts import Exact
from sim.rules.procedures import Counting, Quota, SpecialMove
from sim.scenario.units import Profile

LEAVING, ARRIVING = 0, 1
QuotaUse = dict[tuple[str, int], dict[int, int]]
"""By a quota's name and LEAVING or ARRIVING, and then by cell, in `Scenario.strength_parts`."""


def load_of(state: Position, unit: int, counts: Counting) -> Exact:
    return 1 if counts == "units" else state.strength(unit)


def capacity_used(state: Position, capacity: str) -> Exact:
    return state.scenario.in_strength(state.carried[state.scenario.rules.capacities.index(capacity)])


def capacity_left(state: Position, side: int, capacity: str) -> Exact:
    return int(state.scenario.profiles.side_values[side][capacity]) - capacity_used(state, capacity)


def quota_use(state: Position) -> QuotaUse:
    return state.cached(BOOKINGS, "quota use", _quota_use, state) if state.quota_cell else {}


def _quota_use(state: Position) -> QuotaUse:
    keys, cells, loads = (
        state.cached(RULES, "quota keys", _quota_keys, state),
        state.quota_cell,
        state.quota_load,
    )
    used: QuotaUse = {key: {} for key in keys}
    for slot in (np.frombuffer(cells, np.int32) != NONE).nonzero()[0].tolist():
        use, cell = used[keys[slot % len(keys)]], cells[slot]
        use[cell] = use.get(cell, 0) + loads[slot]
    return used


def _quota_keys(state: Position) -> list[tuple[str, int]]:
    """For each of a unit's slots."""
    return [
        (each.id or each.row, end) for _, each in state.scenario.rules.quotas for end in (LEAVING, ARRIVING)
    ]


def full_cells(state: Position, quota: Quota, end: int, load: Exact) -> Bits:
    """Where a quota, if it applies, has no room for this much more to leave, or to arrive."""
    return state.cached(BOOKINGS, (id(quota), end, load), _full_cells, state, quota, end, load)


def _full_cells(state: Position, quota: Quota, end: int, load: Exact) -> Bits:
    room = (simplest(quota.limit) - load) * state.scenario.strength_parts
    use = quota_use(state).get((quota.id or quota.row, end), {})
    return EVERYWHERE if room < 0 else bits_at([cell for cell, used in use.items() if used > room])


@dataclass(frozen=True, eq=False)
class Margins:
    """For some units: the heaviest load on a move's capacity, and each quota's use that leaves them room."""

    move: SpecialMove
    heaviest: Exact
    spares: list[tuple[tuple[str, int], Exact]]

    @classmethod
    def of(cls, state: Position, move: SpecialMove, profiles: Collection[Profile]) -> "Margins":
        heaviest = {"units": 1, "strength": state.scenario.greatest_strength}
        parts = state.scenario.strength_parts
        spares = [
            ((quota.id or quota.row, LEAVING), simplest(quota.limit - heaviest[quota.counts]) * parts)
            for quota in move.quotas
            if any(state.terrain.where(quota, profile.words).any() for profile in profiles)
        ]
        return cls(move, heaviest[move.counts], spares)

    def tight(self, state: Position) -> Hashable:
        """All of the bookings that could keep one of them, in its own phase, from setting off."""
        move, heaviest, spares = self.move, self.heaviest, self.spares
        room = move.capacity and min(capacity_left(state, state.phasing, move.capacity), heaviest)
        use = quota_use(state) if spares else {}
        tight = [
            (key, cell, used) for key, spare in spares for cell, used in use[key].items() if used > spare
        ]
        return room, *tight, move.assault_status and tuple(state.aims.items())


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
