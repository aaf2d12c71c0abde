"""Sharing out the takers among holdings to take, intruders to stop and country to explore."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sim.agents.planner.duel.fighting import threatens
from sim.agents.planner.duel.outlook import Gait, Order, Outlook, Turns
from sim.agents.planner.duel.roles import Role
from sim.engine import Position, enterable
from sim.scenario.scenario import NOBODY

_CROWDING = 2.5  # turns that a taker would rather travel than join one more hit's worth of friends
_FRONTIER_SPACING = 7
_FRONTIER_DELAY = 4.0
_SPARE_SCOUTS = 2
_FOR_NOBODYS, _FOR_THEIRS = 2, 6  # hits that are sent to take a prize


class Aim(NamedTuple):
    """`wanted` is in hits; `delay` is in turns, and makes it seem further off."""

    cell: int
    wanted: int
    delay: float
    is_prize: bool = True  # or may be one
    scouting: bool = False


class Campaign:
    def __init__(self, outlook: Outlook, engaged: Mapping[int, int]) -> None:
        self._outlook = outlook
        self.aims = aims = _aims(outlook)
        self._wanted = np.array([aim.wanted for aim in aims])
        self._delays = np.array([aim.delay for aim in aims]) + outlook.whims.jitter(len(aims))
        self._scouting = np.array([aim.scouting for aim in aims])
        sent = Counter(engaged.values())
        self._sent = np.array([float(sent[aim.cell]) for aim in aims])
        self._tables: dict[Gait, Turns] = {}

    def assign(self, state: Position, units: Sequence[int]) -> dict[int, Order]:
        """Orders for those of the units that are needed, the nearest pairing first."""
        outlook, orders = self._outlook, dict[int, Order]()
        if not (units and self.aims):
            return orders
        turns = np.array([self.walks(unit)[:, state.at[unit]] for unit in units])
        turns[turns > outlook.turns_left] = np.inf
        for _ in units:
            costs = turns + self._reluctance()
            slot, number = divmod(int(costs.argmin()), len(self.aims))
            if costs[slot, number] == np.inf:
                break
            unit = units[slot]
            orders[unit] = Order(self.walks(unit)[number], self.aims[number].scouting)
            self._sent[number] += outlook.state.hits_left(unit)
            turns[slot] = np.inf
        return orders

    def _reluctance(self) -> Turns:
        return np.where(self._sent < self._wanted, self._delays + _CROWDING * self._sent, np.inf)

    def walks(self, unit: int) -> Turns:
        """`[aim, cell]`: turns to each aim."""
        outlook = self._outlook
        key = outlook.gait(unit)
        if key not in self._tables:
            self._tables[key] = np.reshape(
                [outlook.turns_to(unit, [aim.cell]) for aim in self.aims], (-1, outlook.grid.size)
            )
        return self._tables[key]


def _aims(outlook: Outlook) -> list[Aim]:
    state = outlook.state
    aims = [
        Aim(cell, _FOR_NOBODYS, 0) if state.control[cell] == NOBODY else Aim(cell, _FOR_THEIRS, 1)
        for cell in outlook.prizes
    ]
    aims += [Aim(cell, _FOR_THEIRS, 0) for cell in _toward_hidden_objectives(outlook)]
    aims += [
        Aim(state.at[enemy], 2 * state.hits_left(enemy), 0, is_prize=False)
        for enemy in outlook.enemies
        if threatens(outlook, state, enemy)
    ]
    return aims + [Aim(cell, 1, _FRONTIER_DELAY, scouting=True) for cell in _frontier(outlook)]


def _toward_hidden_objectives(outlook: Outlook) -> list[int]:
    """For each that was not ours at the start, the nearest hex on the edge of the known country."""
    state, walker = outlook.state, outlook.walker
    named = state.scenario.victory.objectives
    wanted = [cell for cell in named if named[cell] and state.scenario.control[cell] != outlook.side]
    hidden = [cell for cell in wanted if outlook.unexplored[cell]]
    if not hidden or walker is None:
        return []
    is_edge = (outlook.unexplored_around > 0) & ~state.terrain.holdings
    edge = np.flatnonzero(is_edge & enterable(state.terrain, state.profile[walker].words))
    return [edge.item(outlook.grid.distances(cell, edge).argmin()) for cell in hidden] if len(edge) else []


def _frontier(outlook: Outlook) -> list[int]:
    """Well-spaced hexes, open to some taker, that look out on much that is unexplored."""
    state, grid, around = outlook.state, outlook.grid, outlook.unexplored_around
    cells = np.flatnonzero((around >= grid.directions // 3 + 1) & ~state.terrain.holdings)
    open_to_some = np.zeros(grid.size, bool)
    for words in {state.profile[unit].words for unit in outlook.own(Role.TAKER)}:
        open_to_some |= enterable(state.terrain, words)
    cells = cells[open_to_some[cells]]
    chosen = []
    while len(cells):
        chosen.append(int(cells[around[cells].argmax()]))
        cells = cells[grid.distances(chosen[-1], cells) >= _FRONTIER_SPACING]
    return chosen


def reserve_orders(outlook: Outlook, units: Sequence[int]) -> dict[int, Order]:
    """Takers that no aim wants march on the enemy, if there is a way."""
    state, orders = outlook.state, {}
    foes = outlook.enemy_holdings or [
        state.at[enemy] for enemy in outlook.enemies if outlook.role(enemy) is Role.TAKER
    ]
    for unit in units:
        turns = outlook.turns_to(unit, foes)
        if turns[state.at[unit]] < np.inf:
            orders[unit] = Order(turns)
    return orders


def scouting_orders(outlook: Outlook, units: Sequence[int]) -> dict[int, Order]:
    """A few takers with nothing better to do look into the corners that are still unexplored."""
    state, orders = outlook.state, dict[int, Order]()
    corners = np.flatnonzero((outlook.unexplored_around > 0) & ~state.terrain.holdings).tolist()
    for unit in units if corners else ():
        turns = outlook.turns_to(unit, corners)
        if turns[state.at[unit]] < np.inf and len(orders) < _SPARE_SCOUTS:
            orders[unit] = Order(turns, scouting=True)
    return orders


def guard_orders(outlook: Outlook, units: Sequence[int]) -> dict[int, Order]:
    """A guard stands beside its holding: inside, it would fall with it, and outside it can take it back.

    The holdings nearest to the enemy's get theirs first.
    """
    state, orders, free, foes = outlook.state, {}, list(units), outlook.enemy_holdings
    gaits = {unit: outlook.gait(unit) for unit in units}
    for holding in sorted(
        outlook.holdings, key=lambda c: outlook.grid.distances(c, foes).min() if foes else 0
    ):
        if not free:
            break
        posts = outlook.beside([holding])
        ways = {gait: outlook.turns_to(unit, posts) for gait, unit in {gaits[u]: u for u in free}.items()}
        walks = {unit: ways[gaits[unit]][state.at[unit]] for unit in free}
        guard = min(free, key=walks.__getitem__)
        if walks[guard] < np.inf:
            orders[guard] = Order(ways[gaits[guard]])
            free.remove(guard)
    return orders
