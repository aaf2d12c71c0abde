"""Thousands of moves as a sequence of orders, none of which is made until it is asked for."""

from collections.abc import Iterator, Sequence

from sim.engine.movement.reach import Ints
from sim.engine.movement.sifting import Listing
from sim.engine.orders import ONE_CELL, Verb, order
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.paths.listing import count_moves, nth_move


def _order(unit: int, cell: int, move: int) -> int:
    return order(Verb.MOVE if move == NONE else Verb.SPECIAL_MOVE, unit, cell, move)


class Orders(Sequence[int]):
    """Some moves, less those of units that have moved, and then `others`. Later play does not change it."""

    __slots__ = ("_cells", "_columns", "_moved", "_rows", "moves", "others")

    def __init__(self, state: Position, listing: Listing, others: Sequence[int]) -> None:
        (self._rows, self._cells), self.others, self._moved = listing, others, state.has_moved.tobytes()
        self.moves = count_moves(self._rows, self._moved)
        self._columns: Sequence[list[int]] = ()

    def __len__(self) -> int:
        return self.moves + len(self.others)

    def __getitem__(self, number: int) -> int:  # type: ignore[override]
        if number >= self.moves:
            return self.others[number - self.moves]
        return _order(*self.move(number))

    def move(self, number: int) -> tuple[int, int, int]:
        """One of the first `moves`: its unit, its cell, and its special move or NONE."""
        return nth_move(self._rows, self._cells, self._moved, number)

    def __iter__(self) -> Iterator[int]:
        first = 0
        for unit, move, last in self._rows.tolist():
            if not self._moved[unit]:
                way = _order(unit, 0, move)
                yield from [way + cell * ONE_CELL for cell in self._cells[first:last].tolist()]
            first = last
        yield from self.others

    def movers(self) -> set[int]:
        moved = self._moved
        return {unit for unit in set(self._by_column()[0]) if not moved[unit]}

    def ways_of(self, unit: int) -> dict[int, Ints]:
        """A unit's kinds of move, each as an order that lacks only the cell, with its cells."""
        (units, moves, ends), ways, row = self._by_column(), {}, -1
        for _ in range(0 if self._moved[unit] else units.count(unit)):
            row = units.index(unit, row + 1)
            ways[_order(unit, NONE, moves[row])] = self._cells[row and ends[row - 1] : ends[row]]
        return ways

    def _by_column(self) -> Sequence[list[int]]:
        self._columns = self._columns or self._rows.T.tolist()
        return self._columns
