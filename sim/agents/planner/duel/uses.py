"""Whether a unit that was built in some holding could ever get to the war."""

import numpy as np

from sim.agents.planner.distances import kept_by_size
from sim.agents.planner.duel.outlook import Outlook
from sim.agents.planner.duel.roles import Role, price, role_of, types_of
from sim.board.board import Layer
from sim.engine import RULES, Position, buildable, enterable, new_unit
from sim.paths import UNREACHED
from sim.scenario.units import Profile


def is_of_use(outlook: Outlook, cell: int, type: str) -> bool:
    """Escorts are always supposed to be."""
    role = role_of(outlook.state, type)
    if role is Role.TAKER:
        return can_walk_to_war(outlook, cell, type) or _could_be_shipped(outlook, cell, type)
    if role is Role.FERRY:
        return _leads_overseas(outlook, cell, type)
    return role is not Role.FLYER or _could_fly_to_war(outlook, type)


def can_walk_to_war(outlook: Outlook, cell: int, type: str) -> bool:
    """Whether a taker could walk from here to a prize, an enemy's taker or the unexplored."""
    walked = _joined_to(outlook, [cell], type)
    return bool(walked[_targets(outlook, type)].any() or (walked & outlook.unexplored).any())


def serving(outlook: Outlook) -> list[str]:
    """The type of each unit that the side has or is building, but for ferries that can get nowhere."""
    state = outlook.state
    units = [(state.at[unit], state.units[unit].type) for unit in state.forces[outlook.side]]
    return [
        type
        for cell, type in [*units, *outlook.in_hand.items()]
        if role_of(state, type) is not Role.FERRY or _leads_overseas(outlook, cell, type)
    ]


def _targets(outlook: Outlook, type: str) -> list[int]:
    """Objectives count if this type could take them, though the side may have no such unit yet."""
    foes = [outlook.state.at[unit] for unit in outlook.enemies if outlook.role(unit) is Role.TAKER]
    return outlook.prizes + foes + outlook.plain_prizes * _profile_of(outlook, type).takes_control


def _profile_of(outlook: Outlook, type: str) -> Profile:
    """As it is built."""
    state, side = outlook.state, outlook.side
    return state.cached(
        RULES,
        ("built profile", side, type),
        lambda: state.scenario.profiles.of(new_unit(state, side, type, 0)),
    )


def _could_be_shipped(outlook: Outlook, cell: int, type: str) -> bool:
    """Whether a taker could walk to one of the side's kinds of ferry, and from that to the war."""
    state, rules = outlook.state, outlook.state.scenario.rules
    quays, beaches = _joined_to(outlook, [cell], type), _joined_to(outlook, _targets(outlook, type), type)
    for ferry in _ferry_types(outlook):
        kind = rules.data.types[ferry]
        if kind.carries.get(type, np.inf) <= kind.capacity:
            sea = enterable(state.terrain, rules.type_words(ferry)) & ~state.terrain.holdings
            sailed = _joined_to(outlook, np.flatnonzero(quays & sea).tolist(), ferry) & sea
            if (sailed & (beaches | outlook.unexplored)).any():
                return True
    return False


def _ferry_types(outlook: Outlook) -> list[str]:
    """Those that the side has or is building; or else the cheapest that it can build, which will be first."""
    state = outlook.state
    had = {*(state.units[unit].type for unit in state.forces[outlook.side]), *outlook.in_hand.values()}
    ferries = types_of(state, Role.FERRY)
    if found := [type for type in ferries if type in had]:
        return found
    found = [type for type in ferries if any(type in buildable(state, cell) for cell in outlook.holdings)]
    return sorted(found, key=lambda type: price(state, type))[:1]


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
    """The hexes from which a type could get to one of `cells`, over terrain alone. Do not modify it."""
    kept = kept_by_size(outlook.state, "joined", 1)
    return kept.answer((type, *cells), _flood, outlook.state, cells, type)


def _flood(state: Position, cells: list[int], type: str) -> Layer:
    scenario = state.scenario
    move = scenario.ticks(scenario.rules.data.types[type].move)
    field = state.terrain.cost_field(scenario.catalog.cost_class(scenario.rules.type_words(type), move))
    joined: Layer = field.ticks_from(np.array(cells, np.int32), None, reverse=True) != UNREACHED
    return joined
