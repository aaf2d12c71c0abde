"""What holding each hex is worth, in strength points."""

from functools import cached_property

import numpy as np

from sim.agents.planner.counters import usual_counter
from sim.agents.planner.distances import commonest
from sim.agents.planner.kernels.layout import NONE, POST, Floats, Records
from sim.agents.planner.terms import step_cover
from sim.agents.planner.victory import Aims, aims_of, bounties_on, countings, lead_of
from sim.agents.planner.weights import Weights
from sim.board.board import Layer
from sim.core.shelf import Shelf
from sim.engine import (
    ANYTHING,
    BASES,
    RULES,
    TERRAIN,
    Position,
    emptied,
    objectives,
    scores,
    sources,
    step_kind,
    supplied_set,
)
from sim.paths.cellsets import unpack
from sim.scenario.scenario import NOBODY, Scenario

_LONG_GAME = 4  # turns; with fewer left, units matter less and hexes more
_BASED = 0.4  # of a based unit's strength: what its base is worth
_CHIEF = 1.5  # times the points of the next objective
_TIE = 1e-6  # points, for the side that wins one
_RUMOUR = 0.15  # of a prize that may be there
_ENEMY_SOURCE = 0.5
_MOST_KEPT = 64  # maps of prizes
_MOST_SOURCES = 12  # a side with more is not hurt by losing one


def supplied_cells(state: Position, side: int) -> Layer:
    return unpack(supplied_set(state, side), len(state.control))


class Stakes:
    """What one side now stands to win and lose. `typical` is the mean unit's strength."""

    def __init__(self, state: Position, side: int, weights: Weights) -> None:
        self.state, self.side, self.weights = state, side, weights
        self.turns_left = state.scenario.turns - state.turn
        self.enemy_replies = self.turns_left > 0 or state.phasing < len(state.forces) - 1
        self.future = min(1.0, self.turns_left / _LONG_GAME)
        self.typical = state.cached(RULES, "typical strength", _typical, state.scenario)

    @cached_property
    def friends(self) -> list[int]:
        """The side's units, but for based ones."""
        profile = self.state.profile
        return [unit for unit in self.state.forces[self.side] if not profile[unit].pool]

    @cached_property
    def usual(self) -> int:
        """One of its `friends`, of the kind that there are most of."""
        return commonest(self.state, self.friends)

    @cached_property
    def might(self) -> float:
        """The strength of its `friends`."""
        return float(sum(map(self.state.strength, self.friends)))

    @cached_property
    def coming(self) -> float:
        """The strength of its reinforcements."""
        state = self.state
        return float(sum([state.strength(u) for u in state.waiting if state.units[u].side == self.side]))

    @cached_property
    def enemies(self) -> list[int]:
        profile, forces = self.state.profile, self.state.forces
        return [
            u for side, force in enumerate(forces) if side != self.side for u in force if profile[u].holds
        ]

    @property
    def aims(self) -> Aims:
        return aims_of(self.state, self.side)

    @property
    def points_per_strength(self) -> float:
        """What a strength point is worth: the points for its loss, and its share of what is to be won."""
        stake = sum([points for points, _ in self._ranked()])
        share = stake / (self.typical * max(len(self.state.scenario.units), 1))
        return self.aims.losses + share * (0.2 + 1.3 * self.future) or 1.0

    @property
    def last_lead(self) -> float | None:
        """On the side's last turn of an open game that objectives and losses decide, its lead."""
        state, victory = self.state, self.state.scenario.victory
        if self.turns_left or state.knowledge or victory.terms or victory.wins or not victory.by_points:
            return None
        return lead_of(state, self.side) + _TIE * (victory.ties == self.side)

    def _ranked(self) -> list[tuple[float, int]]:
        key = "ranked objectives", self.side, self.turns_left
        return self.state.cached(TERRAIN, key, _ranked, self.state, self.side, self.turns_left)

    def _held(self) -> list[tuple[float, int]]:
        control, side = self.control.data, self.side
        return [objective for objective in self._ranked() if control[objective[1]] == side]

    @property
    def held_worth(self) -> float:
        """The objectives that the side holds, in strength points and at their full worth."""
        return sum([points for points, _ in self._held()]) / self.points_per_strength

    @property
    def holds_all(self) -> bool:
        return len(self._held()) == len(self._ranked())

    @property
    def chief(self) -> int:
        """The cell of an objective that the side holds, if it is worth far more than each of its others."""
        held = self._held()
        return held[-1][1] if len(held) > 1 and held[-1][0] >= _CHIEF * held[-2][0] else NONE

    @cached_property
    def rumours(self) -> Floats | float:
        """`[cell]`: points for well-spaced hexes that are unexplored, where a feature would score."""
        state, each = self.state, self.state.scenario.victory.each
        if not (state.knowledge and each and self.friends):
            return 0.0
        grid, unknown = state.terrain.grid, state.terrain.present & ~state.knowledge[self.side].explored
        sight = max(state.units[unit].kind.sight for unit in self.friends)
        lattice = (grid.axial % max(sight + 1, 2) == 0).all(axis=1)
        marks = unknown & lattice if (unknown & lattice).any() else unknown
        return np.where(marks, _RUMOUR * float(max(each.values())), 0.0)

    @cached_property
    def urgency(self) -> float:
        """The share of its points that holding a hex is worth now, while there is time to take it back."""
        victory = self.state.scenario.victory
        waiting = 0.0 if victory.sudden or any(win.sudden for win in victory.wins) else self.future
        return self.weights.objectives * waiting + 1 - waiting

    @cached_property
    def prize(self) -> Floats:
        """`[cell]`: victory hexes, units with a price on them, and, while there is time, supply sources.

        Our based units add to a prize. They make none, as a guard would follow them each time they fled.
        """
        state, weights = self.state, self.weights
        key = self.side, state.turn, weights.objectives, weights.strongpoints, weights.sources
        kept = state.cached(ANYTHING if state.knowledge else TERRAIN, "prizes", Shelf, None, _MOST_KEPT)
        prize = kept.answer(key, self._fixed_prizes)
        if state.scenario.rules.data.basing:
            on = ANYTHING if state.knowledge else BASES
            prize = state.cached(on, ("prizes", key), self._with_bases, prize)
        if state.scenario.victory.sudden:
            prize = prize + self._decisive()
        if countings(state) and (quarry := bounties_on(state, self.side, self.enemies)):
            prize = prize.copy()
            for unit, points in quarry.items():
                prize[state.at[unit]] += points * self.urgency / self.points_per_strength
        return prize

    def _decisive(self) -> Floats:
        """`[cell]`: an objective that would give a side enough points to win outright is worth them all."""
        state, found, points = self.state, np.zeros(len(self.state.control)), scores(self.state)
        whole = sum(objectives(state).values()) / self.points_per_strength
        for side, needed in state.scenario.victory.sudden.items():
            for cell, worth in objectives(state).items():
                is_held = state.control[cell] == side
                is_in_play = side == self.side or state.control[cell] != NOBODY  # or it need not be ours
                if (
                    is_in_play
                    and points[side] + worth * (not is_held) >= needed > points[side] - worth * is_held
                ):
                    found[cell] = whole
        return found

    def _with_bases(self, fixed: Floats) -> Floats:
        state, prize = self.state, fixed.copy()
        for unit in state.forces[self.side]:
            if state.profile[unit].pool and prize.item(state.at[unit]):
                prize[state.at[unit]] += _BASED * self.strength(unit) * self.future
        return prize

    @property
    def lasting(self) -> Floats:
        """`[cell]`: for an objective, from 0 to 1 as its ground makes a garrison harder to dislodge."""
        return self.state.cached(TERRAIN, ("lasting", self.side), _lasting, self.state, self.side)

    def _fixed_prizes(self) -> Floats:
        shares = self.state.cached(
            TERRAIN, ("source shares", self.side), _source_shares, self.state, self.side
        )
        points = self.aims.points(self.turns_left) + self.rumours
        urgency = self.urgency + (1 - self.urgency) * np.minimum(
            self.weights.strongpoints * self.lasting, 1.0
        )
        victory = points * urgency / self.points_per_strength
        prizes: Floats = victory + shares * (self.weights.sources * self.typical * self.future)
        return prizes

    @property
    def control(self) -> Records:
        """`[cell]`: a hex that our units must get to is never won, and one of the enemy's never lost."""
        control = self.state.controllers()
        if self.state.scenario.victory.terms or self.state.scenario.victory.wins:
            control = np.where(self.aims.ours, POST, np.where(self.aims.theirs, self.side, control)).astype(
                np.int8
            )
        return control

    def strength(self, unit: int) -> float:
        return float(self.state.strength(unit))

    def is_sole_garrison(self, unit: int) -> bool:
        cell = self.state.at[unit]
        return bool(self.prize[cell]) and self.state.holders(cell) == [unit]


def _typical(scenario: Scenario) -> float:
    strengths = [u.strength for u in scenario.units if not scenario.profiles.of(u).pool]
    return float(sum(strengths) / max(len(strengths), 1)) or 1.0


def _ranked(state: Position, side: int, turns_left: int) -> list[tuple[float, int]]:
    """The points and cell of each objective, the greatest last."""
    points = aims_of(state, side).points(turns_left)
    cells = points.nonzero()[0]
    return sorted(zip(points[cells].tolist(), cells.tolist(), strict=True))


def _lasting(state: Position, side: int) -> Floats:
    lasting = np.zeros(len(state.control))
    ours, theirs = (usual_counter(state, each % len(state.forces)) for each in (side, side + 1))
    if ours and theirs and state.scenario.rules.data.table:
        profiles = state.scenario.profiles.of(theirs), state.scenario.profiles.of(ours)
        for cell in aims_of(state, side).points(1).nonzero()[0].tolist():
            steps = [step_kind(state, origin, cell) for _, origin in state.terrain.neighbours(cell)]
            cover = min((step_cover(state, *profiles, step) for step in steps), default=1.0)
            lasting[cell] = max(1 - 1 / cover, 0.0)
    return lasting


def _source_shares(state: Position, own: int) -> Floats:
    """`[cell]`: each of a side's own sources' share of its supply, and a part of that for an enemy's only one.

    To take one of several starves nobody, and an army that runs after them loses its own lines.
    """
    shares = np.zeros(len(state.control))
    for side, listed in enumerate(state.scenario.sources):
        cells = np.flatnonzero(sources(emptied(state, side), side, False, "enemy")) if listed else ()
        if 0 < len(cells) <= (_MOST_SOURCES if side == own else 1):
            shares[cells] += 1 / len(cells) if side == own else _ENEMY_SOURCE
    return shares
