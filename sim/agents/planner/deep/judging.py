"""How good a position looks without playing on: the lead in points that it promises, sector by sector."""

import numpy as np

from sim.agents.planner.distances import goal_fields
from sim.agents.planner.kernels.layout import Floats, Records
from sim.agents.planner.rides import crossings
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.victory import points_decide
from sim.engine import OFF_MAP, Position, cost_class, levels, objectives, scores
from sim.scenario.scenario import NOBODY

_LONG_GAME = 2.5  # turns; with fewer left, what is held matters more and strength less
_STRENGTH = 3.5  # a whole army is worth this many times all the objectives
_INFLUENCE = 0.8  # how much of an objective goes to whoever is stronger near it, and not to its holder
_CUT_OFF, _HAMPERED = 0.3, 0.15  # the share of an unsupplied unit written off, if that can kill it or not
_BY_SEA = 0.7  # what a turn of a voyage counts for, since no front can stop it
_VICTORY = 0.3  # winning, as a share of all the objectives


class Judge:
    """For positions about a turn on from now. A value has an entry for each sector, and one for the rest.

    `sectors` numbers the cells. A unit counts in the sector where it now stands, wherever it goes.
    """

    def __init__(self, stakes: Stakes, goals: list[int], sectors: Records) -> None:
        state, self.side, self.sectors = stakes.state, stakes.side, sectors
        scenario, self._start, self._size = state.scenario, state, int(sectors.max()) + 2
        points = stakes.aims.points(stakes.turns_left)
        self._goals, self._stake = goals, float(points.sum()) or 1.0
        self._points = points[goals]
        self._scored = ~(stakes.aims.ours | stakes.aims.theirs)[goals]
        self._paid = np.array([float(objectives(state).get(goal, 0)) for goal in goals]) * points_decide(
            state
        )
        self._sought = stakes.aims.ours[goals]
        armies = [
            sum(_might(state, unit) for unit in force if _fights(state, unit))
            for force in state.forces
            if force
        ]
        self._typical = sum(armies) / max(sum(map(len, state.forces)), 1) or 1.0
        self._army_point = _STRENGTH * self._stake / max(sum(armies) / max(len(armies), 1), 1.0)
        self._losses = stakes.aims.losses
        self.strength_worth = self._army_point * self._future(state, 1) + self._losses  # of a point lost
        self._voyages = [
            self._voyage(Stakes(state, side, stakes.weights)) for side in range(len(state.forces))
        ]
        supply = scenario.rules.data.supply
        self._unsupplied = (
            0.0
            if not scenario.rules.judges_supply
            else _CUT_OFF
            if supply and supply.isolation
            else _HAMPERED
        )

    def _voyage(self, stakes: Stakes) -> tuple[Floats, Floats] | None:
        """A side's turns from each cell to a landing, and from the best landing to each goal."""
        if not (stakes.friends and self._goals):
            return None
        state, (embarking, ends) = stakes.state, crossings(stakes)
        if not len(ends):
            return None
        unit = stakes.usual
        costs = cost_class(state, unit)
        ticks = goal_fields(state, self.side, self._goals, [costs])[costs, ends].min(axis=0)
        return embarking, ticks / max(state.units[unit].move_ticks, 1)

    def _future(self, state: Position, ahead: int = 0) -> float:
        scenario = state.scenario
        left = (
            max(scenario.turns - state.turn - ahead + 1 - state.phasing / len(scenario.sides), 0) / _LONG_GAME
        )
        return 0.0 if state.verdict else 1 - 1 / (1 + left + left * left / 2)

    def nothing(self) -> Floats:
        return np.zeros(self._size)

    def lead(self, state: Position) -> float:
        points = scores(state)
        return float(points.pop(self.side) - max(points, default=0)) * points_decide(state)

    def value(self, state: Position) -> Floats:
        future, units = self._future(state), [unit for force in state.forces for unit in force]
        mights = np.array([_might(state, unit) for unit in units])
        signs = np.array([1 if state.profile[unit].side == self.side else -1 for unit in units])
        fighting = np.array([_fights(state, unit) for unit in units])
        worths = signs * mights * (self._army_point * future * fighting + self._losses)
        for side in range(len(state.forces)) if self._unsupplied and future else ():
            for unit, level in levels(state, side).items():
                if level == "none":
                    worths[units.index(unit)] *= 1 - self._unsupplied
        start = self._start.at
        homes = [start[u] if u < len(start) and start[u] != OFF_MAP else state.at[u] for u in units]
        holders = state.controllers()[self._goals]
        held = ((holders == self.side) * 1.0 - ((holders != self.side) & (holders != NOBODY))) * self._scored
        shares = (
            held + _INFLUENCE * future * (self._influence(state, units, mights, held) - held)
            if future
            else held
        )
        value = np.bincount(self.sectors[homes], worths, self._size).astype(float)
        value += np.bincount(self.sectors[self._goals], self._points * shares, self._size)
        value[-1] = self.lead(state) - float(
            (self._paid * held).sum() + self._losses * (signs * mights).sum()
        )
        if state.verdict and state.winner is not None:
            early = self._future(self._start) * (state.turn < state.scenario.turns)
            value[-1] += (
                (1 if state.winner == self.side else -1) * self._stake * (_VICTORY + 2 * _STRENGTH * early)
            )
        return value.round(6)

    def _influence(self, state: Position, units: list[int], mights: Floats, held: Floats) -> Floats:
        """From -1 to 1 for each goal: its shares, if they went by the strength near it."""
        slots = [
            slot
            for slot, unit in enumerate(units)
            if state.profile[unit].takes_control or state.scenario.rules.data.duel
        ]
        takers = [units[slot] for slot in slots]
        classes = [cost_class(state, unit) for unit in takers]
        ticks = goal_fields(state, self.side, self._goals, classes)[
            classes, [state.at[unit] for unit in takers]
        ]
        turns = ticks / np.array([max(state.units[unit].move_ticks, 1) for unit in takers])[:, None]
        for slot, unit in enumerate(takers):
            if voyage := self._voyages[state.profile[unit].side]:
                np.minimum(turns[slot], _BY_SEA * (voyage[0][state.at[unit]] + voyage[1]), out=turns[slot])
        pulls = (mights[slots] + 1e-3)[:, None] / (1 + 0.7 * turns * (1 + 0.6 * turns))
        is_ours = np.array([state.profile[unit].side == self.side for unit in takers], bool)
        ours = pulls[is_ours].sum(axis=0) + self._typical * (0.1 + 0.4 * (held > 0))
        theirs = pulls[~is_ours].sum(axis=0) + self._typical * (0.1 + 0.4 * ((held < 0) | self._sought))
        shares: Floats = (ours - theirs) / (ours + theirs)
        return shares


def _fights(state: Position, unit: int) -> bool:
    """The planner makes no use of a based unit, which is worth only the points for its loss."""
    return not state.profile[unit].pool


def _might(state: Position, unit: int) -> float:
    """A unit that takes damage without being reduced is worth the share of it that is left."""
    counter = state.units[unit]
    whole = 1 if counter.reduced is not None else state.hits_left(unit) / counter.kind.hits
    attack = float(state.strength(unit))
    return max(attack, (attack + float(state.defense(unit))) / 2) * whole
