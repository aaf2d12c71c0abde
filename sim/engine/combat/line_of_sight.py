"""Whether one hex can be seen from another."""

from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import numpy as np

from sim.core.reasons import Reason
from sim.engine.facts import facts_of
from sim.engine.state.aspects import ANYTHING, RULES, TERRAIN
from sim.engine.state.columns import NONE
from sim.engine.state.lookup import hex_name
from sim.engine.state.position import Position
from sim.grid.lines import straight_line
from sim.rules.facts import Exact
from sim.scenario.scenario import NOBODY


class SightLine(NamedTuple):
    """`cells` lie between the two ends. Each obstacle is a cause, its cell and, for a hexside, the other."""

    cells: list[int]
    obstacles: list[tuple[str, int, int]]


def cells_within(state: Position, cell: int, hexes: int) -> frozenset[int]:
    def find() -> frozenset[int]:
        return frozenset(
            np.flatnonzero((state.terrain.grid.distances(cell) <= hexes) & state.terrain.present).tolist()
        )

    return state.cached(RULES, ("within", cell, hexes), find)


def is_in_sight(state: Position, start: int, end: int) -> bool:
    on = ANYTHING if state.scenario.rules.data.sight.units else TERRAIN
    return state.cached(on, ("in sight", start, end), lambda: not sight_line(state, start, end).obstacles)


def sight_line(state: Position, start: int, end: int) -> SightLine:
    grid, rules = state.terrain.grid, state.scenario.rules.data.sight
    across, along = (grid.axial[end] - grid.axial[start]).tolist()
    stages = [
        (share, [_cell_at(state, start, *offset) for offset in offsets])
        for share, offsets in straight_line(across, along, grid.kind == "square")
    ]

    def height(cell: int) -> int:
        return state.terrain.facts(cell).numbers.get(rules.height, 0) if rules.height else 0

    def above(top: Exact, share: Fraction) -> bool:
        return top > height(start) + (height(end) - height(start)) * share

    def in_hex(cell: int, share: Fraction) -> list[tuple[str, int, int]]:
        names = sorted(state.terrain.facts(cell).names.intersection(rules.hexes))
        names += ["a unit"] * (rules.units and state.holder[cell] != NOBODY)
        if above(height(cell), share):
            return [("higher ground", cell, NONE)]
        return [
            (name, cell, NONE)
            for name in names[:1]
            if not rules.height or above(height(cell) + rules.rise, share)
        ]

    def on_side(one: int, other: int, share: Fraction) -> list[tuple[str, int, int]]:
        if not rules.hexsides or (not rules.end_hexsides and {one, other} & {start, end}):
            return []
        names = sorted(facts_of(state, other, origin=one).crossing.across.intersection(rules.hexsides))
        top = max(height(one), height(other)) + rules.rise
        return [(name, one, other) for name in names[:1] if not rules.height or above(top, share)]

    obstacles: list[tuple[str, int, int]] = []
    for number, (share, cells) in enumerate(stages[1:], 1):
        (before_share, before), after = stages[number - 1], stages[number + 1 : number + 2]
        ways = []
        for cell in cells:
            way = in_hex(cell, share) if cell not in (end, NONE) else []
            if cell != NONE and len(before) == 1:
                way += on_side(before[0], cell, (share + before_share) / 2)
            if cell != NONE and len(cells) == 2:
                way += on_side(cell, after[0][1][0], (share + after[0][0]) / 2)
            ways.append(way)
        if all(ways) or rules.along_hexside == "either":
            obstacles += chain(*ways)
    return SightLine([cell for _, cells in stages[1:-1] for cell in cells if cell != NONE], obstacles)


def _cell_at(state: Position, start: int, across: int, along: int) -> int:
    """NONE off the map, where a line along the map's edge has its other hex."""
    grid = state.terrain.grid
    cell = start + across * grid.stride + along
    is_there = 0 <= cell < grid.size and state.terrain.present[cell]
    return cell if is_there and (grid.axial[cell] - grid.axial[start]).tolist() == [across, along] else NONE


def sight_reasons(state: Position, line: SightLine) -> list[Reason]:
    def where(cell: int, other: int) -> str:
        return (
            f"in {hex_name(state, cell)}"
            if other == NONE
            else f"between {state.label(cell)} and {state.label(other)}"
        )

    rule = state.scenario.rules.data.sight
    return [rule.reason(f"blocked by {cause} {where(cell, other)}") for cause, cell, other in line.obstacles]
