"""What ships do that carry nothing: mend, hunt, guard the ferries and explore."""

import numpy as np

from sim.agents.planner.duel.fighting import quarry
from sim.agents.planner.duel.outlook import Order, Outlook
from sim.engine import Position

_CHASE_TURNS = 2
_ESCORT_STEPS = 2  # near enough to strike back, and too far to be in the way


def repair_order(outlook: Outlook, state: Position, unit: int) -> Order | None:
    """A unit that has lost half its hits makes for a holding, and stays until it is whole."""
    holdings, here = state.scenario.rules.data.holdings, state.at[unit]
    if not (holdings and holdings.repairs and state.damage[unit]):
        return None
    if state.damage[unit] < state.hits_left(unit) and here not in outlook.holdings:
        return None
    turns = outlook.turns_to(unit, outlook.holdings)
    return Order(turns) if turns[here] < outlook.turns_left else None


def scouting_order(outlook: Outlook, state: Position, unit: int) -> Order | None:
    turns = outlook.turns_to(unit, np.flatnonzero(outlook.unexplored).tolist())
    return Order(turns, scouting=True) if turns[state.at[unit]] < np.inf else None


def escort_order(outlook: Outlook, state: Position, unit: int, unescorted: list[int]) -> Order | None:
    """The first it can of: repair, hunt, guard a ferry (and strike it from the list), explore, blockade."""
    if order := repair_order(outlook, state, unit):
        return order
    sailing = outlook.turns_from(unit, state.at[unit])
    if origins := quarry(outlook, state, unit, sailing, _CHASE_TURNS):
        return Order(outlook.turns_to(unit, origins))
    for ferry in sorted(unescorted, key=lambda ferry: outlook.grid.distance(state.at[unit], state.at[ferry])):
        ring = np.flatnonzero((outlook.grid.distances(state.at[ferry]) == _ESCORT_STEPS) & (sailing < np.inf))
        if len(ring):
            unescorted.remove(ferry)
            return Order(outlook.turns_to(unit, ring.tolist()))
    if order := scouting_order(outlook, state, unit):
        return order
    stations = quarry(outlook, state, unit, sailing, outlook.turns_left) or outlook.beside(
        outlook.enemy_holdings
    )
    return Order(outlook.turns_to(unit, stations))
