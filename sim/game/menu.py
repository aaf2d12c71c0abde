"""The moves open to a side, kept as arrays and turned into actions only when read."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from sim import paths
from sim.game.actions import Action, Move, SpecialMove
from sim.movement.reach import Ints, Search, open_bases, search
from sim.movement.special import Trip
from sim.position.state import State
from sim.scenario.scenario import Scenario


class Offers(NamedTuple):
    """Block `i` offers a unit (by id) some cells, marching or `by` a special move, stacking aside."""

    blocks: list[tuple[str, str | None]]
    spans: dict[int, slice]  # each unit's blocks
    starts: NDArray[Any]
    cells: Ints
    sizes: Ints
    own_cells: Ints  # not on offer; -1 for none


class Menu(NamedTuple):
    """The offers that stacking allows, less those of units that have moved. Never modified."""

    offers: Offers
    starts: NDArray[Any]
    cells: Ints
    live: NDArray[np.int64]
    ends: NDArray[np.int64]  # the running count of live offers

    @classmethod
    def of(cls, state: State, offers: Offers, live: NDArray[np.int64]) -> "Menu":
        limits = state.terrain.stacking_limits
        starts, cells = paths.admitted(
            offers.starts, offers.cells, offers.sizes, state.load, limits, offers.own_cells
        )
        return cls(offers, starts, cells, live, ((starts[1:] - starts[:-1]) * live).cumsum())


def may_move_now(state: State, unit: int) -> bool:
    if unit in state.moved:
        return False
    return state.phase != "exploitation" or (state.profile[unit].exploiting and unit not in state.fought)


def menu_for(state: State, units: Sequence[int]) -> Menu:
    offers = _offers(state, [unit for unit in units if may_move_now(state, unit)])
    return Menu.of(state, offers, np.ones(len(offers.blocks), np.int64))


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
    live, span = menu.live.copy(), menu.offers.spans[unit]
    live[span] = 0
    limits, load, largest = state.terrain.stacking_limits, state.load, state.scenario.largest_size
    if load[entered] + largest > limits.item(entered) or load[left] + profile.size + largest > limits.item(
        left
    ):
        memo["menu"] = Menu.of(state, menu.offers, live)
    else:
        ends = ((menu.starts[1:] - menu.starts[:-1]) * live).cumsum()
        memo["menu"] = Menu(menu.offers, menu.starts, menu.cells, live, ends)


def _offers(state: State, units: list[int]) -> Offers:
    specials = [move for move in state.scenario.rules.data.special_move if move.phase == state.phase]
    marches = search(state, state.phasing, units if state.phase != "redeployment" else [])
    bounds = marches.starts.tolist()
    blocks: list[tuple[str, str | None]] = []
    spans, parts, sizes, own_cells = {}, [marches.cells[:0]], [], []
    for slot, unit in enumerate(units):
        id, profile, first = state.units[unit].id, state.profile[unit], len(blocks)
        offered: list[tuple[str | None, Ints, int, int]] = []
        own = None
        if len(bounds) > 1:
            span = slice(bounds[slot], bounds[slot + 1])
            cells = marches.cells[span]
            offered.append(
                (
                    None,
                    cells[open_bases(state, unit, cells)] if profile.pool else cells,
                    profile.size,
                    state.at[unit],
                )
            )
            own = (
                Search(marches.starts, cells, marches.ticks[span], marches.onward[span]) if specials else None
            )
        for move in specials:
            free, assaults = Trip(state, unit, move, own).destinations()
            if not move.ride and state.at[unit] in free:  # staying needs no room
                free, assaults = free[free != state.at[unit]], free[free == state.at[unit]]
            offered += [
                (move.id, cells, size, -1)
                for cells, size in ((free, profile.size), (assaults, 0))
                if len(cells)
            ]
        for by, cells, size, own_cell in offered:
            blocks.append((id, by))
            parts.append(cells)
            sizes.append(size)
            own_cells.append(own_cell)
        spans[unit] = slice(first, len(blocks))
    starts = np.cumsum([len(part) for part in parts], dtype=paths.START_DTYPE)
    return Offers(
        blocks, spans, starts, np.concatenate(parts), np.array(sizes, np.int32), np.array(own_cells, np.int32)
    )


class LegalActions(Sequence[Action]):
    """A menu's moves, unit by unit, and then some other actions. Later play does not change it."""

    __slots__ = ("_labels", "_menu", "_moves", "_others")

    def __init__(self, scenario: Scenario, menu: Menu, others: Sequence[Action]) -> None:
        self._labels = scenario.board.cell_labels
        self._menu = menu
        self._moves: int = menu.ends.item(-1) if len(menu.ends) else 0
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
        menu = self._menu
        block = int(menu.ends.searchsorted(number, "right"))
        return self._action(
            block, menu.cells.item(menu.starts.item(block + 1) - menu.ends.item(block) + number)
        )

    def __iter__(self) -> Iterator[Action]:
        menu = self._menu
        for block in np.flatnonzero(menu.live).tolist():
            for cell in menu.cells[menu.starts[block] : menu.starts[block + 1]].tolist():
                yield self._action(block, cell)
        yield from self._others

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<{len(self)} legal actions>"

    def _action(self, block: int, cell: int) -> Action:
        id, by = self._menu.offers.blocks[block]
        return Move(id, self._labels[cell]) if by is None else SpecialMove(id, self._labels[cell], by)
