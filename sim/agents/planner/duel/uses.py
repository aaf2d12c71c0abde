"""Whether a unit that was built in some holding could ever get to the war."""

import numpy as np

from sim.agents.planner.duel.outlook import Outlook
from sim.agents.planner.duel.roles import Role, role_of
from sim.board.board import Layer
from sim.engine import enterable
from sim.paths import UNREACHED


def is_of_use(outlook: Outlook, cell: int, type: str) -> bool:
    role = role_of(outlook.state, type)
    if role is Role.TAKER:
        return has_land_to_win(outlook, cell, type) or _could_be_shipped(outlook, cell, type)
    if role is Role.FERRY:
        return _leads_overseas(outlook, cell, type)
    return role is not Role.FLYER or _could_fly_to_war(outlook, type)


def has_land_to_win(outlook: Outlook, cell: int, type: str) -> bool:
    """Whether a taker could walk from here to a prize, or to the unexplored."""
    walked = _joined_to(outlook, [cell], type)
    return bool(walked[outlook.prizes].any() or (walked & outlook.unexplored).any())


def _could_be_shipped(outlook: Outlook, cell: int, type: str) -> bool:
    """Whether a taker could walk to some kind of ferry, and from that to a prize or the unexplored."""
    state, rules = outlook.state, outlook.state.scenario.rules
    quays, beaches = _joined_to(outlook, [cell], type), _joined_to(outlook, outlook.prizes, type)
    for ferry, kind in rules.data.types.items():
        if role_of(state, ferry) is Role.FERRY and kind.carries.get(type, np.inf) <= kind.capacity:
            sea = enterable(state.terrain, rules.type_words(ferry)) & ~state.terrain.holdings
            sailed = _joined_to(outlook, np.flatnonzero(quays & sea).tolist(), ferry) & sea
            if (sailed & (beaches | outlook.unexplored)).any():
                return True
    return False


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


def _could_fly_to_war(outlook: Outlook, type: str) -> bool:
    """Whether anything is unexplored, or an enemy or its holding is within a round trip of one of ours."""
    state, kind = outlook.state, outlook.state.scenario.rules.data.types[type]
    foes = [*outlook.enemy_holdings, *(state.at[enemy] for enemy in outlook.enemies)]
    steps = min([outlook.grid.distances(foe, outlook.holdings).min() for foe in foes], default=np.inf)
    return bool(kind.move and (outlook.unexplored.any() or 2 * steps <= (kind.range or 0)))


def _joined_to(outlook: Outlook, cells: list[int], type: str) -> Layer:
    """The hexes from which a type could get to one of `cells`, over terrain alone."""
    scenario = outlook.state.scenario
    move = scenario.ticks(scenario.rules.data.types[type].move)
    field = outlook.state.terrain.cost_field(
        scenario.catalog.cost_class(scenario.rules.type_words(type), move)
    )
    joined: Layer = field.ticks_from(np.array(cells, np.int32), None, reverse=True) != UNREACHED
    return joined
