"""Putting a scenario's units on the map, and checking where they stand."""

import numpy as np

from sim.core.report import Report
from sim.engine.arrival import may_stand
from sim.engine.basing import fits, limits_at
from sim.engine.cargo import carrier_for
from sim.engine.dice import Dice
from sim.engine.facts import facts_of
from sim.engine.fog.sight import Knowledge, cells_seen, look
from sim.engine.movement.allowance import cost_class
from sim.engine.procedures.production import buildable
from sim.engine.procedures.referee import Referee
from sim.engine.procedures.sequence import begin_game
from sim.engine.stacking import fits_among
from sim.engine.state.aspects import ANYTHING
from sim.engine.state.columns import ASHORE, CONTESTED, IN_PLAY, LOST, OFF_MAP, WAITING
from sim.engine.state.lookup import hex_name
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.engine.state.works import set_work
from sim.engine.wording.arrival import basing_refusals
from sim.rules.matching import walk
from sim.rules.rows import Row
from sim.scenario.scenario import Scenario

_EXAMPLES_SHOWN = 5


def opening_state(scenario: Scenario) -> Position:
    """The position at the first decision."""
    state = State(scenario)
    for unit, deployment in enumerate(scenario.deployments):
        state.reword(unit, deployment.statuses)
        state.isolated[unit], state.fate[unit] = (
            deployment.isolated,
            WAITING if deployment.arrives else IN_PLAY,
        )
        if deployment.damage:
            state.set_damage(unit, deployment.damage)
        state.at[unit] = OFF_MAP if deployment.arrives or deployment.eliminated else deployment.cells[0]
        if deployment.eliminated:
            state.fate[unit] = LOST
    state.recount_all()
    if scenario.rules.data.cargo:
        for unit in _placed(state):
            state.carrier[unit] = carrier_for(state, unit, state.at[unit])
        state.recount_all()
    _control_held_hexes(state)
    for cell, type in scenario.building.items() if state.builds else ():
        set_work(state, cell, type)
    if scenario.fog:
        state.knowledge = tuple(Knowledge.blank(len(state.control)) for _ in scenario.sides)
        for side in range(len(scenario.sides)):
            look(state, side, cells_seen(state, side))
    state.changed(ANYTHING)
    begin_game(Referee(state, Dice(0)))
    return state.frozen()


def _placed(state: Position) -> list[int]:
    return sorted(unit for force in state.forces for unit in force)


def _can_be_taken(state: Position, cell: int) -> bool:
    """Where units take no hexes by moving, only holdings can."""
    return state.scenario.rules.data.movement.takes_control != [] or bool(state.terrain.holdings[cell])


def _control_held_hexes(state: State) -> None:
    for unit in sorted(_placed(state), key=lambda unit: state.profile[unit].holds):
        cell, profile = state.at[unit], state.profile[unit]
        if not profile.assault and _can_be_taken(state, cell):
            state.control[cell] = profile.side
    state.first_control = state.controllers().copy()


def review(state: Position, report: Report, unit_report: Report) -> None:
    """Refuse a broken basing limit; warn of what is merely odd."""
    crowded: set[tuple[int, str | None]] = set()
    for unit in _placed(state):
        cell, profile, id = state.at[unit], state.profile[unit], state.units[unit].id
        cost_class(state, unit)
        first_here = (cell, profile.pool) not in crowded
        crowded.add((cell, profile.pool))
        if profile.pool and first_here and not fits(state, unit, cell):
            limits = "; ".join(map(str, basing_refusals(state, unit, cell)))
            complain = unit_report.error if limits_at(state, cell, profile.pool) else unit_report.warn
            complain(f"{id} cannot be based in {hex_name(state, cell)}: {limits}", unit, "at")
        elif profile.holds and (oddity := _odd_place(state, unit, first_here)):
            unit_report.warn(f"{id} starts in {hex_name(state, cell)}, {oddity}", unit, "at")
    state.terrain.cost_arrays()
    for cell, type in state.scenario.building.items():
        if not state.terrain.holdings[cell] or type not in buildable(state, cell):
            report.error(f"{hex_name(state, cell)} cannot build {type}", "building")
    idle = [cell for cell in state.scenario.victory.objectives if not _can_be_taken(state, cell)]
    for cell in idle[:_EXAMPLES_SHOWN]:
        cause = f"the objective {hex_name(state, cell)} can never change hands: only holdings can"
        report.warn(cause, "victory", "objectives")
    for row in state.scenario.rules.data.oddity:
        if cells := _odd_cells(state, row):
            shown = ", ".join(map(state.label, cells[:_EXAMPLES_SHOWN])) + ", ..." * (
                len(cells) > _EXAMPLES_SHOWN
            )
            report.warn(f"{row.reason(row.note or 'unusual')}, at {shown}; it is played as drawn", "map")
    report.raise_errors()


def _odd_place(state: Position, unit: int, first_here: bool) -> str | None:
    cell = state.at[unit]
    if first_here and state.holder[cell] == CONTESTED:
        return "together with an enemy"
    if first_here and not fits_among(state, state.profile[unit], cell, set(state.holders(cell)) - {unit}):
        return "over the stacking limit"
    if state.carrier[unit] != ASHORE or may_stand(state, state.profile[unit].words, cell):
        return None
    refusals = state.scenario.rules.bans["move"].refusals(facts_of(state, cell, state.profile[unit]))
    return f"where it could not have moved ({refusals[0].rule})"


def _odd_cells(state: Position, row: Row) -> list[int]:
    terrain, catalog = state.terrain, state.scenario.catalog
    if not any(test.across or test.into or test.out_of or test.origin for test in walk(row.tests)):
        return list(np.flatnonzero(terrain.where(row)).tolist())
    odd = catalog.by_step(
        ("odd", id(row)),
        row.tests,
        lambda kind: row.applies(catalog.situation(frozenset(), kind)),
        bool,
        False,
    )
    cells, directions = np.nonzero(odd[terrain.step_kinds])
    return list(np.unique(cells + np.array(terrain.grid.offsets)[directions]).tolist())
