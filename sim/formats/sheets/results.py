"""A combat results table: odds across the top, die rolls down the side."""

import os
import re
from collections.abc import Collection
from fractions import Fraction
from itertools import pairwise
from typing import Any

from sim.core.origins import Origins
from sim.core.report import Report
from sim.formats.sheets.cells import CellError, Value, name_of, slug
from sim.formats.sheets.numbers import day_and_month, odds_of, rolls_of
from sim.formats.sheets.rows import Row
from sim.formats.sheets.sheet import NOTES, Sheet, read_sheet

_DIE = re.compile(r"\b(die|dice|roll|dr|\d?d\d+)\b")
_LAYOUT = "put the odds across the top and the die rolls down the first column"


def read_results_table(
    path: str | os.PathLike[str],
    report: Report,
    encoding: str | None = None,
    known: Collection[str] | None = None,
    origins: Origins | None = None,
) -> dict[str, Any]:
    """`columns` from the worst odds to the best, and `rows` by die roll; both empty if there is a fault.

    With `known`, results must be among those names, in any letter case. `origins` learns their lines.
    """
    faults, origins = len(report.problems), origins or Origins()
    sheet = read_sheet(path, report, encoding, _likeness)
    if sheet is not None:
        die = _die_column(sheet)
        columns = _columns(sheet, die)
        rows = _rows(sheet, die, columns, known, origins) if len(report.problems) == faults else {}
        if len(report.problems) == faults:
            table = {"columns": list(columns), "rows": {str(roll): rows[roll] for roll in sorted(rows)}}
            for part in table.values():
                origins.record_whole(part, sheet.at(sheet.header))
            return table
    return {"columns": [], "rows": {}}


def _is_odds(value: Value) -> bool:
    try:
        return bool(day_and_month(value) or odds_of(value))
    except CellError:
        return False


def _is_roll(value: Value) -> bool:
    try:
        return bool(rolls_of(value))
    except CellError:
        return False


def _is_key(row: Row, die: int, columns: int) -> bool:
    """Whether a row under the table explains the results, rather than being a mistyped row of them."""
    texts = [str(value) for value in row.filled]
    if re.search("[^<>]=", texts[0]):
        return True
    is_prose = len(texts) == 1 or (len(texts) <= columns and any(" " in text for text in texts))
    return is_prose and not re.match(r"\W{0,2}\d", str(row.at(die)))


def _likeness(row: Row) -> int:
    """Results can look like odds too, so past two more are no better, and the first such row wins."""
    names_die = len(row.filled) > 2 and bool(_DIE.search(slug(row.filled[0])))
    return min(2, sum(map(_is_odds, row.filled)) or names_die)


def _die_column(sheet: Sheet) -> int:
    """The first column whose heading speaks of the die and which holds rolls, else the first in use."""
    for index, value in enumerate(sheet.header.values):
        if _DIE.search(slug(value)) and any(_is_roll(row.at(index)) for row in sheet.rows):
            return index
    rows = [row for row in sheet.rows if len(row.filled) > 1]
    return min((row.values.index(row.filled[0]) for row in rows), default=0)


def _columns(sheet: Sheet, die: int) -> dict[str, int]:
    """Each heading's column in the sheet, from the worst odds to the best."""
    header, report = sheet.header, sheet.at(sheet.header)
    if not _likeness(header) or _is_odds(header.at(die)) or _is_on_its_side(sheet, die):
        report.error(f"no header of odds (1:2, 1:1...) or differentials (-1, 0, +1...) was found; {_LAYOUT}")
        return {}
    columns: dict[str, int] = {}
    for index, value in enumerate(header.values):
        if index == die or value == "" or slug(value) in NOTES or _DIE.search(slug(value)):
            continue
        try:
            if columns.setdefault(odds := odds_of(value), index) != index:
                report.error(f"two columns are headed {odds}")
        except CellError as error:
            report.error(str(error), f"column {index + 1}")
    if len({":" in odds for odds in columns}) > 1:
        report.error(f"the headings mix ratios and differentials: {', '.join(columns)}")
    if columns and all(re.fullmatch(r"[1-9]\d*", str(header.at(index))) for index in columns.values()):
        last = header.at(max(columns.values()))
        report.warn(f"the headings are read as differentials; type '+{last} if they are, or {last}:1 if not")
    return dict(
        sorted(columns.items(), key=lambda column: Fraction(column[0].split(",")[0].replace(":", "/")))
    )


def _is_on_its_side(sheet: Sheet, die: int) -> bool:
    """Die rolls across the top would pass for differentials."""
    corner, *headings = (str(value) for value in sheet.header.values[die:] or ("",))
    if list(filter(None, headings))[:5] not in (list("01234"), list("12345"), list("23456")):
        return False
    side = [str(row.at(die)) for row in sheet.rows]
    says_odds = re.search("odds|ratio|diff", slug(corner)) and not _DIE.search(slug(corner))
    return bool(says_odds) or any(":" in text or text.startswith("+") for text in side)


def _rows(
    sheet: Sheet, die: int, columns: dict[str, int], known: Collection[str] | None, origins: Origins
) -> dict[int, list[str]]:
    headed = {die, *(index for index, value in enumerate(sheet.header.values) if value != "")}
    last = max((row.line for row in sheet.rows if _is_roll(row.at(die))), default=0)
    if not last:
        sheet.at(sheet.header).error(f"there are no die rolls; {_LAYOUT}")
    rows: dict[int, list[str]] = {}
    for row in sheet.rows:
        if (row.line > last and _is_key(row, die, len(columns))) or not sheet.fits(row, headed):
            continue
        try:
            rolls = rolls_of(row.at(die))
        except CellError as error:
            sheet.at(row).error(str(error))
            continue
        if repeated := rows.keys() & rolls:
            sheet.at(row).error(f"the roll {min(repeated)} already has a row")
        results = [_result(sheet, row, *column, known) for column in columns.items()]
        for roll in rolls:
            rows[roll] = results.copy()
            origins.record_whole(rows[roll], sheet.at(row))
    for before, roll in pairwise(sorted(rows)):
        if roll > before + 1:
            origins.trace(rows[roll], (), sheet.report)[0].error(f"no row for a roll of {before + 1}")
    return rows


def _result(sheet: Sheet, row: Row, odds: str, column: int, known: Collection[str] | None) -> str:
    cell = sheet.cell(row, column, odds)
    try:
        if cell.value == "":
            raise CellError("this result is blank; write one, such as - for no effect")
        if isinstance(cell.value, str) and day_and_month(cell.value) and cell.value not in (known or ()):
            raise CellError(
                f"the spreadsheet turned this result into the date {cell.value}; format it as Text"
            )
        return name_of(cell.value, "result", known)
    except CellError as error:
        cell.error(error)
        return ""
