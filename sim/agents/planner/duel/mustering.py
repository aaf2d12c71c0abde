"""Which takers the land war has a use for. The rest are free to explore, or to take ship."""

import numpy as np

from sim.agents.planner.duel.kernels.layout import NEUTRAL, Model
from sim.agents.planner.kernels.layout import FAR

_REACH_UNDER_FOG = 6.0  # turns; a taker with no holding so near does better to explore
_ALARM = 7.0  # turns: an enemy further from a holding is no threat
_PARTY = 2  # hits sent to a holding that is not the enemy's, and as many again for each enemy near it


def muster(model: Model) -> dict[int, int]:
    """The holding that calls for each of side 0's takers, if any does. The enemy's call for all in reach."""
    takers, owners = model.takers[1:], model.holdings["owner"]
    turns = model.fields[takers["costs"], takers["cell"]] * takers["speed"][:, None]
    reach, sides = _REACH_UNDER_FOG if model.war["veiled"][0] else FAR, takers["side"]
    hostile = np.where(owners == 1, turns, FAR)
    rows = list(enumerate(zip(sides.tolist(), hostile.min(axis=1).tolist(), strict=True)))
    nearest = hostile.argmin(axis=1).tolist()
    aims = {row + 1: nearest[row] for row, (side, least) in rows if not side and least < reach}
    spare = [row for row, (side, least) in rows if not side and least >= reach]
    if not spare:
        return aims
    hits, is_foe = takers["hits"].tolist(), sides == 1
    nearness = np.ceil(np.maximum(_ALARM - turns[is_foe], 0)).astype(int)
    foes = (nearness * takers["hits"][is_foe, None]).sum(axis=0) / _ALARM
    wanted = _PARTY * (1 + foes) * ((owners == NEUTRAL) | (foes > 0))
    calls = np.where(wanted > 0, turns[spare], FAR)
    pairs = np.argwhere(calls < reach).tolist()
    for _, row, slot in sorted((calls[at, slot], spare[at], slot) for at, slot in pairs):
        if row + 1 not in aims and wanted[slot] > 0:
            aims[row + 1] = slot
            wanted[slot] -= hits[row]
    return aims
