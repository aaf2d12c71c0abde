"""What an idle holding should build."""

import math
from collections import Counter

from sim.agents.planner.duel.outlook import Outlook, Whims
from sim.agents.planner.duel.roles import Role, merit, price, role_of
from sim.agents.planner.duel.shortages import needed_roles
from sim.agents.planner.duel.uses import can_walk_to_war, is_of_use, serving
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
    takers = [type for type in turns if role_of(state, type) is Role.TAKER]
    afoot = [type for type in takers if can_walk_to_war(outlook, cell, type)]
    useful = [type for type in timely if type in afoot or is_of_use(outlook, cell, type)]
    # Where one type of taker is of use and another is not, those that we have of the other are no help.
    futile = {*takers} & {*timely} - {*useful} if {*takers} & {*useful} else set()
    types = Counter(type for type in serving(outlook) if type not in futile)
    for role in needed_roles(outlook, cell, types, bool(afoot)):
        fit = [type for type in useful if role_of(state, type) is role]
        if fit := [type for type in fit if type in afoot] or fit:
            fancy = dict(zip(fit, whims.jitter(len(fit)), strict=True))
            return min(fit, key=lambda type: _crowding(state, type, types[type] + 1 + fancy[type]))
    return quickest


def _crowding(state: Position, type: str, count: float) -> float:
    """The least is built next. So most takers are of the best buy, and most others of the cheapest type."""
    if role_of(state, type) is not Role.TAKER:
        return count * price(state, type) ** 2
    share = math.prod([merit(state, type)] * 4)  # a power might be rounded differently on another machine
    return count / share if share else math.inf
