"""The enemy stacks that bar every way to an objective."""

from collections import defaultdict

import numpy as np

from sim.agents.planner.distances import march_class, turns_to_places
from sim.agents.planner.stakes import Stakes
from sim.engine import ANYTHING, flagged, of_others
from sim.paths import DEAD_END, UNREACHED

_AS_NEAR = 0.5  # turns, by which a way may be longer than the shortest


def gates(stakes: Stakes) -> dict[int, float]:
    """Each is worth the prizes behind it, to a side that needs more points and has time to go through."""
    if not (stakes.turns_left and stakes.friends and stakes.enemies and stakes.is_behind):
        return {}
    barring = stakes.state.cached(ANYTHING, ("gates", stakes.side), _barring, stakes)
    return {gate: sum(map(stakes.prize.item, cells)) for gate, cells in barring.items()}


def _barring(stakes: Stakes) -> dict[int, list[int]]:
    """Each stack on a short way to an objective that no unit could get to, with those objectives."""
    state, usual, found = stakes.state, stakes.usual, defaultdict(list)
    is_held = of_others(state.holding_sides(), stakes.side)
    places = np.array([state.at[unit] for unit in stakes.friends], np.int32)
    ticks = state.terrain.cost_field(march_class(state, usual)).ticks_from(places, flagged(is_held, DEAD_END))
    shut = [cell for _, cell in stakes.wanted if ticks.item(cell) == UNREACHED]
    stacks = (is_held & (ticks != UNREACHED)).nonzero()[0] if shut else places[:0]
    for cell in shut if len(stacks) else ():
        onward = turns_to_places(state, np.array([cell]), usual)[stacks]
        turns = ticks[stacks] / max(state.units[usual].move_ticks, 1) + onward
        for gate in stacks[(turns <= turns.min() + _AS_NEAR) & (onward <= stakes.turns_left)].tolist():
            found[gate].append(cell)
    return found
