"""What the readers of workbooks have in common."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.formats.limits import MAX_SHEET_CELLS, check_count
from sim.formats.sheets.cells import Value

SAVE_AS = "save it as .xlsx or .csv, with no password"
Spot = tuple[int, int]
"""A row and a column, from 0."""


@dataclass
class Page:
    """One sheet. Rows may differ in length; `merged` gives each block's first and last cell."""

    values: list[list[Value]] = field(default_factory=list)
    merged: list[tuple[Spot, Spot]] = field(default_factory=list)

    def put(self, row: int, column: int, value: Value) -> None:
        self.values += [[] for _ in range(row + 1 - len(self.values))]
        self.values[row] += [""] * (column + 1 - len(self.values[row]))
        self.values[row][column] = value


def chosen(is_visible: Mapping[str, bool], wanted: str | None, file: str) -> list[str]:
    """The name of the wanted sheet, or else of every visible one."""
    if wanted is None:
        return [name for name in is_visible if is_visible[name]]
    if names := [name for name in is_visible if name.casefold() == wanted.casefold()]:
        return names
    raise InputError.of(unknown("sheet", wanted, is_visible), file)


def check_cells(cells: int, file: str) -> None:
    check_count(cells, MAX_SHEET_CELLS, "cells, counting up to the last filled row and column", file)


def damaged(error: BaseException, file: str) -> InputError:
    return InputError.of(f"is a damaged workbook ({str(error)[:80]}); {SAVE_AS}", file)


def raised(mark: str) -> str:
    """A superscript, kept from running into the number before it."""
    return f"({mark.strip('() ')})" if mark.strip() else mark
