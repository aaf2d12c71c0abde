"""Keeping watch on the country round the enemy's holdings, from which its ships and takers set out."""

import numpy as np

from sim.agents.planner.duel.outlook import Outlook
from sim.board.board import Layer
from sim.engine import Position, sight_of
from sim.paths.surroundings import surroundings

_STEPS = 10  # from a holding
_TURNS_BETWEEN = 3  # looks at one hex


class Watch:
    """Remembers when each hex was last in sight."""

    def __init__(self) -> None:
        self._turns = np.zeros(0, np.int32)

    def overdue(self, outlook: Outlook, state: Position) -> Layer:
        """The hexes that are due for another look, once those now in sight have been noted."""
        if len(self._turns) != outlook.grid.size or self._turns.max() > state.turn:  # another game
            self._turns = np.zeros(outlook.grid.size, np.int32)
        self._turns[sight_of(state, outlook.side)] = state.turn
        foes = outlook.enemy_holdings
        beat = surroundings(outlook.grid, state.terrain.present, foes, [_STEPS] * len(foes))
        overdue: Layer = beat & ~state.terrain.holdings & (self._turns <= state.turn - _TURNS_BETWEEN)
        return overdue
