"""Keeping watch on the country round the enemy's holdings, from which its ships and takers set out."""

import numpy as np
from numpy.typing import NDArray

from sim.agents.planner.duel.outlook import Outlook
from sim.board.board import Layer
from sim.engine import Position, sight_of
from sim.paths.surroundings import surroundings

_STEPS = 10  # from a holding
_TURNS_BETWEEN = 3  # looks at one hex


class Watch:
    """For each side, the turn in which each hex was last seen, as its idle aircraft looked about them."""

    def __init__(self) -> None:
        self._turns: dict[int, NDArray[np.int32]] = {}

    def overdue(self, outlook: Outlook, state: Position) -> Layer:
        """The hexes that are due for another look, once those now in sight have been noted."""
        turns = self._turns.get(outlook.side)
        if turns is None or len(turns) != outlook.grid.size or turns.max() > state.turn:  # another game
            turns = self._turns[outlook.side] = np.zeros(outlook.grid.size, np.int32)
        turns[sight_of(state, outlook.side)] = state.turn
        foes = outlook.enemy_holdings
        beat = surroundings(outlook.grid, state.terrain.present, foes, [_STEPS] * len(foes))
        overdue: Layer = beat & ~state.terrain.holdings & (turns <= state.turn - _TURNS_BETWEEN)
        return overdue
