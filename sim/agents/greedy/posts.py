"""Garrisons, captures and roadblocks: the places that one unit, as weak as will do, should fill first."""

import numpy as np

from sim.agents.greedy.attacks import may_exploit
from sim.agents.greedy.draft import Draft
from sim.engine import cost_class

_RAID = 1.0  # turns: an enemy this near a prize has a lane to it
_MOST_LANES = 2  # to each prize


def man_posts(draft: Draft) -> None:
    """Put units in each prize that is open to us or to the enemy, where that pays."""
    at_stake = draft.outlook.prize - draft.value
    reachers = draft.reachers(at_stake > 0)
    for cell in sorted(reachers, key=lambda cell: (-at_stake[cell], cell)):
        while _fill(draft, [(unit, cell) for unit in reachers[cell]], 0.0):
            pass


def block_lanes(draft: Draft) -> None:
    """Where zones of control stop a move, stand on the quick ways from the enemy to our prizes."""
    state, outlook = draft.state, draft.outlook
    zones = state.scenario.rules.data.zones
    if not (zones and zones.movement.stop and outlook.enemy_replies):
        return
    lanes = _lanes(draft)
    wanted = np.zeros(len(state.control), bool)
    wanted[[cell for _, lane in lanes for cell in lane]] = True
    reachers = draft.reachers(wanted)
    for value, lane in lanes:
        if set(draft.placed.values()).isdisjoint(lane):
            _fill(draft, [(unit, cell) for cell in lane for unit in reachers.get(cell, ())], value)


def _lanes(draft: Draft) -> list[tuple[float, list[int]]]:
    """The hexes between each near enemy and a prize of ours, and the worth of blocking them; best first."""
    state, outlook, lanes = draft.state, draft.outlook, []
    for goal, enemies in draft.goals.raiders(_RAID):
        starts = list({state.at[unit]: unit for unit in enemies}.items())[:_MOST_LANES]
        for start, unit in starts:
            found = state.terrain.cost_field(cost_class(state, unit)).route(start, goal)
            if found and len(found[0]) > 3:
                lanes.append((draft.weights.block * outlook.prize.item(goal), found[0][1:-1]))
    return sorted(lanes, reverse=True)


def _fill(draft: Draft, choices: list[tuple[int, int]], value: float) -> bool:
    """Settle the best of some units in its cell, if its gain and `value` exceed the price."""
    state, outlook = draft.state, draft.outlook
    choices = [(unit, cell) for unit, cell in choices if unit in draft.free and draft.fits(unit, cell)]
    if not choices:
        return False
    cells = np.array([cell for _, cell in choices], np.int32)
    defenses, strengths, prices = np.array(
        [(float(state.defense(u)), outlook.strength[u], _price(draft, u, cell)) for u, cell in choices]
    ).T
    net = draft.gains(cells, defenses) + strengths * draft.comfort.take(cells) - prices
    if pays := bool(net.max() + value > 0):
        draft.settle(*choices[net.argmax()])
    return pays


def _price(draft: Draft, unit: int, cell: int) -> float:
    state, outlook = draft.state, draft.outlook
    price = outlook.strength[unit] * draft.weights.garrison * (2 if may_exploit(state, unit) else 1)
    here = state.at[unit]
    if here == cell:
        return price
    prize = outlook.prize.item(here)
    if prize and not any(other != unit and other in draft.free for other in state.stacks[here]):
        price += 0.5 * max(0.0, prize - draft.value.item(here))  # it would leave a prize open
    return price + 0.1 * outlook.typical
