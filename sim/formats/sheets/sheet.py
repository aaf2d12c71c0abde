"""Opening a spreadsheet, and finding its header and its columns."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.core.report import Report
from sim.formats.limits import MAX_SHEET_ROWS
from sim.formats.sheets.cells import Cell, slug
from sim.formats.sheets.delimited import delimited_rows
from sim.formats.sheets.rows import HEADER_WITHIN, Row, opening
from sim.formats.sheets.workbooks import is_workbook, workbook_sheets
from sim.formats.text import decode, read_bytes

NOTES = frozenset({"note", "notes", "comment", "comments", "remarks"})

_PICKED_SHEET = re.compile(r"(.*\.(?:xls[xm]?|ods))#(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Sheet:
    """The header, and the filled rows under it."""

    header: Row
    rows: list[Row]
    report: Report

    def cell(self, row: Row, column: int, heading: str = "") -> Cell:
        return Cell(row.at(column), row.line, heading, self.report)

    def at(self, row: Row) -> Report:
        """A report on one row."""
        return self.report.at_line(row.line)

    def fits(self, row: Row, columns: Collection[int]) -> bool:
        """Whether the row keeps to the columns that have headings; if not, the report says so."""
        stray = [index for index, value in enumerate(row.values) if value != "" and index not in columns]
        if stray:
            cause = f"column {stray[0] + 1} holds {str(row.values[stray[0]])[:40]!r} but has no heading"
            self.at(row).error(f"{cause}; add one, or put quotes round a cell that holds a comma")
        return not stray


@dataclass(frozen=True)
class Columns:
    """The columns that a kind of sheet may have: each key, with its other headings."""

    headings: Mapping[str, Collection[str]]

    def key(self, heading: object) -> str | None:
        name = slug(heading)
        return next((key for key, others in self.headings.items() if name == key or name in others), None)

    def likeness(self, row: Row) -> int:
        return len(set(map(self.key, row.filled)) - {None})

    def find(self, sheet: Sheet) -> dict[str, int] | None:
        """Each key's column; None if no row of the sheet is a header."""
        report = sheet.at(sheet.header)
        if not self.likeness(sheet.header):
            report.error(self._why_no_header(sheet.header))
            return None
        found: dict[str, int] = {}
        for index, heading in enumerate(sheet.header.values):
            key = self.key(heading)
            if key in found:
                report.error(f"columns {found[key] + 1} and {index + 1} both give {key!r}; keep one")
            elif key:
                found[key] = index
            elif heading != "" and slug(heading) not in NOTES:
                report.error(unknown("column", heading, [*self.headings, "notes"]))
        return found

    def _why_no_header(self, first: Row) -> str:
        if self.likeness(Row(first.line, tuple(re.split("[,;|，；、 ]", str(first.filled[0]))))) > 1:
            return "the headings are all in one cell; give each a column, or part them with plain commas"
        return f"no row names the columns; add a header row, from: {', '.join(self.headings)}"


def records(sheet: Sheet, columns: Mapping[str, int]) -> Iterator[tuple[Row, dict[str, Cell]]]:
    """Each row's filled cells, by key."""
    headed = {index for index, heading in enumerate(sheet.header.values) if heading != ""}
    for row in sheet.rows:
        cells = {key: sheet.cell(row, index, key) for key, index in columns.items() if row.at(index) != ""}
        if sheet.fits(row, headed) and cells:
            yield row, cells


def _several_cells(row: Row) -> int:
    return len(row.filled) > 1


def read_sheet(
    path: str | os.PathLike[str],
    report: Report,
    encoding: str | None = None,
    likeness: Callable[[Row], int] = _several_cells,
    limit: tuple[int, str] = (MAX_SHEET_ROWS, "rows"),
) -> Sheet | None:
    """CSV, TSV or a workbook; `book.xlsx#Name` picks a sheet. None, and a fault, if it cannot be read.

    The header is the first of the rows with the greatest `likeness` to one. `limit` is the most rows
    wanted, and what they are: reading stops soon after.
    """
    try:
        rows = _within(_rows(str(path), encoding, likeness), *limit, str(path))
    except InputError as error:
        report.problems.extend(error.problems)
        return None
    header = max(opening(rows), key=likeness)
    start = rows.index(header)
    body = [row for row in rows[start + 1 :] if row.values != header.values and not row.is_comment]
    sheet = Sheet(header, body, report.about(str(path)))
    for row in rows[:start]:
        if not row.is_comment and len(set(row.filled)) >= max(3, min(len(header.filled), 4)):
            sheet.at(row).warn(f"this row stands above the header (line {header.line}), so it was not read")
    _check_comments(sheet, [row for row in rows[start:] if row.is_comment])
    _check_split_numbers(sheet)
    return sheet


def _check_comments(sheet: Sheet, comments: list[Row]) -> None:
    """A comment with as many cells as a row may be one, whose first cell happens to start with `#`."""
    counts = (len(row.filled) for row in (sheet.header, *sheet.rows)) if comments else ()
    fewest = min((count for count in counts if count > 1), default=2)
    for row in comments:
        if len(row.filled) >= (2 if len(row.values) == len(sheet.header.values) else min(fewest, 4)):
            cause = f"this row starts with {str(row.filled[0])[:20]!r}, so it was skipped as a comment"
            sheet.at(row).warn(f"{cause}; to have it read, take out the space after the #")


def _check_split_numbers(sheet: Sheet) -> None:
    """An unquoted 1,5 moves the later cells along; if the last is blank, only the row's length shows it."""
    width = len(sheet.header.values)
    if all(len(row.values) != width for row in sheet.rows):
        return
    for row in sheet.rows:
        pairs = pairwise(row.values) if len(row.values) > width and row.values[-1] == "" else ()
        if any(str(whole).isdigit() and str(part).isdigit() for whole, part in pairs):
            sheet.at(row).warn("this row has more cells than the header; put quotes round any decimal comma")


def _within(rows: Iterable[Row], most: int, things: str, path: str) -> list[Row]:
    kept, wanted = [], 0
    for row in rows:
        kept.append(row)
        if (wanted := wanted + (not row.is_comment)) > most + HEADER_WITHIN:
            raise InputError.of(f"too many {things}: the limit is {most:,}", path)
    if not wanted:
        raise InputError.of("the sheet is empty", path)
    return kept


def _rows(path: str, encoding: str | None, likeness: Callable[[Row], int]) -> Iterable[Row]:
    picked = _PICKED_SHEET.fullmatch(path)
    file, wanted = picked.groups() if picked else (path, None)
    data = read_bytes(Path(file))
    if is_workbook(data):
        return _only_sheet(workbook_sheets(data, file, wanted), file, likeness)
    return delimited_rows(decode(data, file, encoding), file, likeness)


def _only_sheet(sheets: dict[str, list[Row]], file: str, likeness: Callable[[Row], int]) -> list[Row]:
    """Among several sheets, the only one with a header of the right kind."""
    scores = {name: max(map(likeness, top)) for name, rows in sheets.items() if (top := opening(rows))}
    names = [name for name, score in scores.items() if score > 1] or list(scores)
    if len(names) > 1:
        example = f"{Path(file).name}#{names[0]}"
        raise InputError.of(f"has several sheets ({', '.join(names)}); name one, as in {example!r}", file)
    return sheets[names[0]] if names else []
