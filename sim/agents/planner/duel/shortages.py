"""What a side lacks: takers round one of its holdings, and each role in the war as a whole."""

from collections import Counter

import numpy as np

from sim.agents.planner.duel.outlook import Outlook
from sim.agents.planner.duel.roles import Role, price, role_of, types_of
from sim.engine import ASHORE, enterable
from sim.scenario.scenario import NOBODY

_NEIGHBOURHOOD = 12  # turns of walking
# The hits of takers that each thing there calls for:
_FOR_FREE, _FOR_HELD, _FOR_OWN = 2.5, 7.5, 1.0  # a holding
_FOR_FOE = 3.75  # a hit of the enemy's takers
_FOR_FRONTIER = 0.25  # a hex that looks out on the unexplored
_TRUST_IN_WORK = 0.5  # what a hit counts for while it is being built

_HOLDINGS_A_FERRY, _HOLDINGS_A_SCOUT, _FLYERS_A_HOLDING = 2, 1.5, 2
_TAKERS_A_FERRY = 3
_TAKERS_A_HOLDING, _TAKERS_A_CUT_OFF_HOLDING = 2, 1


def needed_roles(outlook: Outlook, cell: int, types: Counter[str], is_war_afoot: bool) -> list[Role]:
    """For a holding to fill, the most pressing first, given the `types` that the side has or is building.

    `is_war_afoot` says that some type of taker could walk from there to the war.
    Takers beyond a few for each holding and ferry are stranded, and call for other arms instead.
    """
    state, walker = outlook.state, outlook.walker
    roles = Counter(role_of(state, type) for type in types.elements())
    holdings, ferries, flyers = len(outlook.holdings), roles[Role.FERRY], roles[Role.FLYER]
    is_cut_off = walker is not None and outlook.turns_to(walker, outlook.prizes)[cell] == np.inf
    kept = _TAKERS_A_CUT_OFF_HOLDING if is_cut_off else _TAKERS_A_HOLDING
    stranded = roles[Role.TAKER] > kept * holdings + _TAKERS_A_FERRY * ferries
    fleet = holdings * _share_in_service(outlook) / _HOLDINGS_A_FERRY
    needs = [
        (Role.FERRY, roles[Role.TAKER] and not ferries and not is_war_afoot),
        (Role.TAKER, _is_short_of_takers(outlook, cell, walker) if walker is not None else is_war_afoot),
        (Role.FERRY, stranded or (is_cut_off and ferries + 1 < fleet)),
        (Role.FLYER, outlook.unexplored.any() and flyers < (holdings + 2) // _HOLDINGS_A_SCOUT),
        (Role.TAKER, not roles[Role.TAKER] or _has_empty_places(outlook, types)),
        # Until the enemy is met, scouts and takers gain more than warships.
        (Role.ESCORT, outlook.has_met and roles[Role.ESCORT] < (ferries if stranded else (ferries + 1) // 2)),
        (Role.FLYER, flyers < _FLYERS_A_HOLDING * holdings),
        (Role.TAKER, True),
    ]
    return [role for role, needed in needs if needed]


def _is_short_of_takers(outlook: Outlook, cell: int, walker: int) -> bool:
    """Within a walk of a holding. Those built there go to war at once, and need no ship."""
    state = outlook.state
    is_near = outlook.turns_to(walker, [cell]) <= min(_NEIGHBOURHOOD, outlook.turns_left)
    frontier = (outlook.unexplored_around > 0) & enterable(state.terrain, state.profile[walker].words)

    def hits(units: list[int]) -> int:
        ashore = [u for u in units if outlook.role(u) is Role.TAKER and state.carrier[u] == ASHORE]
        return sum([state.hits_left(unit) for unit in ashore if is_near[state.at[unit]]])

    owners = [state.control[prize] for prize in outlook.prizes if is_near[prize]]
    wanted = sum([_FOR_FREE if owner == NOBODY else _FOR_HELD for owner in owners])
    wanted += _FOR_OWN * outlook.has_met * int(is_near[outlook.holdings].sum())
    wanted += _FOR_FOE * hits(outlook.enemies) + _FOR_FRONTIER * int((is_near & frontier).sum())
    coming = [type for own, type in outlook.in_hand.items() if is_near[own]]
    promised = sum(
        [state.scenario.rules.data.types[t].hits for t in coming if role_of(state, t) is Role.TAKER]
    )
    return wanted > hits(outlook.own(Role.TAKER)) + _TRUST_IN_WORK * promised


def _has_empty_places(outlook: Outlook, types: Counter[str]) -> bool:
    """Whether the ferries could carry more than all the takers."""
    state, kinds = outlook.state, outlook.state.scenario.rules.data.types
    ferries = [kinds[type] for type in types.elements() if role_of(state, type) is Role.FERRY]
    filled = [
        count * max([ferry.carries.get(type, 0) for ferry in ferries], default=0)
        for type, count in types.items()
        if role_of(state, type) is Role.TAKER
    ]
    return sum(filled) < sum([ferry.capacity for ferry in ferries])


def _share_in_service(outlook: Outlook) -> float:
    """Of the turns left, for a ferry that is begun now."""
    state = outlook.state
    ferries = types_of(state, Role.FERRY)
    return 1 - min([price(state, type) for type in ferries], default=0) / outlook.turns_left
