"""What holding each hex is worth, in strength points."""

from functools import cached_property

import numpy as np

from sim.agents.greedy.forecast import Floats
from sim.agents.greedy.weights import Weights
from sim.board.board import Layer
from sim.game.victory import objectives
from sim.paths.cellsets import unpack
from sim.position.state import State
from sim.supply.tracing import sources, supplied_set

_LONG_GAME = 4  # turns; with fewer left, units matter less and hexes more
_MOST_SOURCES = 12  # a side with more is not hurt by losing one


def supplied_cells(state: State, side: int) -> Layer:
    return unpack(supplied_set(state, side), len(state.control))


class Stakes:
    """What one side stands to win and lose at this point in the game."""

    def __init__(self, state: State, side: int, weights: Weights) -> None:
        self.state, self.side, self.weights = state, side, weights
        self.turns_left = state.scenario.turns - state.turn
        self.enemy_replies = self.turns_left > 0 or state.phasing < len(state.forces) - 1
        self.future = min(1.0, self.turns_left / _LONG_GAME)
        self.friends = self._holders(side)
        self.enemies = [
            unit for other in range(len(state.forces)) if other != side for unit in self._holders(other)
        ]
        self.strength = {unit: float(state.strength(unit)) for unit in self.friends + self.enemies}
        self.typical = sum(self.strength.values()) / max(len(self.strength), 1) or 1.0

    def _holders(self, side: int) -> list[int]:
        profile = self.state.profile
        return [unit for unit in self.state.forces[side] if not profile[unit].pool]

    @cached_property
    def prize(self) -> Floats:
        """`[cell]`: victory hexes, and supply sources while there is time for them to matter."""
        state, prize = self.state, np.zeros(len(self.state.control))
        points = objectives(state)
        if points:
            prize[list(points)] = list(map(float, points.values()))
        if stake := prize.sum():
            share = stake / (self.typical * max(len(self.strength), 1))
            points_per_strength = float(state.scenario.victory.losses) + share * (0.2 + 1.3 * self.future)
            prize *= self.weights.objectives * (2 - self.future) / points_per_strength
        for side, listed in enumerate(state.scenario.sources):
            cells = np.flatnonzero(sources(state, side, False, "enemy")) if listed else ()
            if 0 < len(cells) <= _MOST_SOURCES:
                prize[cells] += self.weights.sources * self.typical * self.future / len(cells)
        return prize

    def is_sole_garrison(self, unit: int) -> bool:
        cell = self.state.at[unit]
        return bool(self.prize[cell]) and self.state.holders(cell) == [unit]
