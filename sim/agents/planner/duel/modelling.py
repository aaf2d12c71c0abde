"""Setting out the land war for the model's kernels, and reading back what they plan."""

from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sim.agents.planner.distances import goal_fields
from sim.agents.planner.duel.kernels.layout import FREE, HOLDING, NEUTRAL, SQUARE, TACTICS, TAKER, WAR, Model
from sim.agents.planner.duel.kernels.turns import plan_steps
from sim.agents.planner.duel.outlook import unexplored
from sim.agents.planner.duel.roles import Role, price, role_of
from sim.agents.planner.duel.tactics import Tactics
from sim.agents.planner.kernels.layout import FAR, NONE, Records
from sim.agents.planner.terms import step_terms
from sim.engine import (
    ASHORE,
    RULES,
    TERRAIN,
    Position,
    buildable,
    cost_class,
    output,
    ticks_left,
    work_in_hand,
)
from sim.scenario.scenario import NOBODY
from sim.scenario.units import Profile

_REACH_UNDER_FOG = 10.0  # turns; a taker with no holding so near does better to explore
_ORDERS_LAST = 10  # plies
_LONGEST_LOG = 256
_MOST_TAKERS = 30_000


class Step(NamedTuple):
    """A march through some cells, or an attack on one."""

    unit: int
    cells: tuple[int, ...]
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
    """The `model` of a position. Its taker `n + 1` is `units[n]`; those that are `done` do not move."""

    def __init__(self, state: Position, units: list[int], done: Collection[int], seed: int) -> None:
        self.state, self.units, side = state, units, state.phasing
        self.cells: list[int] = state.cached(TERRAIN, "holding cells", _holding_cells, state)
        pattern = min(units, key=lambda unit: (price(state, state.units[unit].type), state.damage[unit]))
        self._usual = state.units[pattern].type
        takers = self._takers([pattern, *units], done)
        unknown, squares = unexplored(state), np.zeros(len(state.control), SQUARE)
        squares["closed"] = unknown | ((state.holding_sides() != NOBODY) & ~state.terrain.holdings)
        squares["closed"][takers["cell"][1:]] = False
        war = state.cached(RULES, "war record", _war_record, state).copy()
        war["plies"] = plies = 2 * (state.scenario.turns - state.turn) + 1 + (side < len(state.forces) - 1)
        war["reach"], war["count"] = _REACH_UNDER_FOG if unknown.any() else 10 * FAR, len(takers)
        war["ordered_until"], war["seed"] = plies - _ORDERS_LAST, seed
        closed = unknown if state.knowledge else None
        self.model = Model(
            war,
            squares,
            self._holdings(),
            takers,
            np.empty(len(takers), np.int32),
            *state.terrain.cost_arrays(),
            state.cached(TERRAIN, ("covers", state.profile[pattern]), _covers, state, state.profile[pattern]),
            goal_fields(state, side, self.cells, takers["costs"].tolist(), closed),
        )

    def _takers(self, units: list[int], done: Collection[int]) -> Records:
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
            0
            if state.profile[u].side != state.phasing or state.has_moved[u] or u in done
            else ticks_left(state, u)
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
        taker["side"], taker["costs"], taker["order"] = (
            counter.side != state.phasing,
            cost_class(state, unit),
            FREE,
        )
        return taker.tobytes()

    def _holdings(self) -> Records:
        """Each is supposed to build the cheapest takers."""
        state, holdings = self.state, np.zeros(len(self.cells), HOLDING)
        rates, periods = state.cached(
            TERRAIN, ("periods", self._usual), _periods, state, self.cells, self._usual
        )
        works, control = work_in_hand(state), state.control
        holdings["cell"], holdings["period"] = self.cells, periods
        holdings["owner"] = [
            NEUTRAL if control[c] == NOBODY else control[c] != state.phasing for c in self.cells
        ]
        holdings["wait"] = [
            max(period - float(works[cell][1]) / rate, 1) if cell in works else period
            for cell, rate, period in zip(self.cells, rates, periods, strict=True)
        ]
        return holdings

    def steps(self, tactics: Tactics) -> list[Step]:
        """The turn's marches as far as its first attack. It leaves only the model's aims fit to be read."""
        log, found = np.empty((_LONGEST_LOG, 3), np.int32), []
        rows = log[: plan_steps(self.model, tactics_record(tactics), log)].tolist()
        for (number, attacks), steps in groupby(rows, lambda row: (row[0], row[2])):
            found.append(Step(self.units[number - 1], tuple([row[1] for row in steps]), bool(attacks)))
        return found

    def aims(self) -> dict[int, int]:
        """The cell of the holding that each of the side's takers has been sent to, if to any."""
        takers = self.model.takers[1:]
        rows = zip(self.units, takers["side"].tolist(), takers["aim"].tolist(), strict=True)
        return {unit: self.cells[aim] for unit, side, aim in rows if not side and aim != NONE}


def tactics_record(*tactics: Tactics) -> Records:
    return np.array(tactics).view(TACTICS).ravel()


def _holding_cells(state: Position) -> list[int]:
    cells: list[int] = np.flatnonzero(state.terrain.holdings).tolist()
    return cells


def _periods(state: Position, cells: list[int], type: str) -> tuple[list[float], list[float]]:
    rates = [max(float(output(state, cell)), 1e-6) if state.builds else 1.0 for cell in cells]
    return rates, [
        buildable(state, cell).get(type, 1e6) / rate for cell, rate in zip(cells, rates, strict=True)
    ]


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
