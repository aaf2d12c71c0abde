"""Setting out the land war for the model's kernels, and reading back what they plan."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from sim.agents.planner.distances import goal_fields
from sim.agents.planner.duel.kernels.layout import (
    ATTACKED,
    HOLDING,
    NEUTRAL,
    SQUARE,
    STAYED,
    TAKER,
    WAR,
    Model,
)
from sim.agents.planner.duel.outlook import unexplored
from sim.agents.planner.duel.roles import Role, price, role_of
from sim.agents.planner.kernels.layout import NONE, Records, copied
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
from sim.scenario.scenario import NOBODY
from sim.scenario.units import Profile

_MOST_TAKERS = 30_000
_NEVER = 1e6  # turns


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


def _taker_types(state: Position) -> set[str]:
    return {type for type in state.scenario.rules.data.types if role_of(state, type) is Role.TAKER}


class LandWar:
    """The `model` of a position. Its taker `n + 1` is `units[n]`."""

    def __init__(self, state: Position, units: list[int]) -> None:
        self.state, self.units, side = state, units, state.phasing
        self.cells = holding_cells(state)
        pattern = min(units, key=lambda unit: (price(state, state.units[unit].type), state.damage[unit]))
        self._usual = state.units[pattern].type
        takers = self._takers([pattern, *units])
        unknown, squares = unexplored(state), np.zeros(len(state.control), SQUARE)
        squares["closed"] = unknown | ((state.holding_sides() != NOBODY) & ~state.terrain.holdings)
        squares["closed"][takers["cell"][1:]] = False
        war = copied(state.cached(RULES, "war record", _war_record, state))
        war["plies"] = 2 * (state.scenario.turns - state.turn) + 1 + (side < len(state.forces) - 1)
        war["veiled"], war["count"] = unknown.any(), len(takers)
        closed = unknown if state.knowledge else None
        self.model = Model(
            war,
            squares,
            holding_records(state, self._usual),
            takers,
            *state.terrain.cost_arrays(),
            state.cached(TERRAIN, ("covers", state.profile[pattern]), _covers, state, state.profile[pattern]),
            goal_fields(state, side, self.cells, takers["costs"].tolist(), closed),
        )

    def _takers(self, units: list[int]) -> Records:
        state, rows = self.state, []
        known: dict[object, bytes] = state.cached(RULES, ("taker records", self._usual), dict)
        for unit in units:
            counter = state.units[unit]
            key = (
                state.profile[unit],
                counter.move_ticks,
                counter.strength,
                state.damage[unit],
                state.phasing,
            )
            rows.append(known.get(key) or known.setdefault(key, self._taker(unit)))
        takers = np.frombuffer(bytearray().join(rows), TAKER)
        takers["cell"] = [NONE, *[state.at[unit] for unit in units[1:]]]
        takers["left"] = [
            0 if state.profile[u].side != state.phasing or state.has_moved[u] else ticks_left(state, u)
            for u in units
        ]
        return takers

    def _taker(self, unit: int) -> bytes:
        state, counter, taker = self.state, self.state.units[unit], np.zeros(1, TAKER)
        taker["attack"], taker["defense"] = float(state.strength(unit)), float(state.defense(unit))
        taker["hits"], taker["damage"] = state.hits_left(unit), max(counter.kind.damage, 1)
        taker["worth"] = (
            price(state, counter.type) / max(price(state, self._usual), 1) * taker["hits"] / counter.kind.hits
        )
        taker["ticks"], taker["speed"] = counter.move_ticks, 1 / max(counter.move_ticks, 1)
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
    side, cells = state.phasing, holding_cells(state)
    blank, works = state.cached(TERRAIN, ("works", usual), _works, state, cells, usual)
    holdings, control, builds = copied(blank), state.control, state.builds
    holdings["owner"] = [NEUTRAL if control[cell] == NOBODY else control[cell] != side for cell in cells]
    holdings["wait"] = [
        max(turns[builds[cell]] - state.work_done[cell] / rate, 1)
        if builds and builds[cell] != NONE
        else period + (control[cell] != side)
        for cell, period, (rate, turns) in zip(cells, blank["period"].tolist(), works, strict=True)
    ]
    return holdings


def _works(state: Position, cells: list[int], usual: str) -> tuple[Records, list[tuple[float, list[float]]]]:
    """The holdings' records, and for each the parts of work done a turn and the turns to its next taker.

    Those turns are listed by the type that it has just begun.
    """
    holdings, works = np.zeros(len(cells), HOLDING), []
    for holding, cell in zip(holdings, cells, strict=True):
        rate, needs = max(float(output(state, cell)), 1e-6) if state.builds else 1.0, buildable(state, cell)
        holding["cell"], holding["period"] = cell, (period := min(needs.get(usual, _NEVER) / rate, _NEVER))
        turns = [
            min(needs.get(type, _NEVER) / rate, _NEVER) + period * (role_of(state, type) is not Role.TAKER)
            for type in state.scenario.rules.data.types
        ]
        works.append((rate * state.scenario.work_parts, turns))
    return holdings, works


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
