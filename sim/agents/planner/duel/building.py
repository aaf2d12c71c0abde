"""What an idle holding should build."""

import math
from collections import Counter

from sim.agents.planner.duel.outlook import Outlook, Whims
from sim.agents.planner.duel.roles import Role, merit, price, role_of
from sim.agents.planner.duel.shortages import needed_roles
from sim.agents.planner.duel.uses import has_land_to_win, is_of_use
from sim.engine import Position, buildable, output

_TURNS_OF_USE = {Role.TAKER: 1, Role.FERRY: 12, Role.FLYER: 10, Role.ESCORT: 8}


def choose_type(state: Position, cell: int, whims: Whims) -> str:
    """The most needed role that there is time to use; within it, the type furthest under its share."""
    rate, turns_left = max(float(output(state, cell)), 1e-9), state.scenario.turns - state.turn + 1
    turns = {type: work / rate for type, work in buildable(state, cell).items()}
    quickest = min(turns, key=turns.__getitem__)
    timely = [type for type in turns if turns[type] + _TURNS_OF_USE[role_of(state, type)] < turns_left]
    if timely in ([], [quickest]):
        return quickest
    outlook = Outlook(state, whims)
    useful = [type for type in timely if is_of_use(outlook, cell, type)]
    takers = [type for type in turns if role_of(state, type) is Role.TAKER]
    walkers = [type for type in takers if has_land_to_win(outlook, cell, type)]
    types = Counter(state.units[unit].type for unit in state.forces[outlook.side])
    types.update(outlook.in_hand.values())
    for type in takers if set(takers) & set(useful) else ():
        if type in timely and type not in useful:  # those that we have are no help from here either
            del types[type]
    for role in needed_roles(outlook, cell, types, bool(walkers)):
        fit = [type for type in useful if role_of(state, type) is role]
        if fit := [type for type in fit if type in walkers] or fit:
            fancy = dict(zip(fit, whims.jitter(len(fit)), strict=True))
            return min(fit, key=lambda type: _crowding(state, type, types[type] + 1 + fancy[type]))
    return quickest


def _crowding(state: Position, type: str, count: float) -> float:
    """The least is built next. So most takers are of the best buy, and most others of the cheapest type."""
    if role_of(state, type) is not Role.TAKER:
        return count * price(state, type) ** 2
    share = math.prod([merit(state, type)] * 4)  # a power might be rounded differently on another machine
    return count / share if share else math.inf
