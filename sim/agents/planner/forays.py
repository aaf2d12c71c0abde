"""Goals that would lie more than a march beyond supply, even if the side held the whole map."""

from typing import NamedTuple

import numpy as np

from sim.agents.planner.counters import unsupplied_shares
from sim.agents.planner.distances import ticks_from, turns_from
from sim.agents.planner.gaits import march_class, march_ticks
from sim.agents.planner.kernels.layout import NONE, Records
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.supply import fed_at_best
from sim.board.board import Layer
from sim.engine import TERRAIN, Position
from sim.paths import UNREACHED
from sim.rules.facts import UNSUPPLIED

_RESIGNED = 0.1  # of the price of supply


class Remote(NamedTuple):
    """The cells that are too far for a unit that begins its turn in supply."""

    to_enter: Layer
    to_attack: Layer
    is_attainable: Layer  # by going on without supply


def allow_forays(stakes: Stakes, rules: Records, units: Records, goals: list[int]) -> None:
    """A unit with such a goal minds its supply far less, since to wait at the edge only puts that off.

    That is only for a side that is behind, and never where it would kill or strand the unit.
    """
    if rules[0]["fatal"] or not (rules[0]["starving"] and stakes.is_behind):
        return
    state, side, control = stakes.state, stakes.side, stakes.control.data
    for slot, (unit, goal) in enumerate(zip(stakes.friends, units["goal"].tolist(), strict=False)):
        if goal != NONE and control[cell := goals[goal]] != side:
            remote = remote_for(stakes, unit)
            is_remote = (remote.to_attack if state.enemy_holds(cell, side) else remote.to_enter).item(cell)
            if is_remote and remote.is_attainable.item(cell):
                units["needs_supply"][slot] *= _RESIGNED


def remote_for(stakes: Stakes, unit: int) -> Remote:
    """Nothing is remote for a unit that needs no supply, or whose side's relays can bring it along."""
    state, profile = stakes.state, stakes.state.profile[unit]
    is_tied = profile.needs_supply and state.scenario.sources[stakes.side] is not None and not stakes.relays
    kind = is_tied and (profile, state.neutral, march_ticks(state, unit), march_class(state, unit))
    return state.cached(TERRAIN, ("remote", kind), _remote, state, unit, is_tied)


def _remote(state: Position, unit: int, is_tied: bool) -> Remote:
    side, grid = state.profile[unit].side, state.terrain.grid
    if not is_tied:
        return Remote(*np.zeros((3, grid.size), bool))
    is_near = turns_from(state, fed_at_best(state, side).nonzero()[0], unit) <= 1
    is_beside = np.any([grid.from_neighbour(is_near, way) for way in range(grid.directions)], axis=0)
    return Remote(~is_near, ~is_beside, _attainable(state, unit, is_near))


def _attainable(state: Position, unit: int, starts: Layer) -> Layer:
    profile, counter = state.profile[unit], state.units[unit]
    fed = state.scenario.profiles.changed(profile, lose=frozenset({UNSUPPLIED}))
    ticks = round(march_ticks(state, unit) * unsupplied_shares(state, fed, counter.move)[0])
    costs = state.scenario.catalog.cost_class(profile.words | {UNSUPPLIED}, ticks, ticks)
    found: Layer = ticks_from(state, profile.side, costs, starts.nonzero()[0]) != UNREACHED
    return found
