"""Every hex where units could end a move."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim import paths
from sim.movement.allowance import Mover, movers
from sim.position.basing import bases, may_base
from sim.position.overlays import movement_overlays
from sim.position.state import State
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


def kernel_rules(scenario: Scenario) -> Any:
    return scenario.remembered("reach rules", _kernel_rules, scenario)


def _kernel_rules(scenario: Scenario) -> Any:
    data = scenario.rules.data
    berth = scenario.ticks(data.cargo.cost) if data.cargo else 0
    if data.zones is None:
        return paths.reach_rules(False, False, False, 0, 0, berth)
    zones = data.zones.movement
    enter, leave = scenario.ticks(zones.enter), scenario.ticks(zones.leave)
    return paths.reach_rules(zones.stop, zones.lock, not zones.zone_to_zone, enter, leave, berth)


def search(state: State, side: int, units: Sequence[int], threads: int = 1) -> Search:
    """One kernel call for some units of one side."""
    moving = movers(state, units)
    costs, halts = state.terrain.cost_arrays()
    overlays, rules = movement_overlays(state, side), kernel_rules(state.scenario)
    return Search(*paths.reach(state.terrain.grid, costs, halts, overlays, moving, rules, threads))


def find_path(state: State, side: int, moving: Mover, goal: int) -> tuple[list[int], int] | None:
    """The cheapest legal move to a cell, stacking and basing aside, and its ticks."""
    costs, halts = state.terrain.cost_arrays()
    overlays, rules = movement_overlays(state, side), kernel_rules(state.scenario)
    return paths.reach_path(state.terrain.grid, costs, halts, overlays, moving, rules, goal)


def open_bases(state: State, unit: int, cells: Ints) -> NDArray[np.bool_]:
    """Which of the cells a based unit may end in."""
    all_bases = bases(state, state.profile[unit].pool)
    state.watch(state.profile[unit].side, all_bases)
    is_open = all_bases[cells]
    is_open[is_open] = [may_base(state, unit, cell) for cell in cells[is_open].tolist()]
    return is_open


def destinations(state: State, side: int, units: Sequence[int], threads: int = 1) -> Search:
    """`search`, less the hexes where a unit may not stop."""
    found = search(state, side, units, threads)
    if len(units) < _WORTH_A_CHECK or _may_lack_room(state, side):
        sizes = np.array([state.profile[unit].size for unit in units], np.int32)
        end = paths.drop_full(*found, sizes, state.load, state.terrain.stacking_limits)
        found = found.part(slice(end))
    return at_bases_only(state, units, found) if state.scenario.rules.data.basing else found


def _may_lack_room(state: State, side: int) -> bool:
    """Whether an empty hex or one of the side's stacks is too small for some unit."""
    limits, largest = state.terrain.stacking_limits, state.scenario.largest_size
    if state.terrain.compiled("least limit", limits.min) < largest:
        return True
    cells = np.frombuffer(state.at, np.int32).take(state.forces[side])
    return bool((np.frombuffer(state.load, np.int32).take(cells) + largest > limits.take(cells)).any())


def at_bases_only(state: State, units: Sequence[int], found: Search) -> Search:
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


class Reach(Mapping[str, Fraction]):
    """Label to MP. `rows`, `columns` and `ticks` give the same as arrays, in the same order."""

    def __init__(self, scenario: Scenario, cells: Ints, ticks: Ints) -> None:
        self._scenario = scenario
        self._cells = cells
        self.ticks = ticks
        self.ticks_per_point = scenario.catalog.ticks_per_point

    @property
    def rows(self) -> Ints:
        return self._scenario.board.grid.positions.take(self._cells, axis=0)[:, 0]

    @property
    def columns(self) -> Ints:
        return self._scenario.board.grid.positions.take(self._cells, axis=0)[:, 1]

    def __getitem__(self, label: str) -> Fraction:
        ticks = self._ticks_by_label.get(label)
        if ticks is None:
            board = self._scenario.board
            place = None if self._scenario.fog else board.find(label)
            ticks = self._ticks_by_label[board.label(*place) if place else label]
        return Fraction(ticks, self.ticks_per_point)

    def __iter__(self) -> Iterator[str]:
        return iter(self._ticks_by_label)

    def __len__(self) -> int:
        return len(self._cells)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{label!r}: {cost}" for label, cost in self.items()) + "}"

    @cached_property
    def _ticks_by_label(self) -> dict[str, int]:
        labels = map(self._scenario.board.cell_labels.__getitem__, self._cells.tolist())
        return dict(zip(labels, self.ticks.tolist(), strict=True))


class Reaches(Mapping[str, Reach]):
    """Unit id to its reach. Unit `ids[i]` has entries `starts[i]:starts[i + 1]` of the arrays."""

    def __init__(self, scenario: Scenario, ids: Sequence[str], found: Search) -> None:
        self._scenario = scenario
        self._cells = found.cells
        self._all = Reach(scenario, found.cells, found.ticks)
        self.ids = tuple(ids)
        self.starts = found.starts
        self.ticks = found.ticks
        self.ticks_per_point = scenario.catalog.ticks_per_point
        self.starts.flags.writeable = self.ticks.flags.writeable = False

    @property
    def rows(self) -> Ints:
        return self._all.rows

    @property
    def columns(self) -> Ints:
        return self._all.columns

    def __getitem__(self, id: str) -> Reach:
        slot = self._slots[id]
        span = slice(self.starts[slot], self.starts[slot + 1])
        return Reach(self._scenario, self._cells[span], self.ticks[span])

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def _slots(self) -> dict[str, int]:
        return {id: slot for slot, id in enumerate(self.ids)}
