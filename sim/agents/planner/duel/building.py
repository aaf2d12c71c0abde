"""What an idle holding should build."""

from collections import Counter

import numpy as np

from sim.agents.planner.duel.outlook import Outlook, Whims
from sim.agents.planner.duel.roles import Role, merit, price, role_of
from sim.agents.planner.duel.shortages import is_short_of_takers, needed_roles
from sim.board.board import Layer
from sim.engine import Position, buildable, output
from sim.paths import UNREACHED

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
    types = Counter(state.units[unit].type for unit in state.forces[outlook.side])
    types.update(outlook.in_hand.values())
    roles = Counter(role_of(state, type) for type in types.elements())
    walkers = [
        type
        for type in timely
        if role_of(state, type) is Role.TAKER and _has_land_to_win(outlook, cell, type)
    ]
    is_marooned = roles[Role.TAKER] and not roles[Role.FERRY] and not walkers
    first = [Role.FERRY] * is_marooned + [Role.TAKER] * is_short_of_takers(outlook, cell)
    for role in first + needed_roles(outlook, cell, types):
        fit = (role is Role.TAKER and walkers) or [
            type
            for type in timely
            if role_of(state, type) is role
            and (role is not Role.FERRY or _leads_overseas(outlook, cell, type))
        ]
        if fit:
            fancy = dict(zip(fit, whims.jitter(len(fit)), strict=True))
            return min(fit, key=lambda type: _crowding(state, type, types[type] + 1 + fancy[type]))
    return quickest


def _crowding(state: Position, type: str, count: float) -> float:
    """The least is built next. So most takers are of the best buy, and most others of the cheapest type."""
    if role_of(state, type) is not Role.TAKER:
        return count * price(state, type) ** 2
    square = merit(state, type) * merit(state, type)
    return count / (square * square) if square else np.inf


def _has_land_to_win(outlook: Outlook, cell: int, type: str) -> bool:
    """Whether a taker could walk from here to a prize, or to the unexplored."""
    walked = _joined_to(outlook, [cell], type)
    return bool(walked[outlook.prizes].any() or (walked & outlook.unexplored).any())


def _leads_overseas(outlook: Outlook, cell: int, type: str) -> bool:
    """Whether a ferry built here could get to the unexplored, or to a prize that cannot be walked to."""
    sailed = _joined_to(outlook, [cell], type)
    if (sailed & outlook.unexplored).any():
        return True
    for cargo in outlook.state.scenario.rules.data.types[type].carries:
        walked = _joined_to(outlook, [cell], cargo)
        overseas = [prize for prize in outlook.prizes if not walked[prize]]
        if (sailed & _joined_to(outlook, overseas, cargo)).any():
            return True
    return False


def _joined_to(outlook: Outlook, cells: list[int], type: str) -> Layer:
    """The hexes from which a type could get to one of `cells`, over terrain alone."""
    scenario = outlook.state.scenario
    move = scenario.ticks(scenario.rules.data.types[type].move)
    field = outlook.state.terrain.cost_field(
        scenario.catalog.cost_class(scenario.rules.type_words(type), move)
    )
    joined: Layer = field.ticks_from(np.array(cells, np.int32), None, reverse=True) != UNREACHED
    return joined
