"""Playing the model on for many turns, many times."""

import numpy as np

from sim.agents.planner.duel.kernels.layout import BOTH_TACTICS, FREE, HOLD, MODEL, Model
from sim.agents.planner.duel.kernels.turns import place, set_out, take_turn
from sim.agents.planner.kernels.compiling import kernel, part, real
from sim.agents.planner.kernels.layout import NONE, Records
from sim.paths.compiling import INTEGER, reads, writes

_HOLDING, _PRODUCE = 2.0, 0.07  # in takers: a holding's points, and what it builds in each turn left
_VICTORY = 4.0
_LONG_GAME = 16  # plies; with fewer left, takers count for less


@part
def _begin_turn(model: Model, side: int) -> None:
    war, takers, vacant = model.war[0], model.takers, 1
    for slot in range(len(model.holdings)):
        holding = model.holdings[slot]
        holding.wait -= holding.owner == side
        if holding.owner == side and holding.wait <= 0:
            while vacant < war.count and takers[vacant].cell != NONE:
                vacant += 1
            if vacant < len(takers):
                takers[vacant] = takers[0]
                takers[vacant].side, takers[vacant].cell = side, holding.cell
                war.count, holding.wait = max(war.count, vacant + 1), holding.period
                place(model, vacant, 1)
    for number in range(war.count):
        takers[number].left = takers[number].ticks
        takers[number].order = FREE if takers[number].order <= HOLD else takers[number].order


@part
def _lead(model: Model, plies: int) -> float:
    """Side 0's, in takers. Luck counts for less the nearer the end is, where it has less time to tell."""
    war, holdings, takers = model.war[0], 0, 0.0
    for slot in range(len(model.holdings)):
        holdings += (model.holdings[slot].owner == 0) - (model.holdings[slot].owner == 1)
    for number in range(war.count):
        taker = model.takers[number]
        takers += (taker.cell != NONE) * taker.worth * (1 - 2 * taker.side)
    future = min(war.plies / _LONG_GAME, 1.0)
    lead = holdings * (_HOLDING / 2 + _PRODUCE * war.plies / 2) + future * takers
    if not war.plies:
        lead += _VICTORY * ((holdings > 0) - (holdings < 0))
    return real(lead - war.luck * min(plies / _LONG_GAME + 0.3, 1.0))


@kernel(MODEL, MODEL, BOTH_TACTICS, reads(np.int32, 2), INTEGER, writes(np.int32, 2), writes(float))
def play_out(
    start: Model, model: Model, tactics: Records, orders: Records, plies: int, no_log: Records, leads: Records
) -> None:
    """Play a copy of `start` for some plies with each row of its takers' `orders`, and note side 0's lead."""
    for row in range(len(orders)):
        seed = model.war[0].seed
        model.war[0] = start.war[0]
        war = model.war[0]
        war.seed = seed
        for slot in range(len(start.holdings)):
            model.holdings[slot] = start.holdings[slot]
        for number in range(war.count):
            model.takers[number] = start.takers[number]
            model.takers[number].order = orders[row, number]
        set_out(model)
        for ply in range(min(plies, war.plies)):
            if ply:
                _begin_turn(model, ply & 1)
            take_turn(model, tactics[ply & 1], ply & 1, no_log)
            war.plies -= 1
        leads[row] = _lead(model, start.war[0].plies)
