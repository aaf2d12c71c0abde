"""Which takers the land war has a use for. The rest are free to explore, or to take ship."""

import math

import numpy as np

from sim.agents.planner.duel.kernels.layout import MODEL, NEUTRAL, Model
from sim.agents.planner.kernels.compiling import kernel, part, real, whole
from sim.agents.planner.kernels.layout import FAR, NONE, Records
from sim.paths.compiling import writes

_REACH_UNDER_FOG = 6.0  # turns; a taker with no holding so near does better to explore
_ALARM = 7.0  # turns: an enemy further from a holding is no threat
_PARTY = 2  # hits sent to a holding that is not the enemy's, and as many again for each enemy near it


@part
def _turns(fields: Records, taker: Records, slot: int) -> float:
    return real(fields[taker.costs, taker.cell, slot] * taker.speed)


@part
def _wanted(model: Model, slot: int) -> float:
    """The hits that a holding calls for."""
    foes = 0.0
    for taker in model.takers[1:]:
        foes += taker.side * taker.hits * math.ceil(max(_ALARM - _turns(model.fields, taker, slot), 0.0))
    return _PARTY * (1 + foes / _ALARM) if foes or model.holdings[slot].owner == NEUTRAL else 0.0


@kernel(MODEL, writes(np.int64), writes(float))
def muster(model: Model, aims: Records, wanted: Records) -> None:
    """Fill `aims` with the holding that calls for each taker, or NONE; and stop those that none calls for.

    The enemy's call for all in reach, and the others for the nearest of the rest. `wanted` is scratch.
    """
    takers, reach = model.takers, _REACH_UNDER_FOG if model.war[0].veiled else FAR
    for number in range(len(takers)):
        aims[number], least = NONE, reach
        for slot in range(len(wanted) if number and not takers[number].side else 0):
            if model.holdings[slot].owner == 1 and _turns(model.fields, takers[number], slot) < least:
                aims[number], least = slot, _turns(model.fields, takers[number], slot)
    for slot in range(len(wanted)):
        wanted[slot] = _wanted(model, slot)
    while True:
        least, nearest, caller = reach, whole(NONE), whole(NONE)
        for number in range(1, len(takers)):
            for slot in range(len(wanted) if aims[number] == NONE and not takers[number].side else 0):
                if wanted[slot] > 0 and _turns(model.fields, takers[number], slot) < least:
                    least, nearest, caller = _turns(model.fields, takers[number], slot), number, slot
        if nearest == NONE:
            break
        aims[nearest] = caller
        wanted[caller] -= takers[nearest].hits
    for number in range(1, len(takers)):
        takers[number].left *= aims[number] != NONE
