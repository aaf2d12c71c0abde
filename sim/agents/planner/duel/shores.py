"""The few hexes at which ferries may call this turn. Others are drawn next turn, so that plans can drift."""

from collections.abc import Sequence

import numpy as np

from sim.agents.planner.duel.outlook import Outlook, Turns
from sim.agents.planner.duel.roles import Role
from sim.engine import cost_class, enterable

BLIND_WALK = 9.0  # turns from the edge of the unknown to a holding that may be in it
_BLOCK = 7  # hexes across, of the unexplored country that makes one hope
_LEAST_HOPE = 15  # unexplored hexes
_SPACING = 3
_NEAR = 4.0  # turns of sailing, within which one berth is about as likely to be drawn as another


class Shores:
    """`berths` start with the ferries' own cells. `hopes` are the unexplored ones, each with its area.

    `to_aims` and `walker` are for the usual taker. `fleets` are the ferries, by their cost class.
    """

    def __init__(self, outlook: Outlook, walker: int, to_aims: Turns, kept: Sequence[int], most: int) -> None:
        """The cells that are `kept` stay berths if they can, and others are drawn up to `most`."""
        state, ferries = outlook.state, outlook.own(Role.FERRY)
        self._outlook, self.to_aims, hopes = outlook, to_aims, _hopes(outlook)
        self._land = enterable(state.terrain, state.profile[walker].words) & ~outlook.unexplored
        self._land[outlook.prizes] = False
        takers = outlook.own(Role.TAKER)
        shipped = {type for ferry in ferries for type in state.units[ferry].kind.carries}
        staying = {state.at[unit] for unit in takers if state.units[unit].type not in shipped}
        self._land[list(staying.difference(outlook.holdings))] = False  # they would block a quay for ever
        ours = [state.at[unit] for unit in takers] + outlook.holdings
        self.to_takers = outlook.turns_to(walker, sorted({cell for cell in ours if self._land[cell]}))
        walking = np.where(
            outlook.unexplored | state.terrain.holdings, np.inf, np.minimum(to_aims, self.to_takers)
        )
        walking[list(hopes)], walking[outlook.prizes] = BLIND_WALK, np.inf
        self.fleets: dict[int, list[int]] = {}
        for ferry in ferries:
            self.fleets.setdefault(cost_class(state, ferry), []).append(ferry)
        homes = [state.at[ferry] for ferry in ferries]
        sailing = np.min([self._sailing(fleet) for fleet in self.fleets.values()], axis=0)
        remoteness = np.where(sailing <= outlook.turns_left, (sailing + _NEAR) * (walking + 1), np.inf)
        self.berths = list(dict.fromkeys([*homes, *(cell for cell in kept if remoteness[cell] < np.inf)]))
        self._draw(remoteness, most + len(homes))
        self.hopes = {cell: hopes[cell] for cell in self.berths if cell in hopes}

    def _sailing(self, fleet: list[int]) -> Turns:
        state = self._outlook.state
        turns = self._outlook.turns_to(fleet[0], [state.at[ferry] for ferry in fleet])
        return np.where(enterable(state.terrain, state.profile[fleet[0]].words), turns, np.inf)

    def _draw(self, remoteness: Turns, most: int) -> None:
        """Berths are spaced out, but one for loading does not stand for one for landing."""
        outlook, cells = self._outlook, np.flatnonzero(remoteness < np.inf)
        uses = (self.to_aims < np.inf) + 2 * (self.to_takers < np.inf)
        cells = cells[(remoteness[cells] * outlook.whims.draws(len(cells))).argsort(kind="stable")]
        while len(cells) and len(self.berths) < most:
            if (cell := int(cells[0])) not in self.berths:
                self.berths.append(cell)
            cells = cells[(outlook.grid.distances(cell, cells) >= _SPACING) | (uses[cells] & ~uses[cell] > 0)]

    def quay(self, berth: int) -> list[int]:
        """The hexes from which takers could board there."""
        return [cell for cell in self._outlook.beside([berth]) if self._land[cell]]


def _hopes(outlook: Outlook) -> dict[int, int]:
    """For each block of the map, the cell in the midst of what is unexplored there, and how much that is."""
    grid, cells = outlook.grid, np.flatnonzero(outlook.unexplored)
    places = grid.axial[cells].astype(np.int64)
    _, blocks, areas = np.unique((places // _BLOCK) @ (grid.size, 1), return_inverse=True, return_counts=True)
    sums = np.stack([np.bincount(blocks, each) for each in places.T], axis=1)
    from_middle = np.abs(places * areas[blocks, None] - sums[blocks]).sum(axis=1)
    middles = cells[np.lexsort((from_middle, blocks))[np.cumsum(areas) - areas]]
    return {
        cell: area for cell, area in zip(middles.tolist(), areas.tolist(), strict=True) if area >= _LEAST_HOPE
    }
