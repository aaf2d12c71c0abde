"""Narrow places in lines of supply: the enemy's, to starve stacks that we could not shift, and our own."""

import numpy as np

from sim.agents.planner.distances import turns_from
from sim.agents.planner.kernels.layout import FAR, Records
from sim.agents.planner.stakes import Stakes
from sim.engine import sources, supplied_set, supply_cut, without
from sim.paths.cellsets import unpack

_MOST_BESIEGED = 3  # stacks
_NARROW = 2  # hexes
_APART = 2  # hexes; a nearer stack is judged as a battle
_MOST_BLOCKS = 6  # stacks; each takes a trace of supply
_MANY = 0.25  # of our strength
_TURNS_FED = 3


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


def roadblocks(stakes: Stakes, rules: Records) -> dict[int, float]:
    """The enemy stacks away from our units that starve some of them, and what clearing each is worth."""
    state, side = stakes.state, stakes.side
    if not (stakes.is_starving and stakes.turns_left and stakes.enemies):
        return {}
    grid, places = state.terrain.grid, np.array([state.at[unit] for unit in stakes.friends])
    fed = unpack(supplied_set(state, side), grid.size)
    starved = [
        unit for unit in stakes.friends if state.profile[unit].needs_supply and not fed[state.at[unit]]
    ]
    if sum(map(stakes.strength, starved)) < _MANY * stakes.might:
        return {}
    stacks, found = dict.fromkeys(map(state.at.__getitem__, stakes.enemies)), {}
    gaps = sorted([(int(grid.distances(cell, places).min()), cell) for cell in stacks])
    for cell in [cell for gap, cell in gaps if gap > _APART][:_MOST_BLOCKS]:
        cleared = unpack(supplied_set(without(state, (), state.holders(cell)), side), grid.size)
        if relieved := sum([stakes.strength(unit) for unit in starved if cleared[state.at[unit]]]):
            found[cell] = relieved * rules[0]["starving"] * stakes.future * _TURNS_FED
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
