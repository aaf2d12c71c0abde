"""Objectives that a side cannot reach, and units that start cut off. Enemy units are no obstacle here."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.core.report import Report
from sim.game.victory import objectives
from sim.paths import StepSet
from sim.position.lookup import hex_name
from sim.position.state import ASHORE, State
from sim.rules.facts import Situation, Words
from sim.rules.procedures import SpecialMove
from sim.rules.rules import words_tested
from sim.supply.tracing import levels

_MOST_SHOWN = 20


class _Force:
    """The units of one side that move alike. Transport is judged generously, to raise no false alarm."""

    def __init__(self, state: State, side: int, words: Words, units: list[int]) -> None:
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
    def rides(self) -> list[tuple[Layer, Layer, NDArray[np.uint8] | None]]:
        """Where each transport starts, where it ends, and the steps that it keeps to, if any."""
        return [
            self._ride(move) for move in self.state.scenario.rules.data.special_move if self._may_use(move)
        ]

    def reach(self) -> Layer:
        reached = self._spread(self.steps, self.starts)
        while True:
            carried = reached.copy()
            for start, end, steps in self.rides:
                if (boarding := reached & start).any():
                    carried |= end if steps is None else end & self._spread(steps, boarding)
            if not (carried > reached).any():
                return reached
            reached = self._spread(self.steps, carried)

    def leading_to(self, goals: Layer) -> Layer:
        """The cells from which a goal, or a transport, can be reached."""
        backwards = np.zeros_like(self.steps)
        for direction in range(self.grid.directions):
            is_open = self.grid.from_neighbour(self.steps, direction) >> self.grid.opposite(direction) & 1
            backwards |= is_open << direction
        return self._spread(backwards, np.logical_or.reduce([goals, *(start for start, _, _ in self.rides)]))

    def _spread(self, steps: NDArray[np.uint8], seeds: Layer) -> Layer:
        return StepSet(self.grid, steps).spread(seeds, np.zeros(self.grid.size, np.uint8), None)

    def _may_use(self, move: SpecialMove) -> bool:
        values = self.state.scenario.profiles.side_values[self.side]
        units = [
            Situation(self.words, self.state.terrain.facts(cell)) for cell in np.flatnonzero(self.starts)[:1]
        ]
        return bool(move.ride and values.get(move.capacity or "", 1) and any(map(move.applies, units)))

    def _ride(self, move: SpecialMove) -> tuple[Layer, Layer, NDArray[np.uint8] | None]:
        terrain, words = self.state.terrain, self.words
        start, end = (
            terrain.where(t, words, True) | terrain.where(t, words, False) for t in (move.start, move.end)
        )
        if not (move.ride and move.ride.steps):
            return start, end, None
        steps = terrain.open_steps(None, words, move.ride.steps)
        return start & (steps != 0), end, steps


def _cells(state: State, cells: list[int]) -> Layer:
    found = np.zeros(state.terrain.grid.size, bool)
    found[cells] = True
    return found


def check_access(state: State, report: Report, unit_report: Report) -> None:
    forces = list(_forces(state))
    for side in range(len(state.scenario.sides)):
        own = [force for force in forces if force.side == side]
        if own and not _has_ships(state, side):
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


def _forces(state: State) -> Iterator[_Force]:
    rules = state.scenario.rules
    rides = [test for move in rules.data.special_move for test in (*move.start, *move.end)]
    tested = words_tested([*rules.bans["move"].rows, *rules.data.special_move], rides)
    alike: dict[tuple[int, Words], list[int]] = defaultdict(list)
    for unit, counter in enumerate(state.scenario.units):
        profile = state.profile[unit]
        if counter.move and not profile.pool and state.carrier[unit] == ASHORE:
            alike[profile.side, profile.words & tested].append(unit)
    return (_Force(state, side, words, units) for (side, words), units in alike.items())


def _has_ships(state: State, side: int) -> bool:
    """Whether the side has, or may build, units that carry others."""
    data = state.scenario.rules.data
    own = [unit.kind for unit in state.units if unit.side == side]
    return data.cargo is not None and any(
        t.carries for t in (data.types.values() if data.production else own)
    )


def _check_objectives(state: State, side: int, forces: list[_Force], report: Report) -> None:
    reached = np.logical_or.reduce([force.reach() for force in forces])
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
    carried = _has_ships(state, force.side) and state.profile[force.units[0]].type in {
        name for type in state.scenario.rules.data.types.values() for name in type.carries
    }
    if carried:
        return
    useful = force.leading_to(goals) if goals.any() else (force.steps != 0) | force.leading_to(goals)
    for unit in force.units:
        cells = list(deployments[unit].cells)
        if not state.profile[unit].assault and not useful[cells].any():
            yield (
                unit,
                "it can reach no enemy and no objective" if force.steps[cells].any() else "it cannot move",
            )


def _unsupplied(state: State, side: int) -> Iterator[tuple[int, str]]:
    """A unit that the scenario calls isolated is meant to be."""
    for unit, level in levels(state, side).items():
        if (
            level == "none"
            and not state.scenario.deployments[unit].isolated
            and not state.profile[unit].assault
        ):
            yield unit, "it is out of supply"
