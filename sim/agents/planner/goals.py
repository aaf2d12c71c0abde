"""The prizes that a draft makes for, the ways to them, and each unit's goal among them."""

from collections.abc import Callable, Mapping

import numpy as np

from sim.agents.planner.distances import ticks_from, turns_from
from sim.agents.planner.journeys import journey_fields
from sim.agents.planner.kernels.goals import share_out
from sim.agents.planner.kernels.layout import FAR, GOAL, NONE, Ground, Records
from sim.agents.planner.kernels.walls import find_walls
from sim.agents.planner.rides import crossings
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.tables import outcome_table
from sim.engine import RULES, Ints, cost_class
from sim.paths import UNREACHED

_MOST_GOALS = 32
_MOST_SHARINGS = 4  # units are shared out again when the ways to their goals prove longer
Detours = Mapping[int, Ints]
NO_DETOURS: Detours = {}


class Goals:
    """`fields` are as from `goal_fields`, and `lags` the turns from each unit of ours to its goal.

    `detours` has the usual unit's ticks from each cell to some goals, round the enemy's walls.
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
        classes, lags = units["costs"].tolist(), np.zeros(len(self._places))
        self.fields = journey_fields(stakes, self.cells, classes)
        self.detours: dict[int, Ints] = {}
        self.embarking, beaches = crossings(stakes)
        walls = _walls(stakes, rules, units, ground)
        for _ in range(_MOST_SHARINGS):
            share_out(rules, cells, units, goals, self.fields, self.embarking, beaches, usual, lags)
            sought = set(units["goal"].tolist()) - {NONE} if walls else ()
            slots = [
                s
                for s in sought
                if stakes.control[self.cells[s]] != stakes.side and self.cells[s] not in self.detours
            ]
            if not slots:
                break
            self._go_round(walls, sorted(slots), set(classes[: len(self._places)]))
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

    def _go_round(self, walls: list[int], slots: list[int], classes: set[int]) -> None:
        """Lead the ways to some goals round the walls, and if possible their zones. There may be none."""
        state, side, fields = self._stakes.state, self._stakes.side, self.fields.copy()
        costs, held = cost_class(state, self._stakes.usual), np.zeros(len(state.control), bool)
        held[walls] = True
        zoned = held.copy()
        if state.scenario.rules.data.zones:
            near = {cell for wall in walls for _, cell in state.terrain.neighbours(wall)}
            zoned[[*near.difference(self.cells)]] = True
        for slot in slots:
            goal, ticks = self.cells[slot], np.full(len(held), UNREACHED, np.int32)
            for barred in () if held[goal] else (zoned, held):
                if (ticks := ticks_from(state, side, costs, [goal], True, barred))[
                    self._places
                ].min() < UNREACHED:
                    for each in classes:
                        own = ticks if each == costs else ticks_from(state, side, each, [goal], True, barred)
                        np.copyto(fields[each, :, slot], own, where=own != UNREACHED)
                    break
            else:
                self.records["is_walled"][slot] = held[goal] or self._is_by_land(goal)
            self.detours[goal] = ticks
        self.fields = fields

    def _is_by_land(self, goal: int) -> bool:
        return bool(turns_from(self._stakes.state, self._places, self._stakes.usual)[goal] < FAR)


def _walls(stakes: Stakes, rules: Records, units: Records, ground: Ground) -> list[int]:
    state, side, walls = stakes.state, stakes.side, np.empty(len(units), np.int64)
    coming = float(sum([state.strength(unit) for unit in state.waiting if state.units[unit].side == side]))
    outcomes = state.cached(RULES, "outcomes", outcome_table, state.scenario)
    count = find_walls(rules, units, ground, outcomes, stakes.friends.index(stakes.usual), coming, walls)
    cells: list[int] = walls[:count].tolist()
    return cells
