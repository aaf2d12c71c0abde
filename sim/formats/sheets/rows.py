"""The rows of a sheet, whichever kind of file they came from."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sim.formats.sheets.cells import Value, tidy

HEADER_WITHIN = 50
"""How many filled rows are searched for the header."""


class Row(NamedTuple):
    """`line` counts from 1. A blank cell is ""."""

    line: int
    values: tuple[Value, ...]

    @property
    def filled(self) -> list[Value]:
        return [value for value in self.values if value != ""]

    def at(self, column: int) -> Value:
        return self.values[column] if column < len(self.values) else ""


def filled_rows(records: Iterable[tuple[int, Sequence[Value]]]) -> Iterator[Row]:
    """Tidied rows, without blank ones, comments and the fences of pasted text."""
    for line, values in records:
        row = Row(line, tuple(map(tidy, values)))
        if (filled := row.filled) and not str(filled[0]).startswith(("# ", "```")):
            yield row
