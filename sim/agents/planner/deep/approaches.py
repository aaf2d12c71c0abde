"""How soon the units that can take hexes could be at each goal: on foot, by sea, or by landing on it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from sim.agents.planner.distances import goal_fields
from sim.agents.planner.gaits import march_class, pace_of
from sim.agents.planner.goals import NO_JOURNEYS, Journeys
from sim.agents.planner.kernels.layout import Floats, Records
from sim.agents.planner.rides import landing_moves, terrain_ends, usable_rides
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.voyages import voyages
from sim.engine import Position
from sim.scenario.units import Profile

BY_SEA = 0.7  # what a turn of a voyage counts for, since no front can stop it


def might(state: Position, unit: int) -> float:
    """A unit that takes damage without being reduced is worth the share of it that is left."""
    counter = state.units[unit]
    whole = 1 if counter.reduced is not None else state.hits_left(unit) / counter.kind.hits
    attack = float(state.strength(unit))
    return max(attack, (attack + float(state.defense(unit))) / 2) * whole


def nearness(turns: Floats) -> Floats:
    return 1 / (1 + 0.7 * turns * (1 + 0.6 * turns))


class Takers(NamedTuple):
    """A reinforcement is counted at its first open entry hex, after it `waits` some turns.

    `marches` and `voyages` are `[unit, goal]` of turns from now.
    """

    units: list[int]
    cells: list[int]
    sides: Records
    mights: Floats
    waits: Records
    marches: Floats
    voyages: Floats


class Approaches:
    """For positions of one game. `journeys` are as in `Goals`."""

    def __init__(self, stakes: Stakes, goals: list[int], journeys: Journeys = NO_JOURNEYS) -> None:
        self._journeys = journeys
        self._start, self._side, self._goals = stakes.state, stakes.side, goals
        self._weights = stakes.weights
        self.landing_places = cache(self._landing_places)

    def takers(self, state: Position, with_reinforcements: bool) -> Takers:
        units = [unit for force in state.forces for unit in force if state.profile[unit].takes_control]
        cells, waits = [state.at[unit] for unit in units], [0] * len(units)
        for unit in state.waiting if with_reinforcements else ():
            entry, profile = state.scenario.deployments[unit], state.profile[unit]
            door = next((cell for cell in entry.cells if not state.enemy_holds(cell, profile.side)), None)
            if profile.takes_control and door is not None and (entry.arrives or 0) <= state.scenario.turns:
                units.append(unit)
                cells.append(door)
                waits.append(max((entry.arrives or 0) - state.turn - (profile.side < state.phasing), 0))
        sides = np.array([state.profile[unit].side for unit in units], int)
        classes = [march_class(state, unit) for unit in units]
        paces = np.array([pace_of(state, unit) for unit in units])
        marches = goal_fields(state, self._side, self._goals, classes)[classes, cells] / paces[:, None]
        for goal, ticks in self._journeys.items():
            np.copyto(marches[:, self._goals.index(goal)], ticks[cells] / paces, where=sides == self._side)
        by_sea, wait = np.full(marches.shape, np.inf), np.array(waits, int)
        for side in set(sides.tolist()):
            stakes = Stakes(state, side, self._weights)
            if stakes.friends and self._goals and usable_rides(state, side):
                turns, bulks = voyages(stakes, self._goals, units)
                np.copyto(by_sea, turns[bulks, cells], where=(sides == side)[:, None])
        mights = np.array([might(state, unit) for unit in units])
        return Takers(units, cells, sides, mights, wait, marches + wait[:, None], by_sea + wait[:, None])

    def _landing_places(self, profile: Profile, strength: float, cell: int) -> Records:
        """`[goal]`: whether such a unit could come down on it from a cell, in one move."""
        state, found = self._start, np.zeros(len(self._goals), bool)
        for move in landing_moves(state, profile.side):
            room = float(profile.values[move.capacity]) if move.capacity else np.inf
            if (
                room >= (1 if move.counts == "units" else strength)
                and state.terrain.where(move, profile.words)[cell]
                and (not move.start or state.terrain.where(move.start, profile.words, True)[cell])
            ):
                found |= np.isin(self._goals, terrain_ends(state, move, profile, cell))
        return found
