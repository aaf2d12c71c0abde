"""Every hex where units could end a move."""

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim import paths
from sim.engine.arrival import may_stop_in
from sim.engine.movement.allowance import Mover, mover, movers
from sim.engine.movement.costs import may_have_own_costs, own_arrays, own_costs
from sim.engine.overlays.flags import march_aspects, movement_overlays
from sim.engine.stacking import room_needed
from sim.engine.state.aspects import RULES, TERRAIN
from sim.engine.state.position import Position
from sim.grid import Grid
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


NO_MARCHES = Search(np.zeros(1, np.int64), *[np.empty(0, np.int32)] * 3)


def _kernel_rules(scenario: Scenario) -> Any:
    data = scenario.rules.data
    berth = scenario.ticks(data.cargo.cost) if data.cargo else 0
    if data.zones is None:
        return paths.reach_rules(False, False, False, 0, 0, berth)
    zones = data.zones.movement
    enter, leave = scenario.ticks(zones.enter), scenario.ticks(zones.leave)
    return paths.reach_rules(zones.stop, zones.lock, not zones.zone_to_zone, enter, leave, berth)


def search(
    state: Position, side: int, units: Sequence[int], threads: int = 1, moving: Ints | None = None
) -> Search:
    """One kernel call for some units of one side, whose `movers` may be given."""
    moving = movers(state, units) if moving is None else moving
    grid, costs, halts, overlays, rules, may_differ = _ground(state, side)
    if may_differ and units and may_have_own_costs(state):
        costs, halts, overlays = own_arrays(state, units, moving, costs, halts, overlays)
    return Search(*paths.reach(grid, costs, halts, overlays, moving, rules, threads))


def find_path(
    state: Position, unit: int, goal: int, moving: Mover | None = None, onward: bool = False
) -> tuple[list[int], int] | None:
    """The cheapest legal move to a cell, stacking and basing aside, and its ticks."""
    moving = moving or mover(state, unit)
    grid, costs, halts, overlays, rules, may_differ = _ground(state, state.profile[unit].side)
    if may_differ and may_have_own_costs(state) and (own := own_costs(state, unit)):
        costs, halts, overlays = (part[None] for part in own)
        moving = (*moving[:2], 0, 0, moving[4])
    if onward:
        costs = _without_halts(grid, costs, halts, moving[2], goal)
    return paths.reach_path(grid, costs, halts, overlays, moving, rules, goal)


def _without_halts(grid: Grid, costs: Any, halts: Any, kind: int, goal: int) -> Any:
    """With the steps closed that would end a move in the goal."""
    halting = [(goal - step, d) for d, step in enumerate(grid.offsets) if halts[kind, goal - step] >> d & 1]
    costs = costs.copy() if halting else costs
    for cell, direction in halting:
        costs[kind, cell, direction] = paths.CLOSED
    return costs


def path_onward(state: Position, unit: int, goal: int) -> tuple[list[int], int]:
    """`find_path`, to a cell from which `search` has found that the unit can go on."""
    return (goal != state.at[unit] and find_path(state, unit, goal, onward=True)) or ([goal], 0)


def _ground(state: Position, side: int) -> tuple[Any, ...]:
    """What the kernels need for any of a side's marches, and whether a unit could have costs of its own."""
    # A new kind of unit may bring a new class of costs, or a new layer.
    key = ("ground", side, len(state.scenario.catalog.cost_classes), len(state.scenario.profiles.layers))
    return state.cached(march_aspects(state, side), key, _gather_ground, state, side)


def _gather_ground(state: Position, side: int) -> tuple[Any, ...]:
    rules, terrain = state.cached(RULES, "reach rules", _kernel_rules, state.scenario), state.terrain
    may_differ = bool(state.came_from) or may_have_own_costs(state)
    return terrain.grid, *terrain.cost_arrays(), movement_overlays(state, side), rules, may_differ


def destinations(state: Position, side: int, units: Sequence[int], threads: int = 1) -> Search:
    """`search`, less the hexes where a unit may not stop."""
    found = search(state, side, units, threads)
    if len(units) < _WORTH_A_CHECK or _may_lack_room(state, side):
        sizes = np.array([room_needed(state, unit) for unit in units], np.int32)
        end = paths.drop_full(*found, sizes, state.load, state.terrain.stacking_limits)
        found = found.part(slice(end))
    return where_they_may_stop(state, units, found)


def _may_lack_room(state: Position, side: int) -> bool:
    """Whether an empty hex or one of the side's stacks is too small for some unit."""
    limits, largest = state.terrain.stacking_limits, state.scenario.largest_size
    if state.cached(TERRAIN, "least limit", limits.min) < largest:
        return True
    cells = np.frombuffer(state.at, np.int32).take(array("q", state.forces[side]))
    return bool((np.frombuffer(state.load, np.int32).take(cells) + largest > limits.take(cells)).any())


def where_they_may_stop(state: Position, units: Sequence[int], found: Search) -> Search:
    """Without the hexes that `may_stop_in` refuses."""
    profile, all_are = state.profile, state.scenario.rules.stops_vary
    if not (all_are or state.scenario.rules.data.basing):
        return found
    choosy = [s for s, u in enumerate(units) if all_are or profile[u].pool]
    if not choosy:
        return found
    starts, cells, ticks, onward = found
    keep = np.ones(len(cells), bool)
    for slot in choosy:
        span = slice(starts[slot] + 1, starts[slot + 1])
        keep[span] = may_stop_in(state, units[slot], cells[span])
    return Search(starts - (~keep).nonzero()[0].searchsorted(starts), cells[keep], ticks[keep], onward[keep])
