"""The position as one side knows it."""

from dataclasses import replace
from typing import Any

import numpy as np

from sim.board import Board
from sim.board.board import Layer
from sim.engine.fog.sight import Knowledge, units_seen
from sim.engine.state.aspects import ANYTHING, RULES, TERRAIN
from sim.engine.state.columns import ASHORE, LOST, NONE, OFF_MAP, WAITING
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.engine.state.works import work_in_hand
from sim.rules.matching import walk
from sim.rules.rows import Row
from sim.rules.rules import Rules
from sim.rules.terrain import Terrain
from sim.scenario.scenario import NOBODY


def known_to(state: Position, side: int) -> Position:
    """The position without what a side cannot know."""
    if not state.knowledge or state.viewer is not None:
        return state
    return state.cached(ANYTHING, ("known", side), _redact, state, side)


def _redact(state: Position, side: int) -> Position:
    knowledge, known = state.knowledge[side], State.of(state)
    known.viewer = side
    if state.terrain not in knowledge.veiled:
        knowledge.veiled[state.terrain] = veiled_terrain(state, knowledge.explored)
    known.set_terrain(knowledge.veiled[state.terrain])
    known.first_control = known.controllers()[:] = knowledge.control
    _hide_enemies(known, side, units_seen(state, side))
    for cell in work_in_hand(state):
        if state.control[cell] != side:
            known.builds[cell], known.work_done[cell] = NONE, 0
    if side != state.phasing:
        known.clear("phase")
        known.clear("turn")
        if not state.task:  # any other phase would tell that the enemy has, say, an idle holding
            known.set_phase(
                state.phasing, [phase.marches for phase in state.scenario.rules.phases].index(True)
            )
    known.changed(ANYTHING)
    return known


def _hide_enemies(known: State, side: int, seen: set[int]) -> None:
    """Those seen are listed by where they stand, as their numbers tell in which order they were built."""
    at, units, holder, load = known.at, known.units, known.holder, known.load
    for unit in known.waiting:
        known.fate[unit] = WAITING if units[unit].side == side else LOST
    shown = {*map(at.__getitem__, (*known.forces[side], *seen))}
    for enemy, force in enumerate(known.forces):
        if enemy == side:
            continue
        known.strength_lost[enemy], known.forces[enemy] = 0, ()
        for unit in force:
            known.carrier[unit], known.flown[unit] = ASHORE, 0
            if (cell := at[unit]) not in shown:  # as `put` would for the whole stack, but much quicker
                at[unit], holder[cell], load[cell] = OFF_MAP, NOBODY, 0
                known.stacks.pop(cell, None)
            elif unit not in seen:
                known.put(unit, OFF_MAP)
        known.forces[enemy] = tuple(sorted(seen.intersection(force), key=lambda u: (at[u], units[u].id)))
    blank = known.cached(RULES, "no knowledge", Knowledge.blank, len(known.control))
    known.knowledge = tuple([mine if other == side else blank for other, mine in enumerate(known.knowledge)])


def veiled_terrain(state: Position, explored: Layer) -> Terrain:
    scenario, terrain = state.scenario, state.terrain
    if not state.cached(RULES, "derived features matter", _derived_features_matter, scenario.rules):
        return terrain.veiled(explored, scenario.conditions)
    local = [
        (terrain.board.present if change.region is None else change.region, change.conditions)
        for change in scenario.changes_on(state.turn)
    ]
    return Terrain.of(_veiled_board(terrain.board, explored), scenario.catalog, scenario.conditions, local)


def _derived_features_matter(rules: Rules) -> bool:
    """Then they must be derived afresh, from explored hexes alone. What a holding builds is in its sight."""
    rows = [row for place, row in rules.records() if isinstance(row, Row) and place[0] != "production"]
    return any(
        name in rules.data.derived
        for test in walk([test for row in rows for test in row.tests])
        for names in (test.hex, test.origin, test.across)
        for name in names or ()
    )


def known_board(state: Position) -> Board:
    """The board on this turn, without what the state's viewer has not explored."""
    terrain, viewer = state.terrain, state.viewer
    if viewer is None:
        return terrain.board
    return state.cached(
        TERRAIN, "known board", lambda: _veiled_board(terrain.board, state.knowledge[viewer].explored)
    )


def _veiled_board(board: Board, explored_cells: Layer) -> Board:
    """Even the name of a region, or of a number, is known only once some hex with it is explored."""
    explored = board.grid.by_position(explored_cells)
    sides = np.repeat(explored[..., None], board.grid.directions, axis=2)
    sides &= board.mirrored(sides)

    def found(layers: Any) -> Any:
        return {name: layer * explored for name, layer in layers.items() if layer[explored].any()}

    return replace(
        board,
        terrain={name: layer & explored for name, layer in board.terrain.items()},
        hexsides={name: layer & sides for name, layer in board.hexsides.items()},
        regions=found(board.regions),
        numbers=found(board.numbers),
        places={name: position for name, position in board.places.items() if explored[position]},
        meta={key: value for key, value in board.meta.items() if key == "looks"},
    )
