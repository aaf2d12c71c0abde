"""Which attacks pay."""

from sim.agents.planner.duel.outlook import Outlook, Turns
from sim.agents.planner.duel.roles import Role, role_of, worth
from sim.engine import Engagement, Position, attack_refusals, duel_of, win_chance
from sim.scenario.scenario import NOBODY

_HOLDING_WORTH = 60  # in turns of work, as all worths are
_RAID_WORTH = 5  # of the production that a raid destroys
_THREAT_WORTH = 10  # of stopping a taker near one of our holdings
THREAT_STEPS = 3


def gain(outlook: Outlook, state: Position, unit: int, origin: int, cell: int) -> float:
    """What an attack from `origin` is expected to win, less what it risks; -inf if it is forbidden."""
    if attack_refusals(state, state.profile[unit], origin, cell):
        return float("-inf")
    engagement = Engagement(state, [unit], cell, [origin])
    chance = float(win_chance(duel_of(engagement)))
    return chance * _prize(outlook, engagement) - (1 - chance) * worth(state, unit)


def _prize(outlook: Outlook, engagement: Engagement) -> float:
    state, cell = engagement.state, engagement.cell
    if engagement.garrison:
        if role_of(state, state.units[engagement.attackers[0]].type) is Role.TAKER:
            return _HOLDING_WORTH
        return _RAID_WORTH if state.builds and state.control[cell] != NOBODY else 0
    enemy = engagement.defenders[0]
    return worth(state, enemy) + _THREAT_WORTH * threatens(outlook, state, enemy)


def threatens(outlook: Outlook, state: Position, enemy: int) -> bool:
    distance, cell = outlook.grid.distance, state.at[enemy]
    return role_of(state, state.units[enemy].type) is Role.TAKER and any(
        distance(cell, holding) <= THREAT_STEPS for holding in outlook.holdings
    )


def quarry(outlook: Outlook, state: Position, unit: int, turns: Turns, within: float) -> list[int]:
    """The hexes, no more than `within` turns off, from which a unit could attack an enemy at a profit."""
    found: list[int] = []
    for enemy in outlook.enemies:
        cell = state.at[enemy]
        if cell == outlook.state.at[enemy]:  # it may have been lost since
            origins = [near for near in outlook.beside([cell]) if turns[near] <= within]
            if origins and gain(outlook, state, unit, origins[0], cell) > 0:
                found += origins
    return found
