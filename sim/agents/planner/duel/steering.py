"""Turning a unit's order into a legal action."""

import numpy as np

from sim.agents.planner.duel import flying
from sim.agents.planner.duel.fighting import gain
from sim.agents.planner.duel.outlook import Order, Outlook, sights, unexplored
from sim.agents.planner.duel.roles import Role
from sim.engine import Position, destinations, targets, ticks_left
from sim.game.actions import Attack, Move
from sim.scenario.scenario import NOBODY

_TURNS_A_SIGHT = 0.25  # what a scout would give for each hex that it explores
_SIDESTEP = 1e-2  # in turns: a unit held up by a friend steps aside rather than wait
_ROUNDING = 1e-9


def best_attack(outlook: Outlook, state: Position, unit: int) -> Attack | None:
    duel, here = state.scenario.rules.data.duel, state.at[unit]
    if duel is None or ticks_left(state, unit) < state.scenario.ticks(duel.cost):
        return None
    cells = targets(state, unit)
    if not cells:
        return None
    if outlook.role(unit) is Role.FLYER:
        home = flying.turns_home(outlook, state, unit)[here]
        if home + flying.reserve(state, unit) > flying.range_left(state, unit) + _ROUNDING >= home:
            return None
    gains = np.array([gain(outlook, state, unit, here, cell) for cell in cells])
    gains = gains + outlook.whims.jitter(len(cells))
    return Attack((state.units[unit].id,), state.label(cells[gains.argmax()])) if gains.max() > 0 else None


def best_move(outlook: Outlook, state: Position, unit: int, order: Order) -> Move | None:
    here, id = state.at[unit], state.units[unit].id
    if order.turns[here] == 0 and not order.scouting and order.ferry is None:
        return None
    found = destinations(state, outlook.side, [unit])
    cells, spent = found.cells, found.ticks / outlook.pace(unit)
    berth = here if order.ferry is None else state.at[order.ferry]
    if berth != here and berth in cells and not state.terrain.holdings[berth]:
        return Move(id, state.label(berth))
    costs = order.turns[cells] + spent * _SIDESTEP / 2
    if order.scouting:
        costs -= _TURNS_A_SIGHT * sights(state, unit, cells)
    boarding = (state.holding_sides()[cells] != NOBODY) & ~state.terrain.holdings[cells]
    if outlook.role(unit) is Role.FLYER:
        home, fuel = flying.turns_home(outlook, state, unit)[cells], flying.range_left(state, unit)
        closed = spent + home + flying.reserve(state, unit) > fuel + _ROUNDING
        closed &= (home >= home[0]) | (spent + home > min(home[0] + _ROUNDING, fuel + _ROUNDING))
        closed |= boarding & (home > 0)
    else:
        closed = boarding | unexplored(state)[cells]
        if order.turns[here] > 1 and not state.spent[unit]:
            costs[0] += _SIDESTEP
    costs[1:][closed[1:]] = np.inf
    near_best = np.flatnonzero(costs <= costs.min() + outlook.whims.jitter(1)[0])
    if costs.min() == np.inf or near_best[0] == 0:
        return None
    return Move(id, state.label(cells[near_best[outlook.whims.jitter(len(near_best)).argmax()]].item()))
