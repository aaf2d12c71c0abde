"""Starving out the enemy stacks that we could not shift."""

from sim.agents.planner.stakes import Stakes
from sim.engine import supply_cut

_MOST_BESIEGED = 3  # stacks


def necks(stakes: Stakes, walls: list[int]) -> dict[int, float]:
    """The hexes that would cut such a stack off, if we have a unit for each, and what each is worth."""
    state, found = stakes.state, dict[int, float]()
    walls = sorted(walls, key=stakes.prize.item, reverse=True)
    for wall in walls[:_MOST_BESIEGED] if state.scenario.rules.judges_supply else ():
        holders = state.holders(wall)
        hexes = cut.hexes if (cut := supply_cut(state, holders[0])) else ()
        for label in hexes if len(hexes) <= len(stakes.friends) else ():
            cell, worth = state.scenario.board.cell(label), sum(map(stakes.strength, holders))
            found[cell] = found.get(cell, 0.0) + stakes.future * worth / len(hexes)
    return found
