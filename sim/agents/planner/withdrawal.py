"""Giving ground before attrition, to keep an army whole until its reinforcements come.

Where there are only battles, it pays better to stand in cover.
"""

from itertools import accumulate

import numpy as np

from sim.agents.planner.distances import commonest, turns_from
from sim.agents.planner.kernels.layout import NONE, Records
from sim.agents.planner.stakes import Stakes
from sim.engine import Position, attack_refusals, sources

_TURNS_TO_RETURN = 4  # that must be left, for ground to be won back
_IN_TIME = 2  # turns before the end, by which a reinforcement must arrive
_OUTMATCHED = 0.75  # times the enemy's strength
_WORTH_WAITING = 0.5  # times our own, in reinforcements
_HEAVY, _LEAST_TOLL = 0.15, 2  # the share of our units lost in a turn, and their number
_HEARTLAND = 0.25  # of the points that we hold
_LEAST, _MOST, _MARGIN = 1.0, 4.0, 0.25  # turns


def give_ground(stakes: Stakes, rules: Records, cells: Records) -> None:
    """Set `leeway` if the side should, and the `depth` at which a front is then sought."""
    if not (_could_wait(stakes) and _would_be_worn_away(stakes)):
        return
    if (turns := min(_heartland(stakes, cells) - _MARGIN, _MOST)) >= _LEAST:
        rules["leeway"], rules["depth"] = turns, turns + 1


def _could_wait(stakes: Stakes) -> bool:
    """Whether help is on its way, and nothing is scored before the end."""
    state, victory = stakes.state, stakes.state.scenario.victory
    if not state.scenario.rules.data.attrition or stakes.turns_left < _TURNS_TO_RETURN:
        return False
    if victory.sudden or victory.terms or victory.wins:
        return False
    coming = _coming(state, stakes.side)
    return 0 < _WORTH_WAITING * stakes.might <= coming and all(
        _coming(state, side) < coming for side in range(len(state.forces)) if side != stakes.side
    )


def _coming(state: Position, side: int) -> float:
    """The strength of a side's reinforcements that would be in time to fight."""
    entries, last = state.scenario.deployments, state.scenario.turns - _IN_TIME
    units = [u for u in state.waiting if state.units[u].side == side and (entries[u].arrives or 0) <= last]
    return float(sum(map(state.strength, units)))


def _would_be_worn_away(stakes: Stakes) -> bool:
    """By some one enemy's units that are within a few marches, if ours stood where they are."""
    state, attrition = stakes.state, stakes.state.scenario.rules.data.attrition
    assert attrition
    turns = turns_from(state, [state.at[unit] for unit in stakes.friends], stakes.usual, reverse=True)
    near = [unit for unit in stakes.enemies if turns[state.at[unit]] <= _MOST]
    armies = [
        [unit for unit in near if state.profile[unit].side == side] for side in range(len(state.forces))
    ]
    army = max(armies, key=lambda units: sum(map(stakes.strength, units)))
    if stakes.might >= _OUTMATCHED * (theirs := sum(map(stakes.strength, army))):
        return False
    size = sum([state.profile[unit].size for unit in army])
    factors = round(theirs * min(_room_for_contact(stakes, army) / (size or 1e-9), 1))
    rolls = attrition.roll_chances.items()
    toll = sum([chance * attrition.counters_and_hexes(roll, factors)[0] for roll, chance in rolls])
    return bool(toll >= max(_LEAST_TOLL, _HEAVY * len(stakes.friends)))


def _room_for_contact(stakes: Stakes, army: list[int]) -> int:
    """The stacking in the hexes that an army could get to, and from which it could wear ours down."""
    state, usual = stakes.state, commonest(stakes.state, army)
    is_held = state.holding_sides() == stakes.side
    turns = turns_from(state, [state.at[unit] for unit in army], usual, barred=is_held)
    origins = {
        origin
        for cell in is_held.nonzero()[0].tolist()
        if any(front[cell] for front in state.scenario.fronts.values())
        for _, origin in state.terrain.neighbours(cell)
        if turns[origin] <= _MOST
        and not is_held[origin]
        and not attack_refusals(state, state.profile[usual], origin, cell, "attrition", usual)
    }
    return sum(map(state.terrain.limit_at.__getitem__, origins))


def _heartland(stakes: Stakes, cells: Records) -> float:
    """The enemy's turns to what must be covered: the deepest objectives, the chief one, and some source.

    A hex at which the enemy could land has no depth.
    """
    turns = np.where(cells["landing"] > stakes.typical, 0.0, cells["enemy_turns"])
    held = sorted([(turns.item(cell), points) for points, cell in stakes.held], reverse=True)
    totals = [*accumulate(points for _, points in held)]
    deepest = (
        depth for (depth, _), total in zip(held, totals, strict=True) if total >= _HEARTLAND * totals[-1]
    )
    depths = [next(deepest, 0.0)]
    if stakes.chief != NONE:
        depths.append(turns.item(stakes.chief))
    if stakes.state.scenario.sources[stakes.side]:
        depths.append(turns[sources(stakes.state, stakes.side, True)].max(initial=0))
    return float(min(depths))
