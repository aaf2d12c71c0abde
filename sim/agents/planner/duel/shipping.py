"""Where a ferry could load and land."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.agents.planner.duel.outlook import Outlook, Turns
from sim.agents.planner.duel.prospects import Prospects
from sim.agents.planner.duel.roles import Role
from sim.engine import Position, cargo_of, places_free

_VOYAGE_TURNS = 3  # what a voyage is taken to last while there is nowhere to land
_LANDING_TURNS = 1
_FERRY_TURNS = 15.0  # of sailing, after which a load is worth half, as the ferry could have fetched another
_DANGER_STEPS = 3
_DANGER_TURNS = 3


class Pickup(NamedTuple):
    cell: int
    passengers: list[int]


def plan_pickup(outlook: Outlook, ferry: int, waiting: Sequence[int], onward: Turns) -> Pickup | None:
    """The meeting that ships the most takers a turn; None if the ferry does better to sail as it is.

    `onward` is its turns from each cell to where it would take them.
    """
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
    voyages = np.where(onward < np.inf, _LANDING_TURNS + onward, _VOYAGE_TURNS)
    rates = (aboard + 1 + np.arange(len(last)))[:, None] / (wait + voyages[cells])
    extra, slot = divmod(int(rates.argmax()), len(cells))
    if rates[extra, slot] <= aboard / voyages[state.at[ferry]]:
        return None
    nearest = walking[:, cells[slot]].argsort(kind="stable")[: extra + 1]
    return Pickup(int(cells[slot]), [waiting[number] for number in nearest])


def _moorings(outlook: Outlook, ferry: int, start: int) -> Turns:
    """Turns to each explored hex where a ferry could load or land."""
    turns = outlook.turns_from(ferry, start)
    turns[outlook.unexplored | outlook.state.terrain.holdings] = np.inf
    return turns


def landing_worths(
    outlook: Outlook, prospects: Prospects, state: Position, ferry: int, takers: int
) -> dict[int, float]:
    """Of so many takers' landing from each hex. Enemies that could sink the ferry make it seem further."""
    sailing = _moorings(outlook, ferry, state.at[ferry])
    cells = prospects.shores(sailing)
    turns = sailing[cells]
    for enemy in outlook.enemies if cells else ():
        if outlook.role(enemy) is Role.ESCORT:
            turns += _DANGER_TURNS * (outlook.grid.distances(outlook.state.at[enemy], cells) <= _DANGER_STEPS)
    worths = prospects.worth(takers, cells, turns) / (1 + turns / _FERRY_TURNS)
    return {cell: worth for cell, worth in zip(cells, worths.tolist(), strict=True) if worth}


def takers_aboard(outlook: Outlook, state: Position, ferry: int) -> list[int]:
    return [unit for unit in cargo_of(state, ferry) if outlook.role(unit) is Role.TAKER]
