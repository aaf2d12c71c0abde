"""Narrow places in lines of supply: the enemy's, to starve stacks that we could not shift, and our own."""

import numpy as np

from sim.agents.planner.distances import turns_from
from sim.agents.planner.kernels.layout import FAR, Records
from sim.agents.planner.stakes import Stakes
from sim.engine import sources, supply_cut

_MOST_BESIEGED = 3  # stacks
_NARROW = 2  # hexes


def necks(stakes: Stakes, walls: list[int], cells: Records) -> dict[int, float]:
    """The hexes that would cut such a stack off, if we have a unit for each, and what each is worth."""
    state, found = stakes.state, dict[int, float]()
    walls = sorted(walls, key=stakes.prize.item, reverse=True)
    for wall in walls[:_MOST_BESIEGED] if state.scenario.rules.data.supply else ():
        holders = state.holders(wall)
        hexes = cut.hexes if (cut := supply_cut(state, holders[0], len(stakes.friends))) else ()
        starved = stakes.future * sum(map(stakes.strength, holders)) * state.scenario.rules.judges_supply
        worth = starved + cells["their_ration"].item(wall)
        for label in hexes if worth and len(hexes) <= len(stakes.friends) else ():
            cell = state.scenario.board.cell(label)
            found[cell] = found.get(cell, 0.0) + worth / len(hexes)
    return found


def lifeline(stakes: Stakes, cells: Records, is_fatal: bool) -> dict[int, float]:
    """If our furthest unit's line is narrow, its hex that the enemy could reach first, with its worth."""
    state, side = stakes.state, stakes.side
    if not (stakes.enemies and stakes.is_column and state.scenario.sources[side]):
        return {}
    home = turns_from(state, sources(state, side, True).nonzero()[0], stakes.usual)
    unit = max(stakes.friends, key=lambda each: home[state.at[each]])
    length = home[state.at[unit]]
    if length >= FAR or not (cut := supply_cut(state, unit, _NARROW)) or not 0 < len(cut.hexes) <= _NARROW:
        return {}
    out = turns_from(state, [state.at[unit]], stakes.usual, reverse=True)
    cell = int(np.where(home + out <= length + 1e-6, cells["enemy_turns"], np.inf).argmin())
    beyond = [each for each in stakes.friends if home[state.at[each]] > home[cell] + 1]
    worth = stakes.future * sum(map(stakes.strength, beyond)) * (is_fatal and not stakes.is_pressed)
    worth += sum(cells["our_ration"][(home > home[cell]) & (cells["our_ration"] > 0)].tolist())
    return {cell: worth} if stakes.control[cell] == side else {}
