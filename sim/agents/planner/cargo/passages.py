"""How soon a carrier could get a unit to a goal, and where it would pick it up and set it down."""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

import numpy as np

from sim.agents.planner.distances import turns_from
from sim.agents.planner.gaits import march_ticks, pace_of
from sim.agents.planner.kernels.layout import FAR, Floats
from sim.board.board import Layer
from sim.engine import ASHORE, Position, of_others

_SLACK = 1e-6  # turns
_TIDINESS = 0.01  # of a turn, for each turn under way: of equal passages, the shortest


class Passage(NamedTuple):
    """The unit is aboard after so many turns of `boarding`, and at its `goal` after `turns`.

    Those include some that only stand for its `peril`.
    """

    turns: float
    goal: int
    pickup: int
    drop: int
    boarding: float
    peril: float


class Passages:
    """For one side's units, going round the others'. All but the `ready` ones have had this turn's move.

    `perils` are the turns that it is worth losing so as not to stop in each cell.
    """

    def __init__(self, state: Position, side: int, ready: Collection[int], perils: Floats) -> None:
        self._position, self._ready, self.perils = state, ready, perils
        self._held = of_others(state.holding_sides(), side)
        self._turns, self._meeting = cache(self._find_turns), cache(self._find_meeting)
        self._to_board, self._is_full = cache(self._find_to_board), cache(self._find_is_full)
        self._alike: dict[object, int] = {}

    def toward(self, unit: int, *cells: int) -> Floats:
        """`[cell]`: the unit's turns to the nearest of some cells."""
        return self._turns(self._like(unit), cells, True)

    def on_foot(self, unit: int, goal: int) -> float:
        """Cargo that has been carried into its goal must be carried out, to walk in."""
        here = self._position.at[unit]
        if here == goal and self._position.carrier[unit] != ASHORE:
            return FAR
        return float(self._delay(unit) + self.toward(unit, goal)[here])

    def boarding(self, carrier: int, unit: int) -> Floats:
        """`[cell]`: the turn on which the unit could board there, counting this one as 1."""
        return self._meeting(carrier, unit)[0]

    def best(self, carrier: int, unit: int, goal: int) -> Passage:
        """Its `turns` are `FAR` or more if there is none."""
        state, (boarding, sailing) = self._position, self._meeting(carrier, unit)
        ashore = self.toward(unit, goal) + self.perils + FAR * self._is_full(carrier)
        ashore[goal] = FAR  # only a unit that walks in holds it
        first = int((sailing + self.perils + _TIDINESS * boarding).argmin())
        outward = self._turns(self._like(carrier), (first,), False)
        drop = int((np.maximum(_whole(outward) - 1, 0) + ashore + _TIDINESS * outward).argmin())
        onward = self.toward(carrier, drop)
        # It walks off in the turn of the carrier's last move, unless it boarded in that turn.
        turns = np.maximum(sailing + _whole(onward) - 2, boarding) + ashore[drop]
        may_wait = state.carrier[unit] != carrier or carrier not in self._ready
        turns += may_wait * self.perils
        coming = self._turns(self._like(carrier), (state.at[carrier],), False)
        pickup = int((turns + _TIDINESS * (onward + coming / 2)).argmin())
        peril = self.perils.item(drop) + may_wait * self.perils.item(pickup)
        return Passage(round(turns.item(pickup), 6), goal, pickup, drop, boarding.item(pickup), peril)

    def _delay(self, unit: int) -> int:
        return unit not in self._ready

    def _like(self, unit: int) -> int:
        """The first unit asked about that moves as this one does."""
        return self._alike.setdefault((self._position.profile[unit], march_ticks(self._position, unit)), unit)

    def _find_turns(self, unit: int, cells: tuple[int, ...], reverse: bool) -> Floats:
        barred = self._held.copy()
        barred[list(cells)] = False
        turns = turns_from(self._position, cells, unit, reverse, barred)
        turns[self._held] = FAR
        if not march_ticks(self._position, unit):
            turns[turns > 0] = FAR
        return turns

    def _find_meeting(self, carrier: int, unit: int) -> tuple[Floats, Floats]:
        """By cell, the turns on which the unit could board, and on which the carrier could then leave."""
        state, here = self._position, self._position.at[carrier]
        coming = self._delay(carrier) + _whole(self._turns(self._like(carrier), (here,), False))
        coming[self._is_full(carrier)], coming[here] = FAR, 0
        if state.carrier[unit] == carrier:
            boarding = np.full(len(coming), 2 * FAR)
            boarding[here] = self._delay(unit)
        else:
            boarding = np.maximum(coming, self._delay(unit) + _whole(self._to_board(unit)))
        return boarding, np.maximum(np.maximum(boarding, coming + 1), self._delay(carrier) + 1)

    def _find_to_board(self, unit: int) -> Floats:
        """It must step in from a neighbour, so not in its own hex."""
        state, cargo = self._position, self._position.scenario.rules.data.cargo
        assert cargo
        walking = self._turns(self._like(unit), (state.at[unit],), False)
        turns, grid = walking.copy(), state.terrain.grid
        for direction in range(grid.directions):
            np.minimum(turns, grid.from_neighbour(walking, direction), out=turns)
        turns += min(max(state.scenario.ticks(cargo.cost), 1) / pace_of(state, unit), 1)
        turns[state.at[unit]] = FAR
        return turns

    def _find_is_full(self, carrier: int) -> Layer:
        state = self._position
        load = np.frombuffer(state.load, np.int32) + state.profile[carrier].size
        is_full: Layer = load > state.terrain.stacking_limits
        is_full[state.at[carrier]] = False
        return is_full


def _whole(turns: Floats) -> Floats:
    return np.ceil(turns - _SLACK)
