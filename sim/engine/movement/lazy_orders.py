"""Thousands of moves as a sequence of orders, none of which is made until it is asked for."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import compress, filterfalse
from operator import or_
from typing import NamedTuple

from sim.engine.movement.reach import Ints
from sim.engine.orders import ONE_CELL, ONE_UNIT, Verb
from sim.engine.overlays.bits import Bits, cells_in
from sim.engine.state.position import Position


class Marches(NamedTuple):
    """`units[i]` may march to `cells[starts[i]:starts[i + 1]]`. `by_unit` counts them for every unit."""

    units: list[int]
    starts: list[int]
    cells: Ints
    by_unit: list[int]
    total: int


class Rides(NamedTuple):
    """Each block is a unit, its order less the cell, and how many cells it may go to, and which."""

    blocks: list[tuple[int, int, int, Bits]]
    by_unit: list[int]
    total: int


class Orders(Sequence[int]):
    """Some moves, less those of units that have moved, and then `others`. Later play does not change it."""

    __slots__ = ("_marched", "_marches", "_moved", "_rides", "moves", "others")

    def __init__(self, state: Position, marches: Marches, rides: Rides, others: Sequence[int]) -> None:
        self._marches, self._rides, self.others = marches, rides, others
        moved = self._moved = state.has_moved.tobytes()
        moves = self._marched = marches.total - sum(compress(marches.by_unit, moved))
        self.moves = moves + rides.total - sum(compress(rides.by_unit, moved)) if rides.total else moves

    def __len__(self) -> int:
        return self.moves + len(self.others)

    def __getitem__(self, number: int) -> int:  # type: ignore[override]
        if number >= self.moves:
            return self.others[number - self.moves]
        moved = self._moved
        if number < self._marched:
            units, starts, cells, counts, _ = self._marches
            for unit in filterfalse(moved.__getitem__, units):
                if number < counts[unit]:
                    cell: int = cells.item(starts[units.index(unit)] + number)
                    return Verb.MOVE + (unit + 1) * ONE_UNIT + (cell + 1) * ONE_CELL
                number -= counts[unit]
        number -= self._marched
        for unit, order, count, bits in self._rides.blocks:
            if not moved[unit]:
                if number < count:
                    cell = cells_in(bits).item(number)
                    return order + (cell + 1) * ONE_CELL
                number -= count
        raise IndexError(number)

    def __iter__(self) -> Iterator[int]:
        for order, cells in self._blocks():
            for cell in cells.tolist():
                yield order + (cell + 1) * ONE_CELL
        yield from self.others

    def movers(self) -> set[int]:
        units = range(len(self._moved))
        listed = {*compress(units, self._marches.by_unit), *compress(units, self._rides.by_unit)}
        return listed.difference(compress(units, self._moved))

    def ways_of(self, unit: int) -> set[int]:
        """A unit's kinds of move, each as an order that lacks only the cell."""
        if self._moved[unit]:
            return set()
        marches = self._marches.by_unit and self._marches.by_unit[unit]
        ways = {order for rider, order, count, _ in self._rides.blocks if rider == unit and count}
        return ways | {Verb.MOVE + (unit + 1) * ONE_UNIT} if marches else ways

    def ends_of(self, unit: int, way: int) -> Ints:
        """The cells that complete one of `ways_of(unit)`."""
        if way == Verb.MOVE + (unit + 1) * ONE_UNIT:
            units, starts, cells, _, _ = self._marches
            block = units.index(unit)
            return cells[starts[block] : starts[block + 1]]
        return cells_in(reduce(or_, [bits for _, order, _, bits in self._rides.blocks if order == way]))

    def _blocks(self) -> Iterator[tuple[int, Ints]]:
        moved, (units, starts, cells, counts, _) = self._moved, self._marches
        for block, unit in enumerate(units):
            if counts[unit] and not moved[unit]:
                yield Verb.MOVE + (unit + 1) * ONE_UNIT, cells[starts[block] : starts[block + 1]]
        for unit, order, count, bits in self._rides.blocks:
            if count and not moved[unit]:
                yield order, cells_in(bits)
