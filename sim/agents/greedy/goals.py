"""Sharing units out among the objectives to take and to hold."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from sim.agents.greedy.forecast import Floats
from sim.agents.greedy.outlook import FAR, Outlook, turns_from
from sim.agents.greedy.rides import usable_rides
from sim.engine import TERRAIN, Ints, cost_class, hexes_where

_MOST_GOALS = 32
_CROSSING = 2.0  # turns that a ride over water is thought to take
_SCREEN = 0.5  # turns that a defender may stand in front of its goal
_SUPERIORITY = 3.0  # the strength wanted for each defending point
_HUNT = -1  # in place of a goal: the nearest enemy


class Goals:
    """Gives each of the side's units a goal. `vary` gives a factor for each goal's pull."""

    def __init__(self, outlook: Outlook, vary: Callable[[], float]) -> None:
        self.outlook, self.state = outlook, outlook.state
        self.cells = self._chosen()
        self._cell_list = self.cells.tolist()
        self.ours = self.state.controllers()[self.cells] == outlook.side
        self._fields: dict[int, Floats] = {}
        self._goal = dict.fromkeys(outlook.friends, _HUNT)
        if len(self.cells) and outlook.friends:
            self._share_out(np.array([vary() for _ in self.cells]))

    def delay(self, unit: int, cells: Ints) -> Floats:
        """Turns by which the unit would be short of its goal from each cell."""
        goal, to_enemy = self._goal[unit], self.outlook.enemy_turns
        if goal == _HUNT:
            return self._or_by_sea(to_enemy.take(cells), cells)
        turns = self._or_by_sea(self._field(unit)[goal].take(cells), cells)
        if not self.ours[goal] or to_enemy[self.cells[goal]] >= FAR:
            return turns
        detour = turns + np.minimum(to_enemy.take(cells), FAR / 4) - min(to_enemy[self.cells[goal]], FAR / 4)
        return 0.5 * np.maximum(detour, 0) + 0.5 * np.maximum(turns - _SCREEN, 0)

    def lag(self, unit: int) -> float:
        """Turns from the unit to its goal by land."""
        goal, cell = self._goal[unit], self.state.at[unit]
        turns = self.outlook.enemy_turns.item(cell) if goal == _HUNT else self._field(unit).item(goal, cell)
        return min(turns, 2 * _CROSSING)

    def raiders(self, within: float) -> Iterator[tuple[int, list[int]]]:
        """Each goal of ours, with the enemy units so many turns from it, nearest first."""
        enemies = self.outlook.enemies
        for goal in np.flatnonzero(self.ours).tolist():
            turns = self._enemy_turns[:, goal]
            near = np.flatnonzero(turns <= within)
            if len(near):
                yield (
                    self.cells.item(goal),
                    [enemies[n] for n in near[turns[near].argsort(kind="stable")].tolist()],
                )

    @cached_property
    def _enemy_turns(self) -> Floats:
        return self._turns(self.outlook.enemies)

    def _or_by_sea(self, turns: Floats, cells: Ints) -> Floats:
        if self._embarking is None or turns.max() < FAR:
            return turns
        return np.where(turns < FAR, turns, self._embarking.take(cells))

    @cached_property
    def _embarking(self) -> Floats | None:
        """Turns to anywhere that cannot be marched to, for a side that can ride there."""
        state, side = self.state, self.outlook.side
        unit = self.outlook.commonest(self.outlook.friends)
        starts = np.zeros(len(state.control), bool)
        for move in usable_rides(state, side, "movement") + usable_rides(state, side, "redeployment"):
            if move.start:
                starts |= hexes_where(state, side, move.start, state.profile[unit].words)
        cells = np.flatnonzero(starts & (state.controllers() == side)).astype(np.int32)
        return turns_from(self.state, cells, unit, reverse=True) + _CROSSING if len(cells) else None

    def _chosen(self) -> Ints:
        """The prizes; of too many, the most valuable near both sides."""
        outlook = self.outlook
        cells = np.flatnonzero(outlook.prize).astype(np.int32)
        if len(cells) <= _MOST_GOALS or not outlook.friends:
            return cells[:_MOST_GOALS]
        ours = self.state.controllers()[cells] == outlook.side
        places = [self.state.at[unit] for unit in outlook.friends]
        turns = turns_from(self.state, places, outlook.commonest(outlook.friends))[cells]
        pull = outlook.prize[cells] * self._fading(np.where(ours, outlook.enemy_turns[cells] + 1, turns))
        return np.sort(cells[np.argsort(-pull, kind="stable")[:_MOST_GOALS]])

    def _fading(self, turns: Floats) -> Floats:
        return np.exp2(-self.outlook.weights.patience * turns)

    def _field(self, unit: int) -> Floats:
        """`[goal, cell]`: the unit's turns of marching to each goal."""
        if unit not in self._fields:
            self._fields[unit] = self._find_field(unit)
        return self._fields[unit]

    def _find_field(self, unit: int) -> Floats:
        """The terrain keeps the last fields for each kind of unit, since goals change little."""
        state, cells = self.state, self._cell_list
        kind = (
            cost_class(state, unit),
            state.units[unit].move_ticks,
            state.profile[unit].side,
            state.neutral,
        )
        known: dict[object, tuple[list[int], Floats]] = state.cached(TERRAIN, "greedy fields", dict)
        before, fields = known.get((kind, self.outlook.side), ([], np.empty(0)))
        if before != cells:
            old = dict(zip(before, fields, strict=True))
            fields = np.stack([old[c] if c in old else turns_from(state, [c], unit, True) for c in cells])
            known[kind, self.outlook.side] = cells, fields
        return fields

    def _turns(self, units: Sequence[int]) -> Floats:
        """`[unit, goal]`."""
        return np.array([self._field(unit)[:, self.state.at[unit]] for unit in units]).reshape(
            -1, len(self.cells)
        )

    def _share_out(self, variety: Floats) -> None:
        """Nearest first, each unit takes the goal that pulls hardest and is not yet crowded."""
        outlook, strength = self.outlook, self.outlook.strength
        everyone = outlook.friends
        turns = self._turns(everyone)
        if self._embarking is not None:
            by_sea = self._embarking[[self.state.at[unit] for unit in everyone]]
            turns = np.where(turns < FAR, turns, by_sea[:, None])
        pull, need = self._pull_and_need(
            np.array([strength[unit] for unit in everyone]) @ self._fading(turns)
        )
        pulls = pull * variety * self._fading(turns) * (turns <= outlook.turns_left + 1.25)
        given = np.zeros(len(self.cells))
        for slot in np.argsort(-pulls.max(axis=1), kind="stable").tolist():
            now = pulls[slot] / (1 + given * given)
            goal = int(now.argmax())
            if now[goal] > 0.01 * outlook.typical:
                given[goal] += strength[everyone[slot]] / need[goal]
                self._goal[everyone[slot]] = goal

    def _pull_and_need(self, our_weight: Floats) -> tuple[Floats, Floats]:
        """Each goal's importance, and the strength that it calls for."""
        outlook, prize = self.outlook, self.outlook.prize[self.cells]
        turns = self._enemy_turns
        strengths = np.array([outlook.strength[unit] for unit in outlook.enemies])
        nearness = self._fading(2 * turns)
        interest = nearness * prize
        pressure = strengths @ (interest / (interest.sum(axis=1, keepdims=True) + 1e-9))
        defenders = strengths @ self._fading(6 * turns)
        urgency = np.maximum(self._fading(turns.min(axis=0, initial=FAR)), 0.3 * outlook.raid[self.cells])
        hope = np.minimum(1, our_weight / (_SUPERIORITY * defenders + 1e-9))
        pull = prize * np.where(self.ours, outlook.weights.defense * urgency * outlook.enemy_replies, hope)
        need = np.where(self.ours, pressure / 2, _SUPERIORITY * np.maximum(defenders, pressure))
        return pull, need + outlook.typical / 2
