"""The rows of a sheet, whichever kind of file they came from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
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

    @property
    def is_comment(self) -> bool:
        """Or the fence of pasted text."""
        return str(self.filled[0]).startswith(("# ", "```"))

    def at(self, column: int) -> Value:
        return self.values[column] if column < len(self.values) else ""


def filled_rows(records: Iterable[tuple[int, Sequence[Value]]]) -> Iterator[Row]:
    """Tidied rows, without blank ones."""
    for line, values in records:
        if (row := Row(line, tuple(map(tidy, values)))).filled:
            yield row


def opening(rows: Iterable[Row]) -> list[Row]:
    """The rows among which the header is sought."""
    return list(islice((row for row in rows if not row.is_comment), HEADER_WITHIN))
