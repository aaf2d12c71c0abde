"""Every hex where units could end a move."""

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim import paths
from sim.engine.arrival import why_not_stop
from sim.engine.basing import bases
from sim.engine.movement.allowance import Mover, cost_class, mover, movers
from sim.engine.overlays.flags import movement_overlays
from sim.engine.overlays.straits import closed_exits
from sim.engine.state.aspects import RULES, TERRAIN
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.paths.codes import CLOSED
from sim.scenario.scenario import Scenario

Ints = NDArray[np.int32]
_WORTH_A_CHECK = 50  # units, from which looking for a full stack is quicker than sifting every reach


class Search(NamedTuple):
    """Unit `i` can get to `cells[starts[i]:starts[i + 1]]`, its own first, stacking and basing aside.

    `onward` is the cost with which it could go on from there, or -1.
    """

    starts: NDArray[Any]
    cells: Ints
    ticks: Ints
    onward: Ints

    def part(self, span: slice) -> "Search":
        """Some of the entries, such as one unit's. `starts` is left as it is."""
        return Search(self.starts, self.cells[span], self.ticks[span], self.onward[span])


def _kernel_rules(scenario: Scenario) -> Any:
    data = scenario.rules.data
    berth = scenario.ticks(data.cargo.cost) if data.cargo else 0
    if data.zones is None:
        return paths.reach_rules(False, False, False, 0, 0, berth)
    zones = data.zones.movement
    enter, leave = scenario.ticks(zones.enter), scenario.ticks(zones.leave)
    return paths.reach_rules(zones.stop, zones.lock, not zones.zone_to_zone, enter, leave, berth)


def search(state: Position, side: int, units: Sequence[int], threads: int = 1) -> Search:
    """One kernel call for some units of one side."""
    moving = movers(state, units)
    costs, halts = state.terrain.cost_arrays()
    for slot, unit in enumerate(units) if max(state.came_from, default=NONE) != NONE else ():
        if closed_exits(state, unit):
            costs, halts, moving[slot, 2] = _with_exits_closed(state, unit, costs, halts)
    overlays, rules = (
        movement_overlays(state, side),
        state.cached(RULES, "reach rules", _kernel_rules, state.scenario),
    )
    return Search(*paths.reach(state.terrain.grid, costs, halts, overlays, moving, rules, threads))


def find_path(
    state: Position, unit: int, goal: int, moving: Mover | None = None
) -> tuple[list[int], int] | None:
    """The cheapest legal move to a cell, stacking and basing aside, and its ticks."""
    moving = moving or mover(state, unit)
    costs, halts = state.terrain.cost_arrays()
    if state.came_from and closed_exits(state, unit):
        costs, halts, own_class = _with_exits_closed(state, unit, costs, halts)
        moving = (*moving[:2], own_class, *moving[3:])
    overlays = movement_overlays(state, state.profile[unit].side)
    rules = state.cached(RULES, "reach rules", _kernel_rules, state.scenario)
    return paths.reach_path(state.terrain.grid, costs, halts, overlays, moving, rules, goal)


def _with_exits_closed(
    state: Position, unit: int, costs: NDArray[Any], halts: NDArray[Any]
) -> tuple[Any, Any, int]:
    """The cost arrays with a class added for a unit in a shut strait, and that class."""
    classes, closed = [*range(len(costs)), cost_class(state, unit)], closed_exits(state, unit)
    costs = costs[classes]
    costs[-1, state.at[unit], [d for d in range(state.terrain.grid.directions) if closed >> d & 1]] = CLOSED
    return costs, halts[classes], len(costs) - 1


def open_bases(state: Position, unit: int, cells: Ints) -> NDArray[np.bool_]:
    """Which of the cells a based unit may end in."""
    is_open = bases(state, state.profile[unit].pool)[cells]
    is_open[is_open] = [not why_not_stop(state, unit, cell, "march") for cell in cells[is_open].tolist()]
    return is_open


def destinations(state: Position, side: int, units: Sequence[int], threads: int = 1) -> Search:
    """`search`, less the hexes where a unit may not stop."""
    found = search(state, side, units, threads)
    if len(units) < _WORTH_A_CHECK or _may_lack_room(state, side):
        sizes = np.array([state.profile[unit].size for unit in units], np.int32)
        end = paths.drop_full(*found, sizes, state.load, state.terrain.stacking_limits)
        found = found.part(slice(end))
    return at_bases_only(state, units, found) if state.scenario.rules.data.basing else found


def _may_lack_room(state: Position, side: int) -> bool:
    """Whether an empty hex or one of the side's stacks is too small for some unit."""
    limits, largest = state.terrain.stacking_limits, state.scenario.largest_size
    if state.cached(TERRAIN, "least limit", limits.min) < largest:
        return True
    cells = np.frombuffer(state.at, np.int32).take(array("q", state.forces[side]))
    return bool((np.frombuffer(state.load, np.int32).take(cells) + largest > limits.take(cells)).any())


def at_bases_only(state: Position, units: Sequence[int], found: Search) -> Search:
    """Without the hexes where a based unit may not stop."""
    based = [slot for slot, unit in enumerate(units) if state.profile[unit].pool]
    if not based:
        return found
    starts, cells, ticks, onward = found
    keep = np.ones(len(cells), bool)
    for slot in based:
        span = slice(starts[slot] + 1, starts[slot + 1])
        keep[span] = open_bases(state, units[slot], cells[span])
    return Search(starts - np.flatnonzero(~keep).searchsorted(starts), cells[keep], ticks[keep], onward[keep])
