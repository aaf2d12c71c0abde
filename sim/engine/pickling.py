"""Sending a position to another process. Its scenario is compiled again there."""

from array import array
from dataclasses import replace
from typing import Any

from sim.engine.fog.redaction import known_board, veiled_terrain
from sim.engine.fog.sight import Knowledge
from sim.engine.state.columns import ASHORE, COLUMNS
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.engine.state.tasks import top_task
from sim.scenario.scenario import Scenario

_SCALARS = ("turn", "winner", "verdict", "viewer", "neutral", "first_control")


def packed(position: Position) -> tuple[Any, ...]:
    """For `unpacked`. Of a side's knowledge under fog, nothing that it does not know."""
    scenario, kept = position.scenario, list(range(len(position.units)))
    columns = {
        name: array(getattr(position, name).format, getattr(position, name)) for name in position._columns
    }
    if (side := position.viewer) is not None:
        kept = [unit for unit in kept if position.units[unit].side == side]
        kept += [unit for other, force in enumerate(position.forces) if other != side for unit in force]
        scenario = _known_scenario(position, side, kept)
        for name, column in columns.items():
            if name in COLUMNS and COLUMNS[name].per == "unit":
                width = COLUMNS[name].width(scenario)
                column[:] = array(
                    column.typecode, [n for unit in kept for n in column[unit * width :][:width]]
                )
        columns["carrier"] = array(
            "i", [ASHORE if unit == ASHORE else kept.index(unit) for unit in columns["carrier"]]
        )
    del columns["profile_number"], columns["zone_class"]  # numbered by the process that met them
    return (
        scenario,
        [(position.units[unit], position.profile[unit].words) for unit in kept],
        columns | {name: getattr(position, name) for name in _SCALARS},
        (position.phasing, position.phase_number),
        [(knowledge.explored, knowledge.control) for knowledge in position.knowledge],
    )


def unpacked(
    scenario: Scenario, units: list[Any], fields: dict[str, Any], phase: Any, knowledge: Any
) -> Position:
    state = State(scenario)
    state.recruit([counter for counter, _ in units[len(scenario.units) :]])
    for unit, (_, words) in enumerate(units):
        state.reword(unit, words)
    state.__dict__.update(fields)
    state.task, state.knowledge = top_task(state.agenda), tuple(Knowledge(*known) for known in knowledge)
    state.set_phase(*phase)
    state.set_terrain(scenario.terrain_on(state.turn, state.settings))
    if state.viewer is not None:
        state.set_terrain(veiled_terrain(state, state.knowledge[state.viewer].explored))
    state.recount_all()
    return state.frozen()


def _known_scenario(position: Position, side: int, kept: list[int]) -> Scenario:
    scenario, board = position.scenario, known_board(position)
    explored = board.grid.by_position(position.knowledge[side].explored)
    listed = [unit for unit in kept if unit < len(scenario.units) and position.units[unit].side == side]
    known = replace(
        scenario,
        board=replace(
            board,
            regions={**board.regions, **{name: scenario.board.regions[name] for name in scenario.neutral}},
        ),
        changes=tuple(
            replace(c, features={k: v & explored for k, v in c.features.items()}) for c in scenario.changes
        ),
        units=tuple(scenario.units[unit] for unit in listed),
        deployments=tuple(scenario.deployments[unit] for unit in listed),
        control=position.first_control,
        source={},
        building={},
    )
    known.__dict__["strength_parts"] = scenario.strength_parts
    return known
