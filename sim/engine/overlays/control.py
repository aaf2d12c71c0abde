"""Tests that depend on who controls a hex, and the hexes that neutrality closes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.engine.facts import Marks
from sim.engine.state.aspects import ANYTHING, NEUTRALS, RULES, TERRAIN
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.paths.cellsets import CellSet, owned_by, pack
from sim.rules.facts import Probe, Words
from sim.rules.matching import Match, probes_in
from sim.rules.rows import Row
from sim.scenario.scenario import NOBODY


def of_others(sides: NDArray[np.int8], side: int) -> Layer:
    others: Layer = (sides != side) & (sides != NOBODY)
    return others


def hexes_where(
    state: Position, side: int, test: Row | Sequence[Match], words: Words, unit: int = NONE
) -> Layer:
    """`[cell]`: where a test holds for a side, or one of its units, as things stand. Do not modify it."""
    if not (probes := probes_of(state, test)):
        return _where(state, side, test, words)
    marks, shape = Marks.of(state, probes, side, unit), (len(state.control),)
    found: Layer = marks.compose(
        shape, lambda probe, cells: cells, lambda more: _where(state, side, test, words | more)
    )
    return found


def probes_of(state: Position, test: Row | Sequence[Match]) -> tuple[Probe, ...]:
    tests = test.tests if isinstance(test, Row) else test
    return state.cached(RULES, ("probes", id(test)), probes_in, tests) if tests else ()


def _where(state: Position, side: int, test: Row | Sequence[Match], words: Words) -> Layer:
    uncontrolled, differing = state.terrain.where_by_control(test, words)
    if differing is None:
        return uncontrolled
    found: Layer = uncontrolled ^ (differing & (state.controllers() == side))
    return found


def test_aspects(state: Position, test: Row | Sequence[Match], words: Words) -> int:
    """What `hexes_where` depends on."""
    if probes_of(state, test):
        return ANYTHING
    differing = state.terrain.where_by_control(test, words)[1]
    return TERRAIN if differing is None else state.control_of(differing)


def holding_cells(state: Position) -> list[int]:
    """Do not modify it."""
    return state.cached(TERRAIN, "holding cells", _holding_cells, state)


def _holding_cells(state: Position) -> list[int]:
    cells: list[int] = state.terrain.holdings.nonzero()[0].tolist()
    return cells


def holdings_of(state: Position, side: int) -> list[int]:
    control = state.control
    return [cell for cell in holding_cells(state) if control[cell] == side]


def foreign_holdings(state: Position, side: int) -> list[int]:
    control = state.control
    return [cell for cell in holding_cells(state) if control[cell] != side]


def neutral_region(state: Position, cell: int, side: int) -> str | None:
    """The neutral region that closes a hex to a side, if one does."""
    if state.neutral and state.scenario.first_neutral[cell] and state.control[cell] != side:
        board = state.scenario.board
        position = board.grid.position(cell)
        return next((name for name in sorted(state.neutral) if board.regions[name][position]), None)
    return None


def neutral_set(state: Position, side: int) -> CellSet:
    """Neutral hexes, except those that the side already controls. Do not modify it."""
    neutral = neutral_cells(state)
    return neutral & ~owned_by(state.control, side) if state.neutral else neutral


def neutral_cells(state: Position) -> CellSet:
    return state.cached(TERRAIN, ("neutral set", state.neutral), lambda: pack(_neutral_hexes(state)))


def neutral_aspects(state: Position) -> int:
    return NEUTRALS | state.control_of(_neutral_hexes(state)) if state.neutral else NEUTRALS


def _neutral_hexes(state: Position) -> Layer:
    return state.cached(TERRAIN, ("neutral", state.neutral), state.scenario.board.cells_in, state.neutral)
