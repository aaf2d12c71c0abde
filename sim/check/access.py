"""Objectives that a side cannot reach, and units that start cut off. Enemy units are no obstacle here."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.core.report import Report
from sim.engine import ASHORE, Position, flagged, hex_name, levels, line_words, objectives
from sim.paths import DEAD_END, StepSet
from sim.rules.facts import Words
from sim.rules.matching import Match
from sim.rules.procedures import Ride, SpecialMove
from sim.rules.rules import words_tested

_MOST_SHOWN = 20


class _Ride(NamedTuple):
    start: Layer
    end: Layer
    steps: StepSet
    flags: NDArray[np.uint8]


class _Force:
    """The units of one side that move alike. Transport is judged generously, to raise no false alarm."""

    def __init__(self, state: Position, side: int, words: Words, units: list[int]) -> None:
        self.state, self.side, self.words, self.units = state, side, words, units
        self.grid = state.terrain.grid
        self.starts = _cells(state, [cell for u in units for cell in state.scenario.deployments[u].cells])

    @cached_property
    def steps(self) -> NDArray[np.uint8]:
        """`[cell]` bits for the steps that are open on some turn."""
        scenario = self.state.scenario
        turns = {1, *(turn for change in scenario.changes for turn in (change.first, change.last + 1))}
        terrains = [scenario.terrain_on(turn) for turn in turns if turn <= scenario.turns]
        steps: NDArray[np.uint8] = np.bitwise_or.reduce([t.open_steps("move", self.words) for t in terrains])
        return steps

    @cached_property
    def rides(self) -> list[_Ride]:
        moves = self.state.scenario.rules.data.special_move
        return [self._ride(move, move.ride) for move in moves if move.ride and self._may_use(move, move.ride)]

    def march(self, starts: Layer) -> Layer:
        return self._marching.spread(starts, np.zeros(self.grid.size, np.uint8), None)

    def reach(self, starts: Layer) -> Layer:
        reached = self.march(starts)
        while True:
            carried = reached.copy()
            for start, end, steps, flags in self.rides:
                carried |= end & steps.spread(reached & start, flags, None)
            if not (carried > reached).any():
                return reached
            reached = self.march(carried)

    def leading_to(self, goals: Layer) -> Layer:
        """The cells from which a goal can be reached by marching."""
        backwards = np.zeros_like(self.steps)
        for direction in range(self.grid.directions):
            is_open = self.grid.from_neighbour(self.steps, direction) >> self.grid.opposite(direction) & 1
            backwards |= is_open << direction
        return StepSet(self.grid, backwards).spread(goals, np.zeros(self.grid.size, np.uint8), None)

    @cached_property
    def _marching(self) -> StepSet:
        return StepSet(self.grid, self.steps)

    def _may_use(self, move: SpecialMove, ride: Ride) -> bool:
        values = self.state.scenario.profiles.side_values[self.side]
        is_provided = all(values[name] for name in (move.capacity, ride.range) if name)
        return is_provided and bool(self.state.terrain.where(move, self.words).any())

    def _ride(self, move: SpecialMove, ride: Ride) -> _Ride:
        terrain, words = self.state.terrain, line_words(self.state, self.side, ride, self.words)

        def held_or_not(tests: list[Match], words: Words) -> Layer:
            return terrain.where(tests, words, True) | terrain.where(tests, words, False)

        return _Ride(
            held_or_not(move.start, self.words),
            held_or_not(move.end, self.words),
            StepSet(self.grid, terrain.open_steps(ride.bans, words, ride.steps)),
            flagged(~held_or_not(ride.through, words), DEAD_END),
        )


def _cells(state: Position, cells: list[int]) -> Layer:
    found = np.zeros(state.terrain.grid.size, bool)
    found[cells] = True
    return found


def check_access(state: Position, report: Report, unit_report: Report) -> None:
    forces = list(_forces(state))
    for side in range(len(state.scenario.sides)):
        own = [force for force in forces if force.side == side]
        if own and not _carried_types(state, side):
            _check_objectives(state, side, own, report.under("victory"))
        cut_off = [*(found for force in own for found in _stranded(force)), *_unsupplied(state, side)]
        for unit, cause in cut_off[:_MOST_SHOWN]:
            where = hex_name(state, state.scenario.deployments[unit].cells[0])
            unit_report.warn(f"{state.units[unit].id} is cut off at set-up: in {where} {cause}", unit, "at")
        if len(cut_off) > _MOST_SHOWN:
            report.warn(
                f"and {len(cut_off) - _MOST_SHOWN:,} more of {state.scenario.sides[side]}'s are cut off",
                "units",
            )


def _forces(state: Position) -> Iterator[_Force]:
    rules = state.scenario.rules
    ends = [test for move in rules.data.special_move for test in (*move.start, *move.end)]
    tested = words_tested([*rules.data.ban, *rules.data.special_move], ends)
    alike: dict[tuple[int, Words], list[int]] = defaultdict(list)
    for unit, counter in enumerate(state.scenario.units):
        profile = state.profile[unit]
        if counter.move and not profile.pool and state.carrier[unit] == ASHORE:
            alike[profile.side, profile.words & tested].append(unit)
    return (_Force(state, side, words, units) for (side, words), units in alike.items())


def _carried_types(state: Position, side: int) -> set[str]:
    """The types that the side's units, or those that it may build, can carry."""
    data = state.scenario.rules.data
    may_build = data.production is not None and state.terrain.holdings.any()
    carriers = data.types.values() if may_build else [unit.kind for unit in state.units if unit.side == side]
    return {name for carrier in carriers for name in carrier.carries} if data.cargo else set()


def _check_objectives(state: Position, side: int, forces: list[_Force], report: Report) -> None:
    reached = np.logical_or.reduce([force.reach(force.starts) for force in forces])
    beyond = [cell for cell in objectives(state) if not reached[cell] and state.control[cell] != side]
    scenario = state.scenario
    given = scenario.source.get("victory", {}).get("objectives", {})
    places = {scenario.board.cell(label): ("objectives", label) for label in given}
    for cell in beyond[:_MOST_SHOWN]:
        cause = (
            f"the objective {hex_name(state, cell)} is unreachable for every unit of {scenario.sides[side]}"
        )
        report.warn(cause, *places.get(cell, ("each",)))
    if len(beyond) > _MOST_SHOWN:
        report.warn(
            f"and {len(beyond) - _MOST_SHOWN:,} more objectives are unreachable for {scenario.sides[side]}"
        )


def _stranded(force: _Force) -> Iterator[tuple[int, str]]:
    state, grid, deployments = force.state, force.grid, force.state.scenario.deployments
    others = [u for u, unit in enumerate(state.scenario.units) if unit.side != force.side]
    enemies = _cells(state, [cell for unit in others for cell in deployments[unit].cells])
    goals = np.logical_or.reduce([grid.from_neighbour(enemies, d) for d in range(grid.directions)])
    goals |= _cells(state, list(objectives(state)))
    carried = _carried_types(state, force.side)
    useful = force.leading_to(goals) if goals.any() else force.steps != 0
    hopeless = np.zeros_like(useful)
    for unit in force.units:
        cells, profile = list(deployments[unit].cells), state.profile[unit]
        if not cells or profile.assault or profile.type in carried or useful[cells].any():
            continue
        if not hopeless[cells].all():
            reached = force.reach(starts := _cells(state, cells))
            if (reached & useful).any():
                useful = useful | force.leading_to(starts)
                continue
            hopeless |= reached
        yield unit, "it can reach no enemy and no objective" if force.steps[cells].any() else "it cannot move"


def _unsupplied(state: Position, side: int) -> Iterator[tuple[int, str]]:
    """A unit that the scenario calls isolated is meant to be."""
    for unit, level in levels(state, side).items():
        if (
            level == "none"
            and not state.scenario.deployments[unit].isolated
            and not state.profile[unit].assault
        ):
            yield unit, "it is out of supply"
