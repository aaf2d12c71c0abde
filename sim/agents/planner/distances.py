"""How long marches take, over terrain alone."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.agents.planner.gaits import hopeful_class, march_class, march_ticks, pace_of
from sim.agents.planner.kernels.layout import Floats
from sim.agents.planner.kernels.setting_out import to_turns
from sim.board.board import Layer
from sim.core.shelf import Shelf
from sim.engine import (
    TERRAIN,
    Ints,
    Position,
    enemy_zones,
    flagged,
    holding_cells,
    neutral_set,
    of_others,
)
from sim.paths import BLOCKED, CLOSED, UNREACHED
from sim.paths.cellsets import unpack
from sim.rules.terrain import Terrain

Cells = Sequence[int] | NDArray[np.integer[Any]]
_MOST_KEPT = 12  # maps of turns
_ROOM, _MOST_FIELDS = 4_000_000, 64  # numbers, and arrays of them


def _neutral(state: Position, side: int) -> Layer | None:
    return unpack(neutral_set(state, side), len(state.control)) if state.neutral else None


def barred_by_enemies(state: Position, side: int) -> Layer:
    """The hexes that they hold, and those in their zones."""
    held = of_others(state.holding_sides(), side)
    return held | enemy_zones(state, side) if state.scenario.rules.data.zones else held


def _ticks(terrain: Terrain, closed: Layer | None, costs: int, cells: Cells, reverse: bool) -> Ints:
    flags = None if closed is None else flagged(closed, BLOCKED)
    return terrain.cost_field(costs).ticks_from(np.array(cells, np.int32), flags, reverse)


def ticks_from(
    state: Position, side: int, costs: int, cells: Cells, reverse: bool = False, barred: Layer | None = None
) -> Ints:
    """For a class of unit, keeping out of neutrals and any cells that are `barred`."""
    closed = _neutral(state, side)
    if barred is not None:
        closed = barred if closed is None else barred | closed
    return _ticks(state.terrain, closed, costs, cells, reverse)


def turns_from(
    state: Position, cells: Cells, unit: int, reverse: bool = False, barred: Layer | None = None
) -> Floats:
    """Turns of the unit's marching from the nearest of some cells, or to it."""
    ticks = ticks_from(state, state.profile[unit].side, march_class(state, unit), cells, reverse, barred)
    turns = np.empty(len(ticks))
    to_turns(ticks, pace_of(state, unit), turns)
    return turns


def turns_to_places(state: Position, cells: NDArray[np.intp], unit: int) -> Floats:
    """`turns_from` in reverse, kept for cells that are asked about again and again. Do not modify it."""
    closed = neutral_set(state, state.profile[unit].side).tobytes() if state.neutral else None
    key = cells.tobytes(), closed, march_class(state, unit), march_ticks(state, unit)
    kept = state.cached(TERRAIN, "turns to places", Shelf, None, _MOST_KEPT)
    return kept.answer(key, turns_from, state, cells, unit, True)


def commonest(state: Position, units: Sequence[int]) -> int:
    """A unit of the kind that there are most of."""
    kinds = [(state.profile[unit].cost_class, march_ticks(state, unit)) for unit in units]
    return units[kinds.index(max(dict.fromkeys(kinds), key=kinds.count))]


class _Opening(NamedTuple):
    """A terrain that the calendar has yet to bring, and the most ticks that could be marched after that."""

    terrain: Terrain
    ticks: int


def _openings(state: Position, side: int) -> tuple[_Opening, ...]:
    """Only those that open some step that is closed now."""
    scenario, found = state.scenario, dict[Terrain, int]()
    pace = max(
        [march_ticks(state, n) for n, unit in enumerate(scenario.units) if unit.side == side], default=0
    )
    for turn in sorted({turn for change in scenario.changes for turn in (change.first, change.last + 1)}):
        if state.turn < turn <= scenario.turns:
            found.setdefault(scenario.terrain_on(turn, state.settings), pace * (scenario.turns - turn + 1))
    is_closed = state.terrain.cost_arrays()[0] == CLOSED
    return tuple(
        [_Opening(*each) for each in found.items() if (each[0].cost_arrays()[0][is_closed] != CLOSED).any()]
    )


def _to_goal(
    state: Position, closed: Layer | None, openings: tuple[_Opening, ...], costs: int, goal: int
) -> Ints:
    """Units that may not enter it make for the hexes around it.

    Only if they must do they cross a neutral, or make for a way that time or an exception would open.
    """
    terrain, has_holdings = state.terrain, bool(holding_cells(state))
    ticks = _ticks(terrain, closed, costs, [goal], True)
    for each, most in (
        () if has_holdings else (_Opening(terrain, UNREACHED),) * (closed is not None) + openings
    ):
        later, is_cut_off = _ticks(each, None, costs, [goal], True), ticks == UNREACHED
        if later[is_cut_off].min(initial=UNREACHED) < most:
            np.copyto(ticks, later, where=is_cut_off)
    if (hopeful := hopeful_class(state, costs)) != costs:
        np.copyto(ticks, _ticks(terrain, closed, hopeful, [goal], True), where=ticks == UNREACHED)
    around = [cell for _, cell in terrain.neighbours(goal)]
    is_barred = around and (ticks[around] == UNREACHED).all() and not has_holdings
    leaves = terrain.cost_arrays()[0][costs, goal] != CLOSED
    ways = [cell for direction, cell in terrain.neighbours(goal) if leaves[direction]]
    return _ticks(terrain, closed, costs, [goal, *ways], True) if is_barred and ways else ticks


def kept_by_size(state: Position, name: Hashable, numbers: int) -> Shelf:
    """For answers that hold so many numbers for each cell: as many as fit in some megabytes, or the last."""
    most = min(max(_ROOM // (max(numbers, 1) * len(state.control)), 1), _MOST_FIELDS)
    return state.cached(TERRAIN, (name, most), Shelf, None, most)


def goal_fields(
    state: Position, side: int, goals: list[int], classes: Iterable[int], closed: Layer | None = None
) -> NDArray[np.float32]:
    """`[cost class, cell, goal]` ticks, filled for these classes. Do not modify them."""
    closed = _neutral(state, side) if closed is None else closed
    shut, wanted = None if closed is None else closed.tobytes(), frozenset(classes)
    openings = (
        state.cached(TERRAIN, ("openings", state.turn, side, wanted), _openings, state, side)
        if state.scenario.changes
        else ()
    )
    kept = kept_by_size(state, "goal fields", len(goals) * (max(wanted, default=0) + 1))
    return kept.answer((shut, openings, wanted, *goals), _goal_fields, state, closed, openings, goals, wanted)


def _goal_fields(
    state: Position,
    closed: Layer | None,
    openings: tuple[_Opening, ...],
    goals: list[int],
    classes: frozenset[int],
) -> NDArray[np.float32]:
    """Goals come and go one by one, so the way to each is kept too."""
    ways = state.cached(TERRAIN, "ways to goals", Shelf, None, max(_ROOM // len(state.control), _MOST_FIELDS))
    ticks = np.zeros((max(classes, default=0) + 1, len(state.control), len(goals)), np.float32)
    shut = None if closed is None else closed.tobytes()
    for each in classes if goals else ():
        ticks[each].T[:] = [
            ways.answer((shut, openings, each, goal), _to_goal, state, closed, openings, each, goal)
            for goal in goals
        ]
    return ticks
