"""Where movers can go on their allowances, and by which way."""

from concurrent.futures import ThreadPoolExecutor
from typing import NewType

import numpy as np
from numpy.typing import NDArray

from sim.grid import Grid
from sim.paths.codes import CLOSED, START_DTYPE
from sim.paths.compiling import Array
from sim.paths.move_search import reach_batch, reach_goal
from sim.paths.open_search import DIRECTIONS, reach_open
from sim.paths.scratch import Scratch, handed_over, scratch_for

ReachRules = NewType("ReachRules", Array)
Reach = tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]
_LARGE_BATCH = 32  # movers


def reach_rules(
    zone_stops: bool,
    zone_locks: bool,
    zone_to_zone_closed: bool,
    zone_enter_cost: int,
    zone_leave_cost: int,
    berth_cost: int,
) -> ReachRules:
    """What ZONE and BERTH cells do to a move.

    `zone_stops`: entering a ZONE cell ends the move. `zone_locks`: a mover that starts in one cannot
    move. `zone_to_zone_closed`: no step leads from one straight into another. The zone costs are added
    to every step into and out of one. `berth_cost` stands in for the cost of any step into a BERTH
    cell; the zone rules apply to that step as to any other.
    """
    costs = (zone_enter_cost, zone_leave_cost, berth_cost)
    if not all(0 <= cost <= CLOSED for cost in costs):
        raise ValueError(f"zone and berth costs must be from 0 to {CLOSED} ticks, not {costs}")
    switches = (bool(zone_stops), bool(zone_locks), bool(zone_to_zone_closed))
    return ReachRules(np.array([*switches, *costs], np.int64))


def reach(
    grid: Grid,
    costs: Array,
    halts: Array,
    overlays: Array,
    movers: Array,
    rules: ReachRules,
    threads: int = 1,
) -> Reach:
    """Every cell that each mover can reach, as `(starts, cells, ticks, onward)`.

    `costs` is `uint16[class, cell, direction]`. Bit d of `halts`, `uint8[class, cell]`, says that the step
    in direction d ends the move. `overlays` is `uint8[layer, cell]` of flags. A row of `movers`,
    `int32[n, 5]`, is start cell, allowance, class, layer and minimum move: with that and any allowance,
    an open first step that is too dear takes the whole allowance and ends the move.

    Mover i has the block `starts[i]:starts[i + 1]` of the other arrays, its own cell first. `ticks` is the
    least cost of getting there, and `onward` the least that leaves it free to go on, or -1. Where
    those two are equal throughout, they may be one array.
    """
    scratch = scratch_for(grid)
    if threads <= 1 or len(movers) < 2:
        return _reach(scratch, grid, costs, halts, overlays, movers, rules)
    own, *lent = np.array_split(movers, min(threads, len(movers)))
    with ThreadPoolExecutor(len(lent)) as pool:
        others, spare = [], scratch
        for share in lent:
            spare = spare.spare(grid)
            others.append(pool.submit(_reach, spare, grid, costs, halts, overlays, share, rules))
        first = _reach(scratch, grid, costs, halts, overlays, own, rules)
        return _join([first, *(other.result() for other in others)])


def reach_path(
    grid: Grid,
    costs: Array,
    halts: Array,
    overlays: Array,
    mover: tuple[int, int, int, int, int],
    rules: ReachRules,
    goal: int,
) -> tuple[list[int], int] | None:
    """The cells of a cheapest move from start to goal and its cost, or None if `reach` would not list it.

    Ties are broken walking back from the goal: take the cell nearest the straight line between start
    and goal, then the step whose direction comes first in `grid.compass`.
    """
    scratch = scratch_for(grid)
    start, allowance, mover_class, layer, minimum_move = mover
    length, ticks = reach_goal(
        costs, halts, overlays, rules, scratch.offsets, grid.axial,
        start, allowance, mover_class, layer, minimum_move, goal, scratch.cells, scratch.queue,
    )  # fmt: skip
    return (scratch.path[length - 1 :: -1].tolist(), ticks) if length else None


def _reach(
    scratch: Scratch, grid: Grid, costs: Array, halts: Array, overlays: Array, movers: Array, rules: Array
) -> Reach:
    """A large batch goes to `reach_open`, and what that leaves, to `reach_batch` in growing shares."""
    count, starts = len(movers), np.zeros(len(movers) + 1, START_DTYPE)
    is_large = count >= _LARGE_BATCH and grid.directions == DIRECTIONS
    done, share = 0, 1 if is_large else count
    while True:
        found = scratch.found
        if is_large:
            first, memory = done, scratch.open_ground(grid)
            done = reach_open(costs, halts, overlays, grid.stride, movers, first, starts, found, *memory)
            if first == 0 and done == count:
                (cells, ticks), scratch.found = handed_over(found, starts[count], 2)
                return starts, cells, ticks, ticks
            found[2, starts[first] : starts[done]] = found[1, starts[first] : starts[done]]
            share = 1 if done - first >= _LARGE_BATCH else 4 * share
        last = min(done + share, count)
        done, end = reach_batch(
            costs, halts, overlays, rules, scratch.offsets, grid.size,
            movers[:last], done, starts, found, scratch.cells, scratch.queue,
        )  # fmt: skip
        if done == count:
            fresh, scratch.found = handed_over(found, end, 3)
            return starts, fresh[0], fresh[1], fresh[2]
        if done < last:
            scratch.found = np.empty((3, 2 * found.shape[1]), np.int32)
            scratch.found[:, :end] = found[:, :end]


def _join(parts: list[Reach]) -> Reach:
    starts, cells, ticks, onward = zip(*parts, strict=True)
    joined = np.cumsum(np.concatenate([[0], *map(np.diff, starts)]), dtype=START_DTYPE)
    return joined, np.concatenate(cells), np.concatenate(ticks), np.concatenate(onward)
