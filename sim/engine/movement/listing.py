"""The moves open to a side. Each stage is kept until something that it depends on changes."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, pairwise
from operator import mul, not_, or_
from typing import Any, NamedTuple

import numpy as np

from sim import paths
from sim.engine.basing import bases
from sim.engine.codes import Code
from sim.engine.facts import unit_facts
from sim.engine.movement.bookings import tight_bookings
from sim.engine.movement.offers import offer_aspects, special_offers, usable_moves
from sim.engine.movement.reach import Ints, Search, search, where_they_may_stop
from sim.engine.orders import ONE_CELL, Verb, order
from sim.engine.overlays.control import probes_of, test_aspects
from sim.engine.overlays.flags import march_aspects
from sim.engine.stacking import room_needed
from sim.engine.state.aspects import ANYTHING, BASES, BOOKINGS, NEUTRALS, PHASE, ROOM, RULES
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.rules.matching import matches
from sim.rules.procedures import SpecialMove


class Moves(NamedTuple):
    """Block `i` is `cells[starts[i]:][:counts[i]]` for `units[i]`; `orders[i]` lacks only the cell."""

    units: list[int]
    orders: list[int]
    starts: list[int]
    counts: list[int]
    cells: Ints


class _Movers(NamedTuple):
    """The units that could move when the listing was begun, their marches, and what all that depends on."""

    units: list[int]
    marches: Search | None
    on: int
    special: list[tuple[int, SpecialMove, int]]  # each move's number, and what its offers depend on
    all_on: int


def why_not_move(state: Position, unit: int) -> Code | None:
    if state.has_moved[unit]:
        return "has-moved"
    if state.phase.exploits and (state.has_fought[unit] or not state.profile[unit].exploiting):
        return "has-attacked" if state.has_fought[unit] else "not-exploiting"
    tests = state.phase.row.units
    return "not-its-phase" if tests and not matches(tests, unit_facts(state, unit)) else None


def open_moves(state: Position, only: int = NONE) -> Moves:
    """The phasing side's, or `only` one unit's. They may include units that have since moved."""
    if only != NONE:
        return _admitted(state, _offers(state, _movers(state, [only], ANYTHING), only))
    on = state.cached(PHASE | NEUTRALS, "listing aspects", _listing_aspects, state)
    movers = state.cached(on, "movers", _movers, state, state.forces[state.phasing], on)
    return state.cached(movers.all_on | ROOM, "moves", _whole_listing, state, movers)


def _listing_aspects(state: Position) -> int:
    rules, phase = state.scenario.rules, state.phase
    mixes_fighting = phase.fights or rules.data.duel or rules.data.overrun
    is_probed = probes_of(state, phase.row.units) or rules.allowance.probes or rules.bans["stop"].probes
    if mixes_fighting or is_probed or rules.stacking_varies:
        return ANYTHING
    tested = [
        test_aspects(state, row, state.profile[unit].words)
        for row in rules.bans["stop"].rows
        for unit in state.forces[state.phasing]
    ]
    return reduce(or_, tested, PHASE | march_aspects(state, state.phasing))


def _movers(state: Position, units: Sequence[int], on: int) -> _Movers:
    rules, able = state.scenario.rules, [unit for unit in units if not why_not_move(state, unit)]
    usable = state.cached(
        RULES, (state.phasing, state.phase), usable_moves, state, state.phasing, state.phase.name
    )
    special = [(list(rules.special_moves).index(m.id), m, on | offer_aspects(state, m, able)) for m in usable]
    all_on = reduce(or_, [aspects | BOOKINGS for _, _, aspects in special], on)
    for pool in {state.profile[unit].pool for unit in able} - {None}:
        all_on |= BASES | state.control_of(bases(state, pool))
    return _Movers(
        able, search(state, state.phasing, able) if state.phase.marches else None, on, special, all_on
    )


def _whole_listing(state: Position, movers: _Movers) -> Moves:
    return _admitted(state, state.cached(movers.all_on, "offers", _offers, state, movers, NONE))


def _offers(state: Position, movers: _Movers, only: int) -> tuple[Any, ...]:
    """Each unit's marches as the kernel gave them, then the special moves, stacking aside."""
    units = movers.units[:] if movers.marches else []
    marches = (
        where_they_may_stop(state, units, movers.marches)
        if movers.marches
        else search(state, state.phasing, [])
    )
    orders, parts = [order(Verb.MOVE, unit) for unit in units], [marches.cells]
    sizes, own_cells = (
        [room_needed(state, unit) for unit in units],
        marches.cells[marches.starts[:-1]].tolist(),
    )
    for number, move, on in movers.special:
        key = ("special offers", number, only, tight_bookings(state, move))
        for unit, cells, size in state.cached(
            on, key, special_offers, state, move, movers.units, movers.marches
        ):
            if not state.has_moved[unit]:
                units.append(unit)
                orders.append(order(Verb.SPECIAL_MOVE, unit, option=number))
                parts.append(cells)
                sizes.append(size)
    starts = np.concatenate([marches.starts, list(accumulate(map(len, parts)))[1:]]).astype(
        marches.starts.dtype
    )
    own_cells += [NONE] * (len(units) - len(own_cells))
    return (
        units,
        orders,
        starts,
        np.concatenate(parts),
        np.array(sizes, np.int32),
        np.array(own_cells, np.int32),
    )


def _admitted(state: Position, offers: tuple[Any, ...]) -> Moves:
    units, orders, starts, cells, sizes, own_cells = offers
    starts, cells = paths.admitted(starts, cells, sizes, state.load, state.terrain.stacking_limits, own_cells)
    return Moves(units, orders, starts.tolist(), (starts[1:] - starts[:-1]).tolist(), cells)


class Orders(Sequence[int]):
    """Some moves, less those of units that have moved, and then `others`. Later play does not change it."""

    __slots__ = ("_ends", "_moves", "moves", "others")

    def __init__(self, state: Position, moves: Moves, others: Sequence[int]) -> None:
        unmoved = map(not_, map(state.has_moved.__getitem__, moves.units))
        self._moves, self._ends = moves, list(accumulate(map(mul, moves.counts, unmoved), initial=0))
        self.moves, self.others = self._ends[-1], others

    def __len__(self) -> int:
        return self.moves + len(self.others)

    def __getitem__(self, number: int) -> int:  # type: ignore[override]
        if number >= self.moves:
            return self.others[number - self.moves]
        moves, block = self._moves, bisect_right(self._ends, number) - 1
        cell: int = moves.cells.item(moves.starts[block] + number - self._ends[block])
        return moves.orders[block] + (cell + 1) * ONE_CELL

    def __iter__(self) -> Iterator[int]:
        _, orders, starts, _, cells = self._moves
        for block, (first, last) in enumerate(pairwise(self._ends)):
            for cell in cells[starts[block] :][: last - first].tolist():
                yield orders[block] + (cell + 1) * ONE_CELL
        yield from self.others

    def movers(self) -> set[int]:
        return {
            unit
            for unit, (first, last) in zip(self._moves.units, pairwise(self._ends), strict=True)
            if last > first
        }

    def of_unit(self, unit: int) -> Iterator[tuple[int, Ints]]:
        """A unit's moves in blocks: an order that lacks only the cell, and the cells."""
        (units, orders, starts, _, cells), ends, block = self._moves, self._ends, -1
        for _ in range(units.count(unit)):
            block = units.index(unit, block + 1)
            if count := ends[block + 1] - ends[block]:
                yield orders[block], cells[starts[block] : starts[block] + count]
