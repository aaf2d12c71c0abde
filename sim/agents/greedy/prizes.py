"""What holding each hex is worth, in strength points."""

from functools import cached_property

import numpy as np

from sim.agents.greedy.forecast import Floats
from sim.agents.greedy.weights import Weights
from sim.board.board import Layer
from sim.engine import RULES, TERRAIN, Position, objectives, sources, supplied_set
from sim.paths.cellsets import unpack
from sim.scenario.scenario import Scenario

_LONG_GAME = 4  # turns; with fewer left, units matter less and hexes more
_MOST_SOURCES = 12  # a side with more is not hurt by losing one


def supplied_cells(state: Position, side: int) -> Layer:
    return unpack(supplied_set(state, side), len(state.control))


class _Strengths(dict[int, float]):
    def __init__(self, state: Position) -> None:
        self._state = state

    def __missing__(self, unit: int) -> float:
        strength = self[unit] = float(self._state.strength(unit))
        return strength


class Stakes:
    """What one side now stands to win and lose. `typical` is the mean unit's strength."""

    def __init__(self, state: Position, side: int, weights: Weights) -> None:
        self.state, self.side, self.weights = state, side, weights
        self.turns_left = state.scenario.turns - state.turn
        self.enemy_replies = self.turns_left > 0 or state.phasing < len(state.forces) - 1
        self.future = min(1.0, self.turns_left / _LONG_GAME)
        self.strength = _Strengths(state)
        self.typical = state.cached(RULES, "greedy typical", _typical, state.scenario)

    @cached_property
    def friends(self) -> list[int]:
        return self._holders(self.side)

    @cached_property
    def enemies(self) -> list[int]:
        sides = range(len(self.state.forces))
        return [unit for side in sides if side != self.side for unit in self._holders(side)]

    def _holders(self, side: int) -> list[int]:
        profile = self.state.profile
        return [unit for unit in self.state.forces[side] if not profile[unit].pool]

    @cached_property
    def prize(self) -> Floats:
        """`[cell]`: victory hexes, and supply sources while there is time for them to matter."""
        scenario, weights = self.state.scenario, self.weights
        points, stake, source_shares = self.state.cached(
            TERRAIN, "greedy prizes", lambda: _prizes(self.state)
        )
        share = stake / (self.typical * max(len(scenario.units), 1))
        points_per_strength = float(scenario.victory.losses) + share * (0.2 + 1.3 * self.future) or 1.0
        victory = points * (weights.objectives * (2 - self.future) / points_per_strength)
        return victory + source_shares * (weights.sources * self.typical * self.future)

    def is_sole_garrison(self, unit: int) -> bool:
        cell = self.state.at[unit]
        return bool(self.prize[cell]) and self.state.holders(cell) == [unit]


def _typical(scenario: Scenario) -> float:
    strengths = [u.strength for u in scenario.units if not scenario.profiles.of(u).pool]
    return float(sum(strengths) / max(len(strengths), 1)) or 1.0


def _prizes(state: Position) -> tuple[Floats, float, Floats]:
    """Victory points by cell, their total, and each source's share of its side's supply."""
    points, shares = np.zeros((2, len(state.control)))
    for cell, worth in objectives(state).items():
        points[cell] = worth
    for side, listed in enumerate(state.scenario.sources):
        cells = np.flatnonzero(sources(state, side, False, "enemy")) if listed else ()
        if 0 < len(cells) <= _MOST_SOURCES:
            shares[cells] += 1 / len(cells)
    return points, float(points.sum()), shares
