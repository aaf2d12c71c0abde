"""Setting out the land war for the model's kernels, and reading back what they plan."""

from itertools import groupby
from struct import Struct
from typing import NamedTuple

import numpy as np

from sim.agents.planner.distances import goal_fields
from sim.agents.planner.duel.kernels.layout import (
    ATTACKED,
    HOLDING,
    SQUARE,
    STAYED,
    TAKER,
    WAR,
    Model,
)
from sim.agents.planner.duel.kernels.mustering import muster
from sim.agents.planner.duel.kernels.setting_out import close_squares, note_holdings
from sim.agents.planner.duel.outlook import trifles, unexplored
from sim.agents.planner.duel.roles import Role, price, role_of, types_of
from sim.agents.planner.gaits import march_ticks, pace_of
from sim.agents.planner.kernels.layout import NONE, Floats, Records, copied
from sim.agents.planner.terms import step_terms
from sim.engine import (
    ASHORE,
    RULES,
    TERRAIN,
    Position,
    buildable,
    cost_class,
    holding_cells,
    output,
    ticks_left,
)
from sim.scenario.units import Profile

_MOST_TAKERS = 30_000
_NEVER = 1e6  # turns
_NOW = Struct("2i")  # a taker's last fields: `cell` and `left`


class Step(NamedTuple):
    """A march to a cell, or an attack on one."""

    unit: int
    cell: int
    attacks: bool = False


def takers_of(state: Position) -> list[int]:
    """Every side's, ashore."""
    types = state.cached(RULES, "taker types", _taker_types, state)
    units, carrier = state.units, state.carrier
    return [u for force in state.forces for u in force if units[u].type in types and carrier[u] == ASHORE][
        :_MOST_TAKERS
    ]


def ticks_to_spend(state: Position, unit: int) -> int:
    """In this phase."""
    return (
        0 if state.profile[unit].side != state.phasing or state.has_moved[unit] else ticks_left(state, unit)
    )


def _taker_types(state: Position) -> dict[str, int]:
    """With their prices."""
    return {type: price(state, type) for type in types_of(state, Role.TAKER)}


class LandWar:
    """The `model` of a position. Its taker `n + 1` is `units[n]`."""

    def __init__(self, state: Position, units: list[int]) -> None:
        self.state, self.units, side = state, units, state.phasing
        self.cells, ignored = holding_cells(state), trifles(state)
        prices, counters = state.cached(RULES, "taker types", _taker_types, state), state.units
        ranks = [(prices[counters[unit].type], state.damage[unit]) for unit in units]
        pattern = units[ranks.index(min(ranks))]
        self._usual = counters[pattern].type
        takers, unknown = self._takers([pattern, *units]), unexplored(state)
        holdings = holding_records(state, self._usual)
        if ignored:
            holdings = holdings[~np.isin(self.cells, ignored)]
            self.cells = holdings["cell"].tolist()
        self.model = Model(
            copied(state.cached(RULES, "war record", _war_record, state)),
            np.zeros(len(unknown), SQUARE),
            holdings,
            takers,
            *state.terrain.cost_arrays(),
            state.cached(TERRAIN, ("covers", state.profile[pattern]), _covers, state, state.profile[pattern]),
            goal_fields(
                state, side, self.cells, takers["costs"].tolist(), unknown if state.knowledge else None
            ),
        )
        plies = 2 * (state.scenario.turns - state.turn) + 1 + (side < len(state.forces) - 1)
        close_squares(self.model, plies, unknown, state.holding_sides())
        if ignored:
            self.model.squares["closed"][ignored] = True

    def aims(self) -> dict[int, int]:
        """The holding that calls for each of the side's takers, if any does. The others stand still."""
        slots = np.empty(len(self.model.takers), np.int64)
        muster(self.model, slots, np.empty(len(self.cells)))
        called = zip(self.units, slots.tolist()[1:], strict=True)
        return {unit: self.cells[slot] for unit, slot in called if slot != NONE}

    def _takers(self, units: list[int]) -> Records:
        state, rows = self.state, list[bytes]()
        known: dict[object, bytes] = state.cached(RULES, ("takers", self._usual, state.phasing), dict)
        counters, profile, damage, at = state.units, state.profile, state.damage, state.at
        for unit in units:
            counter = counters[unit]
            key = profile[unit], counter.move_ticks, counter.strengths, counter.defenses, damage[unit]
            row = known.get(key) or known.setdefault(key, self._taker(unit)[: -_NOW.size])
            rows.append(row + _NOW.pack(at[unit] if rows else NONE, ticks_to_spend(state, unit)))
        return np.frombuffer(bytearray().join(rows), TAKER)

    def _taker(self, unit: int) -> bytes:
        state, counter, taker = self.state, self.state.units[unit], np.zeros(1, TAKER)
        taker["attack"], taker["defense"] = float(state.strength(unit)), float(state.defense(unit))
        taker["hits"], taker["damage"] = state.hits_left(unit), max(counter.kind.damage, 1)
        taker["worth"] = (
            price(state, counter.type) / max(price(state, self._usual), 1) * taker["hits"] / counter.kind.hits
        )
        taker["ticks"], taker["speed"] = march_ticks(state, unit), 1 / pace_of(state, unit)
        taker["side"], taker["costs"] = counter.side != state.phasing, cost_class(state, unit)
        return taker.tobytes()

    def steps(self, log: list[list[int]]) -> list[Step]:
        """The marches and the attack in a log of the model's decisions."""
        return [
            Step(self.units[number - 1], [*rows][-1][1], deed == ATTACKED)
            for (number, deed), rows in groupby(log, lambda row: (row[0], row[2]))
            if deed != STAYED
        ]


def holding_records(state: Position, usual: str) -> Records:
    """Each is supposed to build the cheapest takers, after what it has in hand."""
    blank, *works = state.cached(TERRAIN, ("works", usual), _works, state, usual)
    holdings = copied(blank)
    in_hand = np.frombuffer(state.builds, np.int16), np.frombuffer(state.work_done, np.int64)
    note_holdings(holdings, state.phasing, state.controllers(), *in_hand, *works)
    return holdings


def _works(state: Position, usual: str) -> tuple[Records, Floats, Floats]:
    """The holdings' records, the parts of work that each does a turn, and the turns to its next taker.

    Those turns are listed by the type that it has just begun.
    """
    cells, types = holding_cells(state), state.scenario.rules.data.types
    holdings, rates, turns = (
        np.zeros(len(cells), HOLDING),
        np.empty(len(cells)),
        np.empty((len(cells), len(types))),
    )
    for slot, cell in enumerate(cells):
        rate, needs = max(float(output(state, cell)), 1e-6) if state.builds else 1.0, buildable(state, cell)
        period, rates[slot] = min(needs.get(usual, _NEVER) / rate, _NEVER), rate * state.scenario.work_parts
        holdings["cell"][slot], holdings["period"][slot] = cell, period
        turns[slot] = [
            min(needs.get(type, _NEVER) / rate, _NEVER) + period * (role_of(state, type) is not Role.TAKER)
            for type in types
        ]
    return holdings, rates, turns


def _war_record(state: Position) -> Records:
    data, grid, war = state.scenario.rules.data, state.terrain.grid, np.zeros(1, WAR)
    assert data.duel and data.holdings
    war["directions"], war["offsets"][0, : grid.directions] = grid.directions, grid.offsets
    war["fee"], war["defense"] = max(state.scenario.ticks(data.duel.cost), 1), float(data.holdings.defense)
    war["hits"], war["damage"] = data.holdings.hits, max(data.holdings.damage, 1)
    return war


def _covers(state: Position, profile: Profile) -> Records:
    kinds = state.terrain.step_kinds
    covers = np.ones(int(kinds.max()) + 1, np.float32)
    for kind in np.flatnonzero(np.bincount(kinds.ravel())[1:]).tolist():
        covers[kind + 1] = step_terms(state, profile, profile, kind + 1).defense
    return covers[kinds]
