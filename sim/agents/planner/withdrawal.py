"""Giving ground before attrition, to keep an army whole until its reinforcements come.

Where there are only battles, it pays better to stand in cover.
"""

import numpy as np

from sim.agents.planner.countings import is_plain
from sim.agents.planner.distances import commonest, turns_from
from sim.agents.planner.kernels.layout import FAR, NONE, Records
from sim.agents.planner.stakes import Stakes
from sim.engine import Position, attack_refusals, roll_modifier, sources

_TURNS_TO_RETURN = 4  # that must be left, for ground to be won back
_IN_TIME = 2  # turns before the end, by which a reinforcement must arrive
_OUTMATCHED = 0.7  # times the enemy's strength
_WORTH_WAITING = 0.5  # times our own, in reinforcements
_HEAVY, _LEAST_TOLL = 0.15, 2  # the share of our units lost in a turn, and their number
_HEARTLAND, _ARRIVING = 0.25, 0.5  # the shares to be covered: of the points that we hold, and of the help
_NEAR = 4.0  # turns, within which an enemy counts
_LEAST, _MOST, _MARGIN = 1.0, 4.0, 0.25  # turns of leeway


def give_ground(stakes: Stakes, rules: Records, cells: Records) -> None:
    """Set `leeway` if the side should, and the `depth` of its front. It then seeks no `contact`."""
    if not (_could_wait(stakes) and _would_be_worn_away(stakes)):
        return
    if (turns := min(_heartland(stakes, cells) - _MARGIN, _MOST)) >= _LEAST:
        rules["leeway"], rules["depth"], rules["contact"] = turns, turns + 1, 0


def _could_wait(stakes: Stakes) -> bool:
    """Whether help is on its way, and nothing is scored before the end."""
    state, victory = stakes.state, stakes.state.scenario.victory
    if not state.scenario.rules.data.attrition or stakes.turns_left < _TURNS_TO_RETURN:
        return False
    if victory.sudden or not is_plain(state):
        return False
    due = [sum(map(stakes.strength, _due_in_time(state, side))) for side in range(len(state.forces))]
    ours = due.pop(stakes.side)
    return ours >= _WORTH_WAITING * stakes.might and ours > max(due, default=0)


def _due_in_time(state: Position, side: int) -> list[int]:
    """A side's reinforcements that could hold ground, and would have time to."""
    entries, last, profile = state.scenario.deployments, state.scenario.turns - _IN_TIME, state.profile
    own = [unit for unit in state.waiting if profile[unit].side == side and profile[unit].holds]
    return [unit for unit in own if (entries[unit].arrives or 0) <= last]


def _would_be_worn_away(stakes: Stakes) -> bool:
    """By some one enemy's units that are within a few marches, if ours stood where they are."""
    state, attrition = stakes.state, stakes.state.scenario.rules.data.attrition
    assert attrition
    places = [state.at[unit] for unit in stakes.friends]
    turns = turns_from(state, places, stakes.usual, reverse=True)
    near = [unit for unit in stakes.enemies if turns[state.at[unit]] <= _NEAR]
    armies = [
        [unit for unit in near if state.profile[unit].side == side] for side in range(len(state.forces))
    ]
    army = max(armies, key=lambda units: sum(map(stakes.strength, units)))
    if stakes.might >= _OUTMATCHED * (theirs := sum(map(stakes.strength, army))):
        return False
    if not (room := _room_for_contact(stakes, army)):
        return False
    factors = round(theirs * room / max(sum([state.profile[unit].size for unit in army]), room))
    modifier = roll_modifier(state, state.profile[army[0]].side, places, factors, [])
    rolls = attrition.roll_chances.items()
    toll = sum([chance * attrition.counters_and_hexes(roll + modifier, factors)[0] for roll, chance in rolls])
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
        if turns[origin] <= _NEAR
        and not is_held[origin]
        and not attack_refusals(state, state.profile[usual], origin, cell, "attrition", usual)
    }
    return sum(map(state.terrain.limit_at.__getitem__, origins))


def _heartland(stakes: Stakes, cells: Records) -> float:
    """The enemy's turns to the nearest thing that must be covered.

    Those are the deepest objectives, the chief one, a source, and most of the reinforcements' entry hexes.
    A hex at which the enemy could land has no depth.
    """
    state, turns = stakes.state, np.where(cells["landing"] > stakes.typical, 0.0, cells["enemy_turns"])
    entries = [(_entry_depth(state, u, turns), stakes.strength(u)) for u in _due_in_time(state, stakes.side)]
    depths = [
        _depth_of([(turns[cell], points) for points, cell in stakes.held], _HEARTLAND),
        _depth_of(entries, _ARRIVING),
    ]
    if stakes.chief != NONE:
        depths.append(turns[stakes.chief])
    if state.scenario.sources[stakes.side]:
        depths.append(turns[sources(state, stakes.side, True)].max(initial=0))
    return float(min(depths))


def _entry_depth(state: Position, unit: int, turns: Records) -> float:
    """`FAR` if the unit will have entered before the enemy could get there."""
    entry = state.scenario.deployments[unit]
    depth = float(turns[list(entry.cells)].max()) if entry.cells else FAR
    return FAR if depth > max((entry.arrives or 0) - state.turn, 0) + 1 else depth


def _depth_of(things: list[tuple[float, float]], share: float) -> float:
    """Of some depths, each with a weight: the greatest at or beyond which lies that share of the weight."""
    wanted = share * sum([weight for _, weight in things])
    for depth, weight in sorted(things, reverse=True):
        if (wanted := wanted - weight) <= 0:
            return depth
    return 0.0
