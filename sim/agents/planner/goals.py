"""The prizes that a draft makes for, the ways to them, and each unit's goal among them."""

from collections.abc import Callable, Mapping

import numpy as np

from sim.agents.planner.distances import ticks_from, turns_from
from sim.agents.planner.journeys import journey_fields
from sim.agents.planner.kernels.goals import share_out
from sim.agents.planner.kernels.layout import GOAL, Ground, Records
from sim.agents.planner.kernels.walls import find_walls
from sim.agents.planner.rides import crossings
from sim.agents.planner.stakes import Stakes
from sim.board.board import Layer
from sim.engine import Ints, cost_class
from sim.paths import UNREACHED

_MOST_GOALS = 32
_DETOUR = 0.25  # turns; a shorter one is found by looking a move ahead
Detours = Mapping[int, Ints]
NO_DETOURS: Detours = {}


class Goals:
    """`fields` are as from `goal_fields`, and `lags` the turns from each unit of ours to its goal.

    `detours` has the usual unit's ticks from each cell to those goals to which the straight way is barred.
    """

    def __init__(
        self,
        stakes: Stakes,
        rules: Records,
        cells: Records,
        units: Records,
        ground: Ground,
        vary: Callable[[int], float],
    ) -> None:
        self._stakes, usual = stakes, stakes.friends.index(stakes.usual)
        self._places = [*map(stakes.state.at.__getitem__, stakes.friends)]
        self.cells = self._chosen(cells)
        self.records = goals = np.zeros(len(self.cells), GOAL)
        goals["cell"], goals["keenness"] = self.cells, list(map(vary, self.cells))
        classes, walls = units["costs"].tolist(), np.empty(len(units), np.int64)
        self.fields = journey_fields(stakes, self.cells, classes)
        self.detours: dict[int, Ints] = {}
        state, side = stakes.state, stakes.side
        coming = float(
            sum([state.strength(unit) for unit in state.waiting if state.units[unit].side == side])
        )
        if count := find_walls(rules, units, ground, usual, coming, walls):
            self._go_round(walls[:count].tolist(), set(classes[: len(self._places)]))
        (self.embarking, beaches), lags = crossings(stakes), np.zeros(len(self._places))
        share_out(rules, cells, units, goals, self.fields, self.embarking, beaches, usual, lags)
        self.lags: list[float] = lags.tolist()

    def _chosen(self, records: Records) -> list[int]:
        """The prizes; of too many, the most valuable near both sides."""
        stakes, prize = self._stakes, self._stakes.prize
        cells = prize.nonzero()[0]
        if len(cells) > _MOST_GOALS:
            turns = turns_from(stakes.state, self._places, stakes.usual)[cells]
            is_ours = stakes.state.controllers()[cells] == stakes.side
            turns = np.where(is_ours, records["enemy_turns"][cells] + 1, turns)
            order = np.argsort(-prize[cells] / (1 + turns * turns), kind="stable")
            cells = np.sort(cells[order[:_MOST_GOALS]])
        chosen: list[int] = cells.tolist()
        return chosen

    def _go_round(self, walls: list[int], classes: set[int]) -> None:
        """Lead the ways to prizes round enemy stacks that cannot be shifted, and mark those with no way."""
        state, side, usual = self._stakes.state, self._stakes.side, self._stakes.usual
        barred, control, costs = self._barred_by(walls), self._stakes.control, cost_class(state, usual)
        direct, longer = (
            ticks_from(state, side, costs, self._places, barred=each)[self.cells].tolist()
            for each in (None, barred)
        )
        least, fields = _DETOUR * state.units[usual].move_ticks, self.fields
        for slot, goal in enumerate(self.cells):
            if control[goal] == side:
                continue
            if goal in walls or direct[slot] < longer[slot] == UNREACHED:
                self.records["is_walled"][slot] = True
                self.detours[goal] = np.full(len(barred), UNREACHED, np.int32)
            elif longer[slot] > direct[slot] + least:
                self.fields = fields.copy() if self.fields is fields else self.fields
                for each in classes:
                    ticks = ticks_from(state, side, each, [goal], True, barred)
                    np.copyto(self.fields[each, :, slot], ticks, where=ticks != UNREACHED)
                    if each == costs:
                        self.detours[goal] = ticks

    def _barred_by(self, walls: list[int]) -> Layer:
        """Their hexes, and their zones where a unit cannot work its way through one."""
        state, zones = self._stakes.state, self._stakes.state.scenario.rules.data.zones
        barred = np.zeros(len(state.control), bool)
        if zones and (zones.movement.lock or not zones.movement.zone_to_zone):
            barred[[near for cell in walls for _, near in state.terrain.neighbours(cell)]] = True
            barred[self._places + self.cells] = False
        barred[walls] = True
        return barred
