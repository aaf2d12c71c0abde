"""Whether the side should hold a line, and where."""

from math import sqrt

import numpy as np

from sim.agents.planner.distances import turns_from
from sim.agents.planner.gaits import march_ticks
from sim.agents.planner.kernels.fronts import ROWS, find_front, price_hexes
from sim.agents.planner.kernels.layout import NONE, Draft, Floats, Ground
from sim.agents.planner.stakes import Stakes

_LEAST_UNITS = 4  # fewer hold only a pass, with a unit in each of its hexes
_STRETCH = 1.2  # hexes of line for each unit
_ZONE = 2  # more that a unit holds by a zone that stops the enemy
_CONFIDENT, _OUTMATCHED = 1.05, 0.75  # times the enemy's strength, at which a line is nothing and is all
_LEAST_NEED = 0.1
_SHELTER = 0.8  # of the fear of raids that a line takes away
_THIN = 1.9  # hexes of line for each unit, from which stacks do better even in open objectives
_NO_FRONT = np.empty(0)


def choose_front(stakes: Stakes, draft: Draft, ground: Ground) -> Floats:
    """Mark its cells, and set `rules.shielding`. Returns the commonest unit's turns to it, by cell."""
    state, rules, ours = stakes.state, draft.rules[0], len(stakes.friends)
    if not (stakes.enemies and stakes.enemy_replies and stakes.weights.front):
        return _NO_FRONT
    attacks = draft.units["attack"].tolist()
    if (need := _need(stakes, sum(attacks[:ours]), sum(attacks[ours:]))) < _LEAST_NEED:
        return _NO_FRONT
    if stakes.holds_nearly_all and not stakes.is_behind:  # the line is all that it needs to win
        need, rules["mans_cover"] = 1.0, True
    usual = stakes.usual
    net = np.zeros((ROWS, 2 * len(draft.cells)), np.int32)
    price_hexes(draft, ground, turns_from(state, draft.units["cell"][:ours], usual), net)
    shielded = find_front(draft, ground, net)
    cells = draft.cells["front"].nonzero()[0]
    frontage = 1 + _ZONE * bool(rules["zones_stop"] and state.profile[usual].zone_class != NONE)
    mobile = sum([march_ticks(state, unit) > 0 for unit in stakes.friends])
    if not 0 < len(cells) <= mobile * (_STRETCH * frontage if ours >= _LEAST_UNITS else 1):
        return _NO_FRONT
    if _garrisons_are_safer(stakes, len(cells), mobile):
        draft.cells["front"], rules["mans_cover"] = False, False
        return _NO_FRONT
    rules["shielding"] = need * shielded
    rules["raid"] *= 1 - _SHELTER * need * shielded * stakes.is_holding
    rules["manning"] = need * shielded * stakes.weights.front * stakes.typical / frontage
    return turns_from(state, cells, usual, reverse=True)


def _garrisons_are_safer(stakes: Stakes, line: int, units: int) -> bool:
    """Whether a line of so many hexes is too thin. The better the objectives' cover, the sooner that is."""
    state, held = stakes.state, stakes.held
    if stakes.bars_the_way or not held:
        return False
    exposure = sum([points * (1 - stakes.lasting.item(cell)) for points, cell in held])
    exposure /= sum([points for points, _ in held])
    room = min([state.terrain.limit_at[cell] for _, cell in held]) / max(state.profile[stakes.usual].size, 1)
    return bool(room >= 2 and line / units > _THIN * sqrt(exposure))


def _need(stakes: Stakes, ours: float, theirs: float) -> float:
    """From 0 to 1. A line thins an army out, so it is for a side that is weaker or is holding on, with
    ground worth the risk.

    A few units form one only if they are outnumbered, and have little left to take. A side that bars
    the enemy's way has no other means.
    """
    if stakes.bars_the_way:
        return 1.0
    weakness = (_CONFIDENT - ours / (theirs + 1e-9)) / (_CONFIDENT - _OUTMATCHED)
    if len(stakes.friends) < _LEAST_UNITS:
        weakness = len(stakes.friends) < len(stakes.enemies) and stakes.holds_nearly_all
    elif stakes.is_holding:
        weakness = 1.0
    if weakness <= 0:
        return 0.0
    worth = min(stakes.held_worth / (ours + 1e-9), 1.0)
    return min(weakness, 1.0) * worth * worth
