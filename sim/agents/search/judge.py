"""How good a position looks without playing on, as the lead in points that it promises."""

from math import exp

import numpy as np
from numpy.typing import NDArray

from sim.engine import TERRAIN, Position, cost_class, levels, objectives, scores
from sim.paths import UNREACHED
from sim.scenario.scenario import NOBODY

_LONG_GAME = 2.5  # turns; with fewer left, what is held matters more and strength less
_STRENGTH = 1.7  # a whole army is worth this many times all the objectives
_INFLUENCE = 0.95  # how much of an objective goes to whoever is stronger near it, and not to its holder
_FADING = 0.7  # a unit's influence falls by this power of e for each turn's march
_CUT_OFF, _HAMPERED = 0.25, 0.15  # the share of an unsupplied unit written off, if that can kill it or not
_VICTORY = 0.3  # winning, as a share of all the objectives
_MOST_OBJECTIVES = 48


class Judge:
    """For one side, and for positions about a turn on from `state`."""

    def __init__(self, state: Position, side: int) -> None:
        scenario, self.side = state.scenario, side
        turns_left = scenario.turns - state.turn + side / len(scenario.sides) - 0.5
        self._future = 1 - exp(-max(turns_left, 0) / _LONG_GAME)
        self._stake = float(sum(objectives(state).values())) or 1.0
        armies = [sum(_might(state, unit) for unit in force) for force in state.forces if force]
        self._army = max(sum(armies) / max(len(armies), 1), 1.0)
        self._worth = _STRENGTH * self._future * self._stake / self._army
        self.strength_worth = self._worth + float(scenario.victory.losses)  # of a point lost in battle
        supply = scenario.rules.data.supply
        self._unsupplied = 0.0 if supply is None else _CUT_OFF if supply.isolation else _HAMPERED
        self._typical = sum(armies) / max(sum(map(len, state.forces)), 1) or 1.0

    def value(self, state: Position) -> float:
        points = scores(state)
        lead = float(points.pop(self.side) - max(points, default=0))
        if state.verdict:
            outcome = 0 if state.winner is None else 1 if state.winner == self.side else -1
            return lead + outcome * self._stake * (_VICTORY + 2 * _STRENGTH * self._future)
        mights = {unit: _might(state, unit) for force in state.forces for unit in force}
        for side in range(len(state.forces)):
            sign = 1 if side == self.side else -1
            lead += sign * self._worth * sum(mights[unit] for unit in state.forces[side])
            for unit, level in levels(state, side).items() if self._unsupplied else ():
                if level == "none":
                    lead -= sign * self._unsupplied * self.strength_worth * mights[unit]
        return lead + _INFLUENCE * self._future * self._objectives_in_play(state, mights)

    def _objectives_in_play(self, state: Position, mights: dict[int, float]) -> float:
        """The change in the lead if each objective were shared in proportion to the strength near it."""
        cells, points = state.cached(TERRAIN, "search objectives", lambda: _chief_objectives(state))
        if not len(cells):
            return 0.0
        holders = state.controllers()[cells]
        ours, theirs = holders == self.side, (holders != self.side) & (holders != NOBODY)
        pulls = [self._typical * (0.1 + 0.4 * held) for held in (theirs, ours)]
        for unit, might in mights.items():
            if state.profile[unit].takes_control:
                pulls[state.profile[unit].side == self.side] += might * _nearness(state, unit, cells)
        return float(points @ ((pulls[1] - pulls[0]) / (pulls[1] + pulls[0]) - ours + theirs))


def _might(state: Position, unit: int) -> float:
    """A unit that takes damage without being reduced is worth the share of it that is left."""
    counter = state.units[unit]
    whole = 1 if counter.reduced is not None else state.hits_left(unit) / counter.kind.hits
    return float(state.strength(unit)) * whole


def _chief_objectives(state: Position) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    points = objectives(state)
    cells = sorted(points, key=lambda cell: (-points[cell], cell))[:_MOST_OBJECTIVES]
    return np.array(cells, np.int32), np.array([float(points[cell]) for cell in cells])


def _nearness(state: Position, unit: int, cells: NDArray[np.int32]) -> NDArray[np.float32]:
    """For each of the cells: 1 if the unit is there, fading to 0 as the march over terrain gets longer."""
    costs, speed = cost_class(state, unit), max(state.units[unit].move_ticks, 1)

    def ticks_to_each() -> NDArray[np.float32]:
        field = state.terrain.cost_field(costs)
        ticks = np.stack([field.ticks_from(cell, None, True).copy() for cell in cells[:, None]], axis=1)
        return np.where(ticks == UNREACHED, np.inf, ticks).astype(np.float32)

    ticks = state.cached(TERRAIN, ("search marches", costs), ticks_to_each)[state.at[unit]]
    nearness: NDArray[np.float32] = np.exp(ticks * (-_FADING / speed))
    return nearness
