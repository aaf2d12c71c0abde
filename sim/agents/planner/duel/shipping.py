"""Where ferries load and land, and what escorts do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.agents.planner.duel.campaign import Campaign
from sim.agents.planner.duel.fighting import quarry
from sim.agents.planner.duel.outlook import Order, Outlook, Turns
from sim.agents.planner.duel.roles import Role
from sim.engine import Position, cargo_of, places_free

_VOYAGE_TURNS = 8  # a usual round trip, against which waiting for one more passenger is weighed
_CHASE_TURNS = 2
_ESCORT_STEPS = 2  # near enough to strike back, and too far to be in the way
_DANGER_STEPS = 3
_DANGER_TURNS = 3


class Pickup(NamedTuple):
    cell: int
    passengers: list[int]


def plan_pickup(outlook: Outlook, ferry: int, waiting: Sequence[int]) -> Pickup | None:
    """The meeting that ships the most takers a turn; None if the ferry does better to sail as it is."""
    state, places = outlook.state, outlook.state.units[ferry].kind.carries
    room = places_free(state, ferry)
    waiting = [unit for unit in waiting if places.get(state.units[unit].type, room + 1) <= room]
    if not waiting:
        return None
    sailing = _moorings(outlook, ferry, state.at[ferry])
    walking = np.array([outlook.turns_to(unit, [state.at[unit]]) for unit in waiting])
    cells = np.flatnonzero((sailing < np.inf) & (walking.min(axis=0) < np.inf))
    if not len(cells):
        return None
    most = room // min(places[state.units[unit].type] for unit in waiting)
    last = np.sort(walking[:, cells], axis=0)[:most]
    wait = np.maximum(last, sailing[cells]) + (last + sailing[cells]) / 8
    aboard = len(cargo_of(state, ferry))
    rates = (aboard + 1 + np.arange(len(last)))[:, None] / (wait + _VOYAGE_TURNS)
    extra, slot = divmod(int(rates.argmax()), len(cells))
    if rates[extra, slot] <= aboard / _VOYAGE_TURNS:
        return None
    nearest = walking[:, cells[slot]].argsort(kind="stable")[: extra + 1]
    return Pickup(int(cells[slot]), [waiting[number] for number in nearest])


def _moorings(outlook: Outlook, ferry: int, start: int) -> Turns:
    """Turns to each explored hex where a ferry could load or land."""
    turns = outlook.turns_from(ferry, start)
    turns[outlook.unexplored | outlook.state.terrain.holdings] = np.inf
    return turns


def landing_place(outlook: Outlook, campaign: Campaign, state: Position, ferry: int) -> int | None:
    """The hex from which the cargo would soonest be of use, away from enemies that could sink it."""
    work = np.min([campaign.turns_to_work(unit) for unit in _takers_aboard(outlook, state, ferry)], axis=0)
    turns = _moorings(outlook, ferry, state.at[ferry]) + work
    cells = np.flatnonzero(turns < np.inf)
    for enemy in outlook.enemies if len(cells) else ():
        if outlook.role(enemy) is Role.ESCORT:
            near = outlook.grid.distances(outlook.state.at[enemy], cells) <= _DANGER_STEPS
            turns[cells[near]] += _DANGER_TURNS
    return int(turns.argmin()) if len(cells) else None


def _takers_aboard(outlook: Outlook, state: Position, ferry: int) -> list[int]:
    """One of each type."""
    cargo = [unit for unit in cargo_of(state, ferry) if outlook.role(unit) is Role.TAKER]
    return list({state.units[unit].type: unit for unit in cargo}.values())


def is_loaded(outlook: Outlook, state: Position, ferry: int) -> bool:
    return bool(_takers_aboard(outlook, state, ferry))


def repair_order(outlook: Outlook, state: Position, unit: int) -> Order | None:
    """A unit that has lost half its hits makes for a holding, and stays until it is whole."""
    holdings, here = state.scenario.rules.data.holdings, state.at[unit]
    if not (holdings and holdings.repairs and state.damage[unit]):
        return None
    if state.damage[unit] < state.hits_left(unit) and here not in outlook.holdings:
        return None
    turns = outlook.turns_to(unit, outlook.holdings)
    return Order(turns) if turns[here] < outlook.turns_left else None


def scouting_order(outlook: Outlook, state: Position, unit: int) -> Order | None:
    turns = outlook.turns_to(unit, np.flatnonzero(outlook.unexplored).tolist())
    return Order(turns, scouting=True) if turns[state.at[unit]] < np.inf else None


def escort_order(outlook: Outlook, state: Position, unit: int, unescorted: list[int]) -> Order | None:
    """The first it can of: repair, hunt, guard a ferry (and strike it from the list), explore, blockade."""
    if order := repair_order(outlook, state, unit):
        return order
    sailing = outlook.turns_from(unit, state.at[unit])
    if origins := quarry(outlook, state, unit, sailing, _CHASE_TURNS):
        return Order(outlook.turns_to(unit, origins))
    for ferry in sorted(unescorted, key=lambda ferry: outlook.grid.distance(state.at[unit], state.at[ferry])):
        ring = np.flatnonzero((outlook.grid.distances(state.at[ferry]) == _ESCORT_STEPS) & (sailing < np.inf))
        if len(ring):
            unescorted.remove(ferry)
            return Order(outlook.turns_to(unit, ring.tolist()))
    if order := scouting_order(outlook, state, unit):
        return order
    stations = quarry(outlook, state, unit, sailing, outlook.turns_left) or outlook.beside(
        outlook.enemy_holdings
    )
    return Order(outlook.turns_to(unit, stations))
