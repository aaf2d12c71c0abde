"""Which rows of fire could serve between two hexes. A set of rows is a bit for each."""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial, reduce
from operator import or_

import numpy as np

from sim.agents.planner.kernels.layout import Records
from sim.engine import RULES, TERRAIN, Position, cells_within, facts_of, is_in_sight
from sim.rules.facts import Situation, Words
from sim.rules.foresight import may_apply
from sim.rules.matching import walk

_BITS = 31  # any further rows share them
_SCENE = "turn", "hex", "region", "number", "from", "from_region", "uphill", "downhill"
_NO_SIGHTS = np.zeros((0, 0), np.int32)


def fire_bits(state: Position, case: Situation, known: Collection[str]) -> int:
    """The rows that reach beyond the next hex, and that the `known` keys of a case do not rule out."""
    rows = state.scenario.rules.data.fire
    return _bits([row.hexes > 1 and may_apply(row, case, known) for row in rows])


def sights(state: Position, side: int, targets: Sequence[int]) -> Records:
    """`[target, cell]`: the rows by which a side could fire from the cell."""
    return np.array([_sights_on(state, side, cell) for cell in targets]) if targets else _NO_SIGHTS


def _sights_on(state: Position, side: int, target: int) -> Records:
    enemy = Words().union(*[state.profile[unit].words for unit in state.holders(target)])
    return _allowed(state, _lines_of_fire(state, target), partial(_scene_bits, state, side, enemy, target))


def field_of_fire(state: Position, unit: int) -> Records:
    """`[cell]`: the rows by which a unit's side could fire at it from where that unit is."""
    side, here = state.profile[unit].side, state.at[unit]
    return _allowed(
        state, _lines_of_fire(state, here), lambda cell: _scene_bits(state, side, None, cell, here)
    )


def _allowed(state: Position, lines: Records, rows_at: Callable[[int], int]) -> Records:
    if not state.cached(RULES, "fire tests the scene", _tests_the_scene, state):
        return lines
    found, cells = lines.copy(), lines.nonzero()[0]
    found[cells] &= np.array([*map(rows_at, cells.tolist())], np.int32)
    return found


def _tests_the_scene(state: Position) -> bool:
    tests = walk([test for row in state.scenario.rules.data.fire for test in row.tests])
    return any(key in (*_SCENE, "enemy", "condition") for test in tests for key, _ in test.given())


def _scene_bits(state: Position, side: int, enemy: Words | None, target: int, origin: int) -> int:
    """The rows that the ground, the weather, the turn and any `enemy` allow."""

    def find() -> int:
        case = facts_of(state, target, origin=origin, side=side, enemy=enemy, firing=True)
        return fire_bits(state, case, _SCENE if enemy is None else (*_SCENE, "enemy"))

    kinds = state.terrain.hex_kind_view
    return state.cached(
        TERRAIN, ("scene of fire", state.turn, side, enemy, kinds[target], kinds[origin]), find
    )


def _lines_of_fire(state: Position, end: int) -> Records:
    """`[cell]`: the rows whose range and need of sight are met between it and one `end`."""
    if state.scenario.rules.data.sight.units:
        return _find_lines(state, end)
    return state.cached(TERRAIN, ("lines of fire", end), _find_lines, state, end)


def _find_lines(state: Position, end: int) -> Records:
    rows, found = state.scenario.rules.data.fire, np.zeros(len(state.control), np.int32)
    direct = _bits([row.needs_sight for row in rows])
    in_range = cache(lambda hexes: _bits([max(row.least, 2) <= hexes <= row.hexes for row in rows]))
    for cell in cells_within(state, end, max(row.hexes for row in rows)):
        bits = in_range(state.terrain.grid.distance(cell, end))
        found[cell] = bits & ~direct if bits & direct and not is_in_sight(state, cell, end) else bits
    return found


def _bits(chosen: Sequence[bool]) -> int:
    return reduce(or_, [is_chosen << number % _BITS for number, is_chosen in enumerate(chosen)], 0)
