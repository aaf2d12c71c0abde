"""Playing the model on: for one turn to plan it, or for many, many times."""

import numpy as np

from sim.agents.planner.duel.kernels.layout import MIND, MODEL, Mind, Model
from sim.agents.planner.duel.kernels.turns import place, standing, take_stock, take_turn
from sim.agents.planner.kernels.compiling import chance, kernel, part
from sim.agents.planner.kernels.layout import NONE, Records
from sim.paths.compiling import INTEGER, reads, writes


@part
def _set_out(start: Model, model: Model, seed: int) -> None:
    """Copy the position, and put the holdings and the takers on the squares."""
    model.war[0] = start.war[0]
    war, squares = model.war[0], model.squares
    war.seed, war.logged, war.asked = seed, 0, 0
    for cell in range(len(squares)):
        square = squares[cell]
        square.taker = square.holding = NONE
        square.beside[0] = square.beside[1] = 0
    for slot in range(len(start.holdings)):
        model.holdings[slot] = start.holdings[slot]
        chance(war)
        war.seed ^= war.seed >> 29
        model.holdings[slot].seed, squares[start.holdings[slot].cell].holding = ~war.seed, slot
    for number in range(war.count):
        model.takers[number] = start.takers[number]
        if model.takers[number].cell != NONE:
            place(war, squares, model.takers[number], number)


@part
def _begin_turn(model: Model) -> bool:
    """Pass the move to the other side. Returns whether the game goes on."""
    war, takers, vacant, sides = model.war[0], model.takers, 1, 0
    war.side, war.plies = 1 - war.side, war.plies - 1
    for slot in range(len(model.holdings)):
        holding = model.holdings[slot]
        sides |= 1 << holding.owner
        holding.wait -= holding.owner == war.side
        if holding.owner == war.side and holding.wait <= 0:
            while vacant < war.count and takers[vacant].cell != NONE:
                vacant += 1
            if vacant < len(takers):
                takers[vacant] = takers[0]
                takers[vacant].side, takers[vacant].cell = war.side, holding.cell
                war.count, holding.wait = max(war.count, vacant + 1), holding.period
                place(war, model.squares, takers[vacant], vacant)
    for number in range(war.count):
        taker = takers[number]
        taker.left, taker.resting = taker.ticks, 0
        sides |= (taker.cell != NONE) << taker.side
    return bool(war.plies > 0 and sides & 3 == 3)


@kernel(MODEL, MODEL, MIND, reads(np.int64), INTEGER, writes(np.int32, 2), writes(float, 2))
def play_out(
    start: Model, model: Model, mind: Mind, seeds: Records, plies: int, log: Records, found: Records
) -> None:
    """Play `start` in `model` for some plies with each seed. Side 0's worth and luck go in a row of `found`.

    With a `log`, it stops where `take_turn` does.
    """
    for game in range(len(seeds)):
        _set_out(start, model, seeds[game])
        goes_on = True
        for _ in range(plies):
            if goes_on:
                take_turn(model, mind, log)
                if len(log):
                    return
                goes_on = _begin_turn(model)
        found[game, 0] = take_stock(model, mind) if goes_on else standing(model.holdings)
        found[game, 1] = model.war[0].luck
