"""What an idle holding should build."""

from collections import Counter

import numpy as np

from sim.agents.planner.duel.outlook import Outlook, Whims
from sim.agents.planner.duel.roles import Role, price, role_of
from sim.board.board import Layer
from sim.engine import Position, buildable, output, work_in_hand
from sim.paths import UNREACHED

_TURNS_OF_USE = {Role.TAKER: 1, Role.FERRY: 12, Role.FLYER: 10, Role.ESCORT: 8}
_HOLDINGS_A_FERRY = 2
_HOLDINGS_A_FLYER = 1.5
_TAKERS_A_HOLDING = 2
_TAKERS_A_FERRY = 3


def choose_type(state: Position, cell: int, whims: Whims) -> str:
    """The most needed role that there is time to use; within it, the type least invested in."""
    rate, turns_left = max(float(output(state, cell)), 1e-9), state.scenario.turns - state.turn + 1
    turns = {type: work / rate for type, work in buildable(state, cell).items()}
    quickest = min(turns, key=turns.__getitem__)
    timely = [type for type in turns if turns[type] + _TURNS_OF_USE[role_of(state, type)] < turns_left]
    if timely in ([], [quickest]):
        return quickest
    outlook, works = Outlook(state, whims), work_in_hand(state)
    types = Counter(state.units[unit].type for unit in state.forces[outlook.side])
    types.update(works[own][0] for own in outlook.holdings if own in works)
    roles = Counter(role_of(state, type) for type in types.elements())
    is_marooned = roles[Role.TAKER] and not roles[Role.FERRY] and not _has_land_to_win(outlook, cell)
    for role in [Role.FERRY] * is_marooned + _needs(outlook, roles):
        fit = [
            type
            for type in timely
            if role_of(state, type) is role
            and (role is not Role.FERRY or _leads_overseas(outlook, cell, type))
        ]
        if fit:
            fancy = dict(zip(fit, whims.jitter(len(fit)), strict=True))
            return min(fit, key=lambda type: (types[type] + 1 + fancy[type]) * price(state, type) ** 2)
    return quickest


def _needs(outlook: Outlook, roles: Counter[Role]) -> list[Role]:
    """Takers beyond a few for each holding and ferry are stranded, and call for other arms instead."""
    holdings, ferries = len(outlook.holdings), roles[Role.FERRY]
    stranded = roles[Role.TAKER] > _TAKERS_A_HOLDING * holdings + _TAKERS_A_FERRY * ferries
    has_met = bool(outlook.enemies or outlook.enemy_holdings)  # until then, scouts and takers gain more
    needs = [
        (Role.FERRY, stranded or ferries < holdings // _HOLDINGS_A_FERRY),
        (Role.FLYER, outlook.unexplored.any() and roles[Role.FLYER] < (holdings + 2) // _HOLDINGS_A_FLYER),
        (Role.ESCORT, has_met and roles[Role.ESCORT] < (ferries if stranded else (ferries + 1) // 2)),
        (Role.FLYER, stranded and roles[Role.FLYER] < holdings // 2),
        (Role.TAKER, True),
    ]
    return [role for role, needed in needs if needed]


def _has_land_to_win(outlook: Outlook, cell: int) -> bool:
    """Whether a taker could walk from here to a prize, or to the unexplored."""
    state = outlook.state
    return any(
        (walked := _joined_to(outlook, [cell], type))[outlook.prizes].any()
        or (walked & outlook.unexplored).any()
        for type in state.scenario.rules.data.types
        if role_of(state, type) is Role.TAKER
    )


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
