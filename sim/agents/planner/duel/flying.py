"""Sorties that always leave the range to get home."""

import numpy as np

from sim.agents.planner.duel.fighting import quarry
from sim.agents.planner.duel.outlook import Order, Outlook, Turns
from sim.agents.planner.duel.patrolling import Watch
from sim.agents.planner.fuel import fuel_left
from sim.agents.planner.gaits import pace_of
from sim.engine import Position, boarding_cells

_RESERVE = 2  # MP kept for an attack, or for being stopped by something hidden
_CHASE_TURNS = 2  # for one that has nothing nearer to strike, and nothing to explore


def range_left(state: Position, unit: int) -> float:
    """In turns of flight."""
    return fuel_left(state, unit) / pace_of(state, unit)


def turns_home(outlook: Outlook, state: Position, unit: int) -> Turns:
    """To a holding; or, with none in range, to a friend that would take the unit aboard."""
    turns = outlook.turns_to(unit, outlook.holdings)
    if turns[state.at[unit]] <= range_left(state, unit):
        return turns
    decks = boarding_cells(state, outlook.side, state.units[unit].type)
    return outlook.turns_to(unit, [*outlook.holdings, *decks])


def reserve(state: Position, unit: int) -> float:
    return state.scenario.ticks(_RESERVE) / pace_of(state, unit)


def flying_order(outlook: Outlook, state: Position, unit: int, watch: Watch | None) -> Order:
    """Strike, explore, patrol, or move to the holding in range that is nearest to something worth doing."""
    home, fuel = turns_home(outlook, state, unit), range_left(state, unit)
    flying = outlook.turns_from(unit, state.at[unit])
    sortie = np.where(flying + home + reserve(state, unit) <= fuel, flying, np.inf)
    if origins := quarry(outlook, state, unit, sortie, 1):
        return Order(outlook.turns_to(unit, origins))
    unseen = np.flatnonzero((sortie < np.inf) & (outlook.unexplored | (outlook.unexplored_around > 0)))
    if len(unseen):
        return Order(outlook.turns_to(unit, unseen.tolist()), scouting=True)
    if origins := quarry(outlook, state, unit, sortie, _CHASE_TURNS):
        return Order(outlook.turns_to(unit, origins))
    if watch and len(overdue := np.flatnonzero((sortie < np.inf) & watch.overdue(outlook, state))):
        return Order(outlook.turns_to(unit, overdue.tolist()), scouting=True)
    bases = [cell for cell in outlook.holdings if flying[cell] + reserve(state, unit) <= fuel]
    if not bases:
        return Order(home)
    front = outlook.turns_to(unit, outlook.enemy_holdings or np.flatnonzero(outlook.unexplored).tolist())
    return Order(outlook.turns_to(unit, [min(bases, key=lambda cell: (front[cell], flying[cell]))]))
