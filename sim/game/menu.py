"""The moves open to a side, kept as arrays and turned into actions only when read."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from sim import paths
from sim.game.actions import Action, Move, SpecialMove
from sim.movement.offers import special_offers
from sim.movement.reach import Ints, at_bases_only, search
from sim.position.state import State
from sim.scenario.scenario import Scenario


class Offers(NamedTuple):
    """Block `i` offers a unit (by id) some cells, marching or `by` a special move, stacking aside."""

    blocks: list[tuple[str, str | None]]
    blocks_of: dict[int, list[int]]  # by unit
    starts: NDArray[Any]
    cells: Ints
    sizes: Ints
    own_cells: Ints  # not on offer; -1 for none


class Menu(NamedTuple):
    """The offers that stacking allows, less those of units that have moved. Never modified."""

    offers: Offers
    starts: NDArray[Any]
    cells: Ints
    counts: NDArray[Any]  # of each block's cells; 0 once its unit has moved
    total: int

    @classmethod
    def of(cls, state: State, offers: Offers) -> "Menu":
        limits = state.terrain.stacking_limits
        starts, cells = paths.admitted(
            offers.starts, offers.cells, offers.sizes, state.load, limits, offers.own_cells
        )
        counts = starts[1:] - starts[:-1]
        total = len(cells)
        for unit in state.moved.intersection(offers.blocks_of):
            total -= _strike(counts, offers.blocks_of[unit])
        return cls(offers, starts, cells, counts, total)


def _strike(counts: NDArray[Any], blocks: list[int]) -> int:
    struck: int = 0
    for block in blocks:
        struck += counts.item(block)
        counts[block] = 0
    return struck


def may_move_now(state: State, unit: int) -> bool:
    if unit in state.moved:
        return False
    return state.phase != "exploitation" or (state.profile[unit].exploiting and unit not in state.fought)


def menu_for(state: State, units: Sequence[int]) -> Menu:
    return Menu.of(state, _offers(state, [unit for unit in units if may_move_now(state, unit)]))


def whole_menu(state: State) -> Menu:
    """The phasing side's. Its moves leave its other units' searches good, so they are kept for the phase."""
    menu: Menu | None = state.memo[state.phasing].get("menu")
    if menu is None:
        menu = menu_for(state, state.forces[state.phasing])
        state.memo[state.phasing]["menu"] = menu
    return menu


def after_move(state: State, unit: int, left: int, entered: int) -> None:
    memo, profile = state.memo[state.phasing], state.profile[unit]
    menu: Menu | None = memo.pop("menu", None)
    if menu is None or profile.pool:
        return
    limits, load, largest = state.terrain.stacking_limits, state.load, state.scenario.largest_size
    filled = load[entered] + largest > limits.item(entered)
    if filled or load[left] + profile.size + largest > limits.item(left):
        memo["menu"] = Menu.of(state, menu.offers)
        return
    offers, starts, cells, counts, total = menu
    counts = counts.copy()
    memo["menu"] = Menu(offers, starts, cells, counts, total - _strike(counts, offers.blocks_of[unit]))


def _offers(state: State, units: list[int]) -> Offers:
    """Each unit's marches as the kernel gave them, then the special moves."""
    marchers = units if state.phase != "redeployment" else []
    marches = search(state, state.phasing, marchers)
    profile, starts, cells = state.profile, marches.starts, marches.cells
    blocks: list[tuple[str, str | None]] = [(state.units[unit].id, None) for unit in marchers]
    blocks_of = {unit: [slot] if marchers else [] for slot, unit in enumerate(units)}
    sizes, own_cells = [profile[unit].size for unit in marchers], [state.at[unit] for unit in marchers]
    if state.scenario.rules.data.basing:
        starts, cells, _, _ = at_bases_only(state, marchers, marches)
    parts = [cells]
    for unit, by, destinations, size in special_offers(state, units, marches if marchers else None):
        blocks_of[unit].append(len(blocks))
        blocks.append((state.units[unit].id, by))
        parts.append(destinations)
        sizes.append(size)
        own_cells.append(-1)
    if len(parts) > 1:
        ends = list(accumulate(map(len, parts)))
        starts, cells = np.concatenate([starts, np.array(ends[1:], starts.dtype)]), np.concatenate(parts)
    return Offers(blocks, blocks_of, starts, cells, np.array(sizes, np.int32), np.array(own_cells, np.int32))


class LegalActions(Sequence[Action]):
    """A menu's moves, and then some other actions. Later play does not change it."""

    __slots__ = ("_labels", "_menu", "_moves", "_others")

    def __init__(self, scenario: Scenario, menu: Menu, others: Sequence[Action]) -> None:
        self._labels = scenario.board.cell_labels
        self._menu = menu
        self._moves = menu.total
        self._others = others

    def __len__(self) -> int:
        return self._moves + len(self._others)

    @overload
    def __getitem__(self, number: int) -> Action: ...
    @overload
    def __getitem__(self, number: slice) -> list[Action]: ...
    def __getitem__(self, number: int | slice) -> Action | list[Action]:
        if isinstance(number, slice):
            return [self[each] for each in range(len(self))[number]]
        number = range(self._moves + len(self._others))[number]
        if number >= self._moves:
            return self._others[number - self._moves]
        _, starts, cells, counts, _ = self._menu
        block, place = paths.locate(counts, number)
        return self._action(block, cells.item(starts.item(block) + place))

    def __iter__(self) -> Iterator[Action]:
        _, starts, cells, counts, _ = self._menu
        for block, count in enumerate(counts.tolist()):
            for cell in cells[starts[block] : starts[block] + count].tolist():
                yield self._action(block, cell)
        yield from self._others

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<{len(self)} legal actions>"

    def _action(self, block: int, cell: int) -> Action:
        id, by = self._menu.offers.blocks[block]
        return Move(id, self._labels[cell]) if by is None else SpecialMove(id, self._labels[cell], by)
