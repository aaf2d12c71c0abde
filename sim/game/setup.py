"""Putting a scenario's units on the map, and checking where they stand."""

import numpy as np

from sim.core.report import Report
from sim.game.production import buildable
from sim.game.referee import Referee
from sim.game.sequence import begin_game
from sim.movement.allowance import cost_class
from sim.position import fog
from sim.position.basing import basing_refusals, fits, limits_at
from sim.position.berths import carrier_for
from sim.position.lookup import hex_name
from sim.position.state import ASHORE, CONTESTED, OFF_MAP, State
from sim.rules.facts import Situation
from sim.rules.matching import walk
from sim.rules.rows import Row
from sim.scenario.scenario import Scenario

_EXAMPLES_SHOWN = 5


def opening_state(scenario: Scenario) -> State:
    """The state at the first decision."""
    state = State(scenario)
    state.units = scenario.units
    for counter, deployment in zip(scenario.units, scenario.deployments, strict=True):
        unit = state.enlist(counter, deployment.statuses)
        state.isolated[unit] = deployment.isolated
        if deployment.damage:
            state.set_damage(unit, deployment.damage)
        state.at[unit] = OFF_MAP if deployment.arrives else deployment.cells[0]
    state.waiting = tuple(unit for unit, cell in enumerate(state.at) if cell == OFF_MAP)
    state.recount_all()
    if scenario.rules.data.cargo:
        for unit in _placed(state):
            state.carrier[unit] = carrier_for(state, unit, state.at[unit])
        state.recount_all()
    _control_held_hexes(state)
    state.building = {cell: (type, 0) for cell, type in scenario.building.items()}
    if scenario.fog:
        state.knowledge = [fog.Knowledge.blank(len(state.control)) for _ in scenario.sides]
        for side in range(len(scenario.sides)):
            fog.look(state, side, fog.cells_seen(state, side))
    begin_game(Referee(state, 0, 0))
    state.forget()
    return state


def _placed(state: State) -> list[int]:
    return sorted(unit for force in state.forces for unit in force)


def _control_held_hexes(state: State) -> None:
    """Where units take no hexes by moving, only the holdings that they stand in count."""
    only_holdings = state.scenario.rules.data.movement.takes_control == []
    for unit in sorted(_placed(state), key=lambda unit: state.profile[unit].holds):
        cell, profile = state.at[unit], state.profile[unit]
        if not profile.assault and (state.terrain.holdings[cell] or not only_holdings):
            state.control[cell] = profile.side
    state.first_control = state.controllers().copy()


def review(state: State, report: Report, unit_report: Report) -> None:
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
    for cell, (type, _) in state.building.items():
        if not state.terrain.holdings[cell] or type not in buildable(state, cell):
            report.error(f"{hex_name(state, cell)} cannot build {type}", "building")
    for row in state.scenario.rules.data.oddity:
        if cells := _odd_cells(state, row):
            shown = ", ".join(map(state.label, cells[:_EXAMPLES_SHOWN])) + ", ..." * (
                len(cells) > _EXAMPLES_SHOWN
            )
            report.warn(f"{row.reason(row.note or 'unusual')}, at {shown}; it is played as drawn", "map")
    report.raise_errors()


def _odd_place(state: State, unit: int, first_here: bool) -> str | None:
    cell, terrain = state.at[unit], state.terrain
    if first_here and state.holder[cell] == CONTESTED:
        return "together with an enemy"
    if first_here and state.load[cell] > terrain.stacking_limits[cell]:
        return "over the stacking limit"
    if state.carrier[unit] != ASHORE:
        return None
    bans, words = state.scenario.rules.bans["move"], state.profile[unit].words
    open_steps = terrain.open_steps("move", words)
    if any(open_steps.item(near) >> terrain.grid.opposite(d) & 1 for d, near in terrain.neighbours(cell)):
        return None
    refusals = bans.refusals(Situation(words, terrain.facts(cell)))
    return f"where it could not have moved ({refusals[0].rule})" if refusals else None


def _odd_cells(state: State, row: Row) -> list[int]:
    terrain, catalog = state.terrain, state.scenario.catalog
    if not any(test.across or test.into or test.out_of or test.origin for test in walk(row.tests)):
        return list(np.flatnonzero(terrain.where(row)).tolist())
    odd = catalog.by_step(
        ("odd", id(row)), lambda kind: row.applies(catalog.situation(frozenset(), kind)), bool, False
    )
    cells, directions = np.nonzero(odd[terrain.step_kinds])
    return list(np.unique(cells + np.array(terrain.grid.offsets)[directions]).tolist())
