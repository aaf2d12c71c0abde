"""What more takers would win on each stretch of land, which is what a ferry's voyage is for."""

from collections.abc import Sequence

import numpy as np

from sim.agents.planner.duel.campaign import Aim
from sim.agents.planner.duel.outlook import Outlook, Turns
from sim.agents.planner.duel.roles import Role
from sim.agents.planner.kernels.layout import Floats
from sim.engine import ASHORE

_PATIENCE = 15.0  # turns, after which a prize is worth a quarter
_DIGITS = 9  # sums are rounded, because machines add in different orders


class Prospects:
    """`walks` is `[aim, cell]`: turns on foot. Each further taker on a land wins less of what is there."""

    def __init__(self, outlook: Outlook, aims: Sequence[Aim], walks: Turns) -> None:
        state, self._turns_left, self._walks = outlook.state, outlook.turns_left, walks
        self._is_joined = joined = walks < np.inf
        self._prizes = np.array([aim.prize for aim in aims])
        self._efforts = (joined[:, [aim.cell for aim in aims]] * [aim.effort for aim in aims]).sum(axis=1)
        ashore = [state.at[unit] for unit in outlook.own(Role.TAKER) if state.carrier[unit] == ASHORE]
        self._hands = joined[:, ashore + outlook.holdings].sum(axis=1)  # a holding will build one

    def worth(self, takers: int, cells: Sequence[int], delays: Turns | float = 0.0) -> Floats:
        """In holdings: of so many more takers setting out from each of the cells, after its delay."""
        hands, efforts = self._hands, self._efforts + 1e-9
        gains = self._prizes * ((hands + takers) / (hands + takers + efforts) - hands / (hands + efforts))
        turns = self._walks[:, cells] + delays
        slowness = 1 + turns / _PATIENCE
        worth: Floats = (gains[:, None] * (turns <= self._turns_left) / (slowness * slowness)).sum(axis=0)
        return worth.round(_DIGITS)

    def send(self, takers: int, cell: int) -> None:
        """Count on so many setting out from a cell; or, if negative, no longer."""
        self._hands = self._hands + takers * self._is_joined[:, cell]

    def shores(self, moorings: Turns) -> list[int]:
        """Those of the cells with finite `moorings` from which some aim can be walked to."""
        cells: list[int] = np.flatnonzero((moorings < np.inf) & self._is_joined.any(axis=0)).tolist()
        return cells

    def to_nearest(self) -> Turns:
        turns: Turns = self._walks.min(axis=0, initial=np.inf)
        return turns
