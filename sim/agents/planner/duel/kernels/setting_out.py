"""Filling the model's holdings and squares from a position's arrays."""

import numpy as np

from sim.agents.planner.duel.kernels.layout import HOLDING, MODEL, NEUTRAL, Model
from sim.agents.planner.kernels.compiling import kernel
from sim.agents.planner.kernels.layout import NONE, Records, array_type
from sim.paths.compiling import INTEGER, reads


@kernel(
    array_type(HOLDING),
    INTEGER,
    reads(np.int8),
    reads(np.int16),
    reads(np.int64),
    reads(float),
    reads(float, 2),
)
def note_holdings(
    holdings: Records,
    side: int,
    control: Records,
    builds: Records,
    work_done: Records,
    rates: Records,
    turns: Records,
) -> None:
    """`rates` and `turns` are as from `modelling._works`. With no production, `builds` is empty."""
    for slot in range(len(holdings)):
        holding, owner = holdings[slot], control[holdings[slot].cell]
        holding.owner, holding.wait = (
            NEUTRAL if owner < 0 else owner != side,
            holding.period + (owner != side),
        )
        if len(builds) and builds[holding.cell] != NONE:
            holding.wait = max(turns[slot, builds[holding.cell]] - work_done[holding.cell] / rates[slot], 1)


@kernel(MODEL, INTEGER, reads(bool), reads(np.int8))
def close_squares(model: Model, plies: int, unknown: Records, holders: Records) -> None:
    """Those that are unknown, or held by a unit that the model leaves out."""
    war, squares = model.war[0], model.squares
    war.plies, war.count = plies, len(model.takers)
    for cell in range(len(squares)):
        squares[cell].closed = unknown[cell] or holders[cell] >= 0
        war.veiled |= unknown[cell]
    for holding in model.holdings:
        squares[holding.cell].closed = unknown[holding.cell]
    for taker in model.takers[1:]:
        squares[taker.cell].closed = False
