"""The contest for each goal, as numbers from about -1 to 1 that mean the same in any ruleset.

There are two camps: the side that is about to begin its turn, and all the others.
"""

from itertools import compress

import numpy as np

from sim.agents.planner.deep.approaches import BY_SEA, Approaches, Takers, nearness
from sim.agents.planner.distances import barred_by_enemies, commonest
from sim.agents.planner.gaits import march_class, pace_of
from sim.agents.planner.goals import NO_JOURNEYS, Journeys
from sim.agents.planner.kernels.layout import FAR, Floats, Records
from sim.agents.planner.stakes import Stakes
from sim.engine import OFF_MAP, Position, flagged, levels
from sim.paths import DEAD_END
from sim.scenario.scenario import NOBODY

# The ways in which a unit bears on a goal, each with the typical units that make a middling force of it.
_BEARINGS = {
    "garrison": 2, "one march away": 3, "able to land": 3, "close": 2, "near": 3, "near but unsupplied": 2,
    "near by sea": 3, "marching in time": 8, "in time by any way": 8, "in play": 12, "still to come": 6,
}  # fmt: skip
_MIDDLING = np.array([*_BEARINGS.values()])
_GARRISON, _ONE_MARCH, _LANDING = range(3)
_HELP = [-1 if "unsupplied" in bearing else 1 for bearing in _BEARINGS]
FAVOURS = np.array([*[1, -1] * 3, *_HELP, *np.negative(_HELP), *[1] * 3, *[-1] * 3, *_HELP, *[0] * 6])
"""For each feature, 1 if more of it can only help the first camp, -1 if it can only hurt, and otherwise 0."""
LONGEST = 10  # turns; a longer game looks like one of these


def held_by(side: int, holders: Records) -> Floats:
    """1 for a side's own hexes, -1 for any other's, and 0 for nobody's."""
    return np.where(holders == side, 1.0, -1.0 * (holders != NOBODY))


class Contests:
    def __init__(self, stakes: Stakes, goals: list[int], journeys: Journeys = NO_JOURNEYS) -> None:
        self.approaches = Approaches(stakes, goals, journeys)
        self._side, self._goals, self._typical = stakes.side, goals, stakes.typical
        points = stakes.aims.points(stakes.turns_left)[goals]
        self._openness, self._rank = 1 - stakes.lasting[goals], points / (points.max(initial=0) or 1)

    def features(self, state: Position) -> Floats:
        """`[goal, feature]`. The first two say which camp holds it."""
        takers, held = (
            self.approaches.takers(state, True),
            held_by(self._side, state.controllers()[self._goals]),
        )
        camps = np.array([takers.sides == self._side, takers.sides != self._side])
        bearings = self._bearings(state, takers)
        forces = np.tensordot(camps * takers.mights / self._typical, bearings, 1)  # [camp, goal, bearing]
        counters = np.tensordot(camps * 1.0, bearings[..., : _LANDING + 1] > 0, 1)
        attack, defense = forces[..., _ONE_MARCH] + forces[..., _LANDING], 2 * forces[::-1, :, _GARRISON]
        turns = min(state.scenario.turns - state.turn + 1, LONGEST)
        is_last = self._side == len(state.forces) - 1
        clock = [1 / turns, turns / (turns + 4), is_last, is_last and turns == 1]
        return np.column_stack([
            held > 0, held < 0,
            *(self._open_way(state, takers, camp) for camp in camps),
            *(attack - defense) / (attack + defense + 0.1),
            *forces / (forces + _MIDDLING), *counters / (counters + 1),
            (forces[0] - forces[1]) / (forces[0] + forces[1] + 0.5),
            self._openness, self._rank, np.tile(clock, (len(held), 1)),
        ])  # fmt: skip

    def _bearings(self, state: Position, takers: Takers) -> Floats:
        """`[unit, goal, bearing]`: the share of its strength that counts."""
        units, marches = takers.units, takers.marches
        moves_left = (state.scenario.turns - state.turn + (takers.sides >= self._side))[:, None]
        marching, sailing = (_in_time(turns, moves_left) for turns in (marches, takers.voyages))
        is_ready, near = (takers.waits == 0)[:, None], nearness(marches) * marching
        landings = [
            self.approaches.landing_places(state.profile[unit], float(state.strength(unit)), cell)
            for unit, cell in zip(units, takers.cells, strict=True)
        ]
        sides = range(len(state.forces)) if state.scenario.rules.judges_supply else ()
        unsupplied = [
            unit for side in sides for unit, level in levels(state, side).items() if level == "none"
        ]
        shares = np.broadcast_arrays(
            np.equal.outer([state.at[unit] for unit in units], self._goals) / self._openness,
            (marches <= 1) * (moves_left > 0),
            np.reshape(landings, marches.shape) * is_ready * (moves_left > 0),
            near * near,
            near,
            near * np.isin(units, unsupplied)[:, None],
            nearness(BY_SEA * takers.voyages) * sailing * (1 - marching),
            marching,
            np.maximum(marching, sailing),
            is_ready,
            ~is_ready,
        )
        return np.stack(shares, axis=-1)

    def _open_way(self, state: Position, takers: Takers, camp: Records) -> Floats:
        """`[goal]`: how near a camp is, by ways that no enemy or zone bars."""
        units = [unit for unit in compress(takers.units, camp) if state.at[unit] != OFF_MAP]
        if not units:
            return np.zeros(len(self._goals))
        usual, starts = commonest(state, units), np.array([state.at[unit] for unit in units], np.int32)
        flags = flagged(barred_by_enemies(state, state.profile[usual].side), DEAD_END)
        flags[starts] = 0
        ticks = state.terrain.cost_field(march_class(state, usual)).ticks_from(starts, flags)[self._goals]
        return nearness(np.minimum(ticks / pace_of(state, usual), FAR))


def _in_time(turns: Floats, moves_left: Records) -> Floats:
    """1 for a way that takes no more than the moves left, and falling to 0 soon beyond that."""
    shares: Floats = np.clip(1 + (moves_left - turns) / (0.3 * moves_left + 0.1), 0, 1) * (moves_left > 0)
    return shares
