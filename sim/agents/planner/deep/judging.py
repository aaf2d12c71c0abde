"""How good a position looks without playing on: the lead in points that it promises, sector by sector."""

from itertools import compress

import numpy as np

from sim.agents.planner.bounties import bounties_on
from sim.agents.planner.countings import points_decide
from sim.agents.planner.deep.approaches import BY_SEA, might, nearness
from sim.agents.planner.deep.contests import LONGEST, Contests, held_by
from sim.agents.planner.deep.forecasting import fitted_network, forecast
from sim.agents.planner.distances import turns_from
from sim.agents.planner.goals import NO_JOURNEYS, Journeys
from sim.agents.planner.kernels.layout import Floats, Records
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.terms import has_battles
from sim.agents.planner.victory import lead_of
from sim.engine import OFF_MAP, Position, levels

_LONG_GAME = 2.5  # turns; with fewer left, what is held matters more and strength less
_STRENGTH = 3.5  # a whole army is worth this many times all the objectives
_INFLUENCE = 0.8  # how much of an objective goes to whoever is stronger near it, and not to its holder
_CUT_OFF, _HAMPERED = 0.3, 0.15  # the share of an unsupplied unit written off, if that can kill it or not
# The forecast counts the armies itself. Of their worth above, it finds about the first share, and the second
# is kept beside it, for a position unlike any that it was fitted on.
_FORESEEN, _KEPT = 0.33, 0.05
_DOUBT = 0.15  # of the objectives: how far out the forecast may be, with a long game to go
_SWING = 3.0  # times its points, for a hex that falls on the last turn: this fits playouts in four rulesets
_PURSUIT = 0.5  # of a unit's price, for being upon it
_VICTORY = 0.5  # winning, as a share of all the objectives


class Judge:
    """For positions about a turn on from now. A value has an entry for each sector, and one for the rest.

    `sectors` numbers the cells. A unit counts in the sector where it now stands, wherever it goes.
    """

    def __init__(
        self, stakes: Stakes, goals: list[int], sectors: Records, journeys: Journeys = NO_JOURNEYS
    ) -> None:
        state, self.side, self.sectors = stakes.state, stakes.side, sectors
        scenario, self._start, self._size = state.scenario, state, int(sectors.max()) + 2
        points = stakes.aims.points(stakes.turns_left)
        self._goals, self._stake = goals, float(points.sum()) or 1.0
        self._points = points[goals]
        self._scored = ~(stakes.aims.ours | stakes.aims.theirs)[goals]
        self.objectives: dict[int, float] = {
            goal: points.item(goal) for goal in compress(goals, self._scored) if points.item(goal)
        }
        self._paid = stakes.aims.paid[goals]
        self._bounties = bounties_on(state, self.side, stakes.enemies, True)
        self._sought, self.must_attack = stakes.aims.ours[goals], stakes.must_attack
        armies = [
            sum(might(state, unit) for unit in force if _fights(state, unit))
            for force in state.forces
            if force
        ]
        self._typical = sum(armies) / max(sum(map(len, state.forces)), 1) or 1.0
        self._losses, self._contests = stakes.aims.losses, Contests(stakes, goals, journeys)
        self._forecast = self._scored & bool(stakes.enemies and has_battles(scenario.rules))
        # With more turns left than the forecast can tell apart, it sees no gain in a turn's march.
        self.sees_progress = stakes.turns_left < LONGEST or not self._forecast.any()
        foreseen = float(self._points[self._forecast].sum() / (self._points.sum() or 1))
        self.doubt = _DOUBT * self._stake * foreseen * min(stakes.turns_left / LONGEST, 1) ** 2
        whole = _STRENGTH * self._stake / max(sum(armies) / max(len(armies), 1), 1.0)
        self._army_point = whole * (1 - foreseen + _KEPT * foreseen)
        lasting = self._army_point + whole * _FORESEEN * foreseen
        self.strength_worth = lasting * self._future(state, 1) + self._losses  # of a point lost
        supply = scenario.rules.data.supply
        self._unsupplied = (
            0.0
            if not scenario.rules.judges_supply
            else _CUT_OFF
            if supply and supply.isolation
            else _HAMPERED
        )

    def _future(self, state: Position, ahead: int = 0) -> float:
        scenario = state.scenario
        left = (
            max(scenario.turns - state.turn - ahead + 1 - state.phasing / len(scenario.sides), 0) / _LONG_GAME
        )
        return 0.0 if state.verdict else 1 - 1 / (1 + left + left * left / 2)

    def swing(self, state: Position, cell: int) -> float:
        """About what it is worth that a hex falls in battle now, and not in one of the turns to come."""
        return self.objectives.get(cell, 0.0) * _SWING / (1 + state.scenario.turns - state.turn)

    def nothing(self) -> Floats:
        return np.zeros(self._size)

    def lead(self, state: Position) -> float:
        return lead_of(state, self.side) * points_decide(state)

    def value(self, state: Position) -> Floats:
        future, units = self._future(state), [unit for force in state.forces for unit in force]
        mights = np.array([might(state, unit) for unit in units])
        signs = np.array([1 if state.profile[unit].side == self.side else -1 for unit in units])
        fighting = np.array([_fights(state, unit) for unit in units])
        worths = signs * mights * (self._army_point * future * fighting + self._losses)
        for side in range(len(state.forces)) if self._unsupplied and future else ():
            for unit, level in levels(state, side).items():
                if level == "none":
                    worths[units.index(unit)] *= 1 - self._unsupplied
        start = self._start.at
        homes = [start[u] if u < len(start) and start[u] != OFF_MAP else state.at[u] for u in units]
        held = held_by(self.side, state.controllers()[self._goals]) * self._scored
        shares = self._shares(state, held, future) if future else held
        value = np.bincount(self.sectors[homes], worths, self._size).astype(float)
        value += np.bincount(self.sectors[self._goals], self._points * shares, self._size)
        value[-1] = self.lead(state) - float(
            (self._paid * held).sum() + self._losses * (signs * mights).sum()
        )
        value[-1] += future * self._pursuit(state)
        if state.verdict and state.winner is not None:
            early = self._future(self._start) * (state.turn < state.scenario.turns)
            value[-1] += (
                (1 if state.winner == self.side else -1) * self._stake * (_VICTORY + 2 * _STRENGTH * early)
            )
        return value.round(6)

    def _pursuit(self, state: Position) -> float:
        """A share of the points for the enemy's units with a price on them, by how near we are."""
        hunters = [unit for unit in state.forces[self.side] if _fights(state, unit)]
        quarry = state.on_map([unit for unit in self._bounties if unit < len(state.at)])
        if not (hunters and quarry):
            return 0.0
        near = nearness(turns_from(state, [state.at[each] for each in hunters], hunters[0]))
        return _PURSUIT * sum([self._bounties[unit] * near.item(state.at[unit]) for unit in quarry])

    def _shares(self, state: Position, held: Floats, future: float) -> Floats:
        """From -1 to 1 for each goal. The forecast knows only hexes that two armies fight to hold."""
        shares = held
        if not self._forecast.all():
            shares = held + _INFLUENCE * future * (self._influence(state, held) - held)
        if self._forecast.any():
            shares = np.where(
                self._forecast, forecast(fitted_network(), self._contests.features(state)), shares
            )
        return shares

    def _influence(self, state: Position, held: Floats) -> Floats:
        """Each goal's shares, if they went by the strength near it."""
        takers = self._contests.approaches.takers(state, False)
        pulls = (takers.mights + 1e-3)[:, None] * nearness(
            np.minimum(takers.marches, BY_SEA * takers.voyages)
        )
        is_ours = takers.sides == self.side
        ours = pulls[is_ours].sum(axis=0) + self._typical * (0.1 + 0.4 * (held > 0))
        theirs = pulls[~is_ours].sum(axis=0) + self._typical * (0.1 + 0.4 * ((held < 0) | self._sought))
        shares: Floats = (ours - theirs) / (ours + theirs)
        return shares


def _fights(state: Position, unit: int) -> bool:
    """The planner makes no use of a based unit, which is worth only the points for its loss."""
    return not state.profile[unit].pool
