"""When a side gives ground to keep its army whole, and how much."""

from itertools import accumulate

import numpy as np

from sim.agents.planner.distances import turns_from
from sim.agents.planner.kernels.layout import NONE, Records
from sim.agents.planner.stakes import Stakes

_OUTMATCHED = 0.75  # times the enemy's strength
_WORTH_WAITING = 0.5  # times our own, in reinforcements
_HEARTLAND = 0.25  # of the points that we hold
_LEAST, _MOST, _MARGIN = 1.0, 4.0, 0.25  # turns


def leeway(stakes: Stakes, cells: Records) -> float:
    """The enemy's turns of marching that the side would keep clear of; 0 if it stands where it is.

    It falls back no further than its heartland: its deepest objectives, and its chief one.
    Those at which the enemy could land have no depth.
    """
    if not _would_be_worn_away(stakes):
        return 0.0
    turns = np.where(cells["landing"] > stakes.typical, 0.0, cells["enemy_turns"])
    held = sorted([(turns.item(cell), points) for points, cell in stakes.held], reverse=True)
    totals = [*accumulate(points for _, points in held)]
    depths = (
        depth for (depth, _), total in zip(held, totals, strict=True) if total >= _HEARTLAND * totals[-1]
    )
    depth = min(next(depths, 0.0), turns.item(stakes.chief) if stakes.chief != NONE else _MOST + _MARGIN)
    return float(min(depth - _MARGIN, _MOST)) if depth - _MARGIN >= _LEAST else 0.0


def _would_be_worn_away(stakes: Stakes) -> bool:
    """By attrition, which no cover stops, before its reinforcements came. Elsewhere it pays to stand.

    Ground can be lent only where nothing is scored before the end, and that is some way off.
    """
    state, victory = stakes.state, stakes.state.scenario.victory
    attrition = state.scenario.rules.data.attrition
    if not (attrition and state.scenario.fronts and stakes.future == 1):
        return False
    if victory.sudden or victory.terms or victory.wins or stakes.coming < _WORTH_WAITING * stakes.might:
        return False
    turns = turns_from(state, [state.at[unit] for unit in stakes.friends], stakes.usual, reverse=True)
    theirs = sum([state.strength(unit) for unit in stakes.enemies if turns[state.at[unit]] <= _MOST])
    rolls = attrition.roll_chances.items()
    toll = sum([chance * attrition.counters_and_hexes(roll, theirs)[0] for roll, chance in rolls])
    return bool(stakes.might < _OUTMATCHED * theirs and toll >= 1)
