"""The label printed in each hex."""

import re
import string
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from sim.grid.geometry import Grid, Position

Style = Literal["numbers", "letters", "doubled-letters"]
Slant = Literal["NE", "SE", "SW"]

_SLANTS: dict[str, tuple[Slant, ...]] = {"flat": ("NE", "SE"), "pointy": ("SE", "SW"), "square": ()}
_MOST_DIGITS = 9


@dataclass(frozen=True)
class Axis:
    """How the columns, or the rows, are counted. `start` is the count at the top left; A counts as 1.

    After Z, letters go on AA, AB and doubled letters AA, BB. A `signed` count goes on below 0, or A,
    as -1, or -B.
    """

    style: Style = "numbers"
    start: int = 1
    descending: bool = False
    width: int = 1
    skip: str = ""
    signed: bool = False

    @property
    def least(self) -> int:
        """The lowest count with no sign."""
        return 0 if self.style == "numbers" else 1

    @cached_property
    def alphabet(self) -> str:
        return "".join(letter for letter in string.ascii_uppercase if letter not in self.skip)

    def count(self, index: int) -> int:
        return self.start - index if self.descending else self.start + index

    def index(self, count: int) -> int:
        return self.start - count if self.descending else count - self.start

    def spell(self, count: int) -> str:
        if self.signed and count < self.least:
            return "-" + self.spell(2 * self.least - count)
        if self.style == "numbers":
            return str(count).zfill(self.width)
        rounds, letter = divmod(count - 1, len(self.alphabet))
        if self.style == "doubled-letters":
            return self.alphabet[letter] * (rounds + 1)
        return (self.spell(rounds) if rounds > 0 else "") + self.alphabet[letter]

    def read(self, text: str) -> int | None:
        """The count that `text` spells, if it spells one."""
        if self.signed and text.startswith("-"):
            size = self.read(text[1:])
            return None if size is None else 2 * self.least - size
        if self.style == "numbers":
            return int(text) if text.isascii() and text.isdigit() and len(text) <= _MOST_DIGITS else None
        letters = [self.alphabet.find(letter) + 1 for letter in text.upper()]
        if not letters or 0 in letters:
            return None
        if self.style == "doubled-letters":
            return (len(letters) - 1) * len(self.alphabet) + letters[0] if len(set(letters)) == 1 else None
        return sum(letter * len(self.alphabet) ** power for power, letter in enumerate(reversed(letters)))


@dataclass(frozen=True)
class Labels:
    """A way of labelling a grid. `fault` says whether it gives every hex a label of its own.

    `slant` and `stagger` change the count along each line (the row on a flat grid, else the column):
    equal counts run towards `slant`, and `stagger` is added in the 2nd, 4th... lines. `prefix` and
    `suffix` stand round every label, and may be left out when one is typed.
    """

    grid: Grid
    column: Axis
    row: Axis
    row_first: bool = False
    separator: str = ""
    slant: Slant | None = None
    stagger: int = 0
    prefix: str = ""
    suffix: str = ""

    @classmethod
    def default(cls, grid: Grid) -> "Labels":
        """Column then row, from 1, both padded to the same two or more digits."""
        axis = Axis(width=max(2, len(str(max(grid.shape)))))
        return cls(grid, axis, axis)

    @property
    def slants(self) -> tuple[Slant, ...]:
        """The ways that labels can slant on this grid."""
        return _SLANTS[self.grid.kind]

    def label(self, row: int, column: int) -> str:
        row_count, column_count = self.counts(row, column)
        parts = self.column.spell(column_count), self.row.spell(row_count)
        return self.prefix + self.separator.join(parts[::-1] if self.row_first else parts) + self.suffix

    def of_cell(self, cell: int) -> str:
        """`label`, quicker for a hex on the map."""
        row, column = self.grid.position(cell)
        if self.slant or self.stagger:
            return self.label(row, column)
        firsts, seconds = self._halves
        return firsts[row] + seconds[column] if self.row_first else firsts[column] + seconds[row]

    def cell_of(self, label: str) -> int | None:
        """The reverse of `of_cell`, for most labels that it spells. `parse` reads all the rest."""
        split, firsts, seconds = self._cell_parts
        first, second = firsts.get(label[:split]), seconds.get(label[split:])
        return None if first is None or second is None else first + second

    @cached_property
    def _cell_parts(self) -> tuple[int, dict[str, int], dict[str, int]]:
        """Where a label's first half ends, and what each half adds to the cell."""
        if self.slant or self.stagger:
            return 0, {}, {}
        (firsts, seconds), cells = self._halves, self.grid.cells if self.row_first else self.grid.cells.T
        return (
            len(firsts[-1]),
            dict(zip(firsts, cells[:, 0].tolist(), strict=True)),
            dict(zip(seconds, (cells[0] - cells[0, 0]).tolist(), strict=True)),
        )

    @cached_property
    def _halves(self) -> tuple[list[str], list[str]]:
        sizes = {"row": self.grid.rows, "column": self.grid.columns}
        firsts, seconds = (
            [axis.spell(axis.count(index)) for index in range(sizes[name])]
            for name, axis in self._axes.items()
        )
        return [self.prefix + part + self.separator for part in firsts], [
            part + self.suffix for part in seconds
        ]

    def parse(self, label: str) -> Position | None:
        """The position that a label spells, perhaps off the map; None if it is no label."""
        match = self._pattern.fullmatch(label)
        if match is None:
            return None
        row_count, column_count = self.row.read(match["row"]), self.column.read(match["column"])
        if row_count is None or column_count is None:
            return None
        if self.grid.kind == "flat":
            column = self.column.index(column_count)
            return self.row.index(row_count - self._shift(column, self.row)), column
        row = self.row.index(row_count)
        return row, self.column.index(column_count - self._shift(row, self.column))

    @cached_property
    def spans(self) -> dict[str, tuple[int, int]]:
        """The lowest and highest count on the map, for "row" and for "column"."""
        rows, columns = ({0, min(1, size - 1), max(0, size - 2), size - 1} for size in self.grid.shape)
        row_counts, column_counts = zip(*(self.counts(r, c) for r in rows for c in columns), strict=True)
        return {"row": (min(row_counts), max(row_counts)), "column": (min(column_counts), max(column_counts))}

    def fault(self) -> str | None:
        """Why these labels cannot be used, if they cannot."""
        if self.slant and self.slant not in self.slants:
            ways = " or ".join(self.slants)
            return f"labels on a {self.grid.kind} grid " + (f"slant {ways}" if ways else "cannot slant")
        if any(character.isalnum() or not character.isprintable() for character in self.separator):
            return (
                f"the separator {self.separator!r} would be ambiguous: it must not hold a letter or a digit"
            )
        around = self.prefix + self.suffix
        if not around.isprintable() or self.label(0, 0) != self.label(0, 0).strip():
            return "a label cannot start or end with a space, or hold a control character"
        for name, axis in self._axes.items():
            if not axis.signed and (short := axis.least - self.spans[name][0]) > 0:
                start = axis.spell(axis.start + short)
                return (
                    f"the {name}s would count below {axis.spell(axis.least)}; start them at {start} or later"
                )
            if self._longest(name) > _MOST_DIGITS:
                return f"the {name}s would need more than {_MOST_DIGITS} characters"
        if self._run_together and not any(map(self._is_fixed, self._axes)):
            remedy = "a separator" + (" or a larger width" if self.row.style == "numbers" else "")
            return f"these labels would be ambiguous: nothing shows where the first part ends; give {remedy}"
        return None

    def counts(self, row: Any, column: Any) -> tuple[Any, Any]:
        """The row's and the column's count in a hex. Takes numbers or arrays."""
        if self.grid.kind == "flat":
            return self.row.count(row) + self._shift(column, self.row), self.column.count(column)
        return self.row.count(row), self.column.count(column) + self._shift(row, self.column)

    def _shift(self, line: int, along: Axis) -> int:
        """What slant and stagger add to the counts along a line."""
        steps = 0 if self.slant is None else (0 if self.slant == "SE" else line) - self.grid.shear(line)
        return (-steps if along.descending else steps) + self.stagger * (line % 2)

    @cached_property
    def _axes(self) -> dict[str, Axis]:
        axes = [("column", self.column), ("row", self.row)]
        return dict(axes[::-1] if self.row_first else axes)

    @cached_property
    def _run_together(self) -> bool:
        return not self.separator and (self.row.style == "numbers") == (self.column.style == "numbers")

    def _longest(self, name: str) -> int:
        return max(self._lengths(name))

    def _is_fixed(self, name: str) -> bool:
        return len(self._lengths(name)) == 1

    def _lengths(self, name: str) -> set[int]:
        """Of the lowest count, the highest and the shortest, without their signs."""
        axis, (low, high) = self._axes[name], self.spans[name]
        return {len(axis.spell(count).lstrip("-")) for count in (low, high, min(max(low, axis.least), high))}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Padding is optional wherever it is not what tells the two parts apart."""
        parts = []
        for name, axis in self._axes.items():
            longest, is_number = self._longest(name), axis.style == "numbers"
            if self._run_together and self._is_fixed(name):
                length = f"{longest}"
            else:
                length = f"1,{_MOST_DIGITS if is_number else longest + 1}"
            sign = "-?" if axis.signed else ""
            parts.append(f"(?P<{name}>{sign}{'[0-9]' if is_number else '[A-Za-z]'}{{{length}}})")
        prefix, suffix = (f"(?:{re.escape(text)})?" if text else "" for text in (self.prefix, self.suffix))
        return re.compile(prefix + re.escape(self.separator).join(parts) + suffix)
