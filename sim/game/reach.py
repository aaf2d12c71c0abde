"""Reaches as users read them: labels and MP, or arrays."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from sim.engine.movement.reach import Ints, Search
from sim.scenario.scenario import Scenario
from sim.scenario.units import Unit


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

    def __init__(
        self, scenario: Scenario, units: Sequence[Unit], numbers: Sequence[int], found: Search
    ) -> None:
        self._scenario = scenario
        self._cells = found.cells
        self._all = Reach(scenario, found.cells, found.ticks)
        self._units, self._numbers = units, numbers
        self.starts = found.starts
        self.ticks = found.ticks
        self.ticks_per_point = scenario.catalog.ticks_per_point
        self.starts.flags.writeable = self.ticks.flags.writeable = False

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple([self._units[number].id for number in self._numbers])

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
        return len(self._numbers)

    @cached_property
    def _slots(self) -> dict[str, int]:
        return {id: slot for slot, id in enumerate(self.ids)}
