"""An order of battle: a row for each unit."""

import os
import re
from collections.abc import Collection, Mapping
from typing import Any

from sim.board.board import Board
from sim.core.numbers import plain
from sim.core.origins import Origins
from sim.core.report import Report
from sim.formats.factors import FACTORS
from sim.formats.limits import MAX_UNITS
from sim.formats.sheets.cells import Cell, CellError, Shown, match_name, names_of, slug, text_of
from sim.formats.sheets.doubts import warn_of_doubts
from sim.formats.sheets.labels import check_lost_zeros, label_of
from sim.formats.sheets.numbers import factor_of, parse_number, refuse_day_serial, whole_number_of
from sim.formats.sheets.rows import Row
from sim.formats.sheets.sheet import Columns, Sheet, read_sheet, records

_COLUMNS = Columns(
    {
        "id": ("unit-id",),
        "side": (),
        "type": ("unit-type",),
        "at": ("hex",),
        "name": ("unit-name",),
        "strength": ("attack",),
        "move": ("movement",),
        "defense": ("defence",),
        "reduced": ("reduced-strength", "reduced-attack"),
        "reduced_defense": ("reduced-defense", "reduced-defence"),
        "traits": ("trait",),
        "status": (),
        "isolated": (),
        "damage": (),
        "arrives": (),
        "formation": (),
        "eliminated": (),
    }
)
_REQUIRED = ("id", "side", "type")
_COUNTS = ("isolated", "damage", "arrives")
_ANSWERS = dict.fromkeys(("yes", "y", "x", "true", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)


def read_units(
    path: str | os.PathLike[str],
    report: Report,
    board: Board | None,
    encoding: str | None = None,
    known: Mapping[str, Collection[str]] | None = None,
) -> tuple[list[dict[str, Any]], Report]:
    """The units as `[[units]]` tables, and a report in which `(index, key)` has its line in the sheet.

    Faults go in the report, and a row with a cell that cannot be read is left out. Names take the spelling
    that `known` gives for their column; unknown ones stay as written, for the caller to refuse.
    """
    units: list[dict[str, Any]] = []
    origins = Origins()
    sheet = read_sheet(path, report, encoding, _COLUMNS.likeness, (MAX_UNITS, "units"))
    if sheet and (columns := _columns(sheet)):
        if board and "at" in columns:
            check_lost_zeros(sheet, [columns["at"]], board)
        read = []
        for row, cells in records(sheet, columns):
            if _is_total(row, cells) or _is_caption(sheet, row):
                continue
            if unit := _unit(cells, board, known or {}):
                units.append(unit)
                origins.record_whole(unit, sheet.at(row))
                read.append(cells)
        warn_of_doubts(read)
    return units, origins.report_on(units, report.about(str(path)))


def _columns(sheet: Sheet) -> dict[str, int] | None:
    columns = _COLUMNS.find(sheet)
    if columns and (missing := [key for key in _REQUIRED if key not in columns]):
        sheet.at(sheet.header).error(f"an order of battle needs a column for {' and '.join(missing)}")
        return None
    return columns


def _is_total(row: Row, cells: Mapping[str, Cell]) -> bool:
    return slug(row.filled[0]) in ("total", "totals", "sum") and not cells.keys() >= set(_REQUIRED)


def _is_caption(sheet: Sheet, row: Row) -> bool:
    """A lone cell heads a formation or closes the sheet, unless it is a whole row with other delimiters."""
    if len(row.filled) > 1:
        return False
    text = str(row.filled[0])
    if max(map(text.count, ",;|")) >= len(_REQUIRED):
        sheet.at(row).error("this row is all in one cell; part its cells as the header's are")
    else:
        sheet.at(row).warn(f"{text[:40]!r} stands alone in its row, so it was not read as a unit")
    return True


def _unit(
    cells: Mapping[str, Cell], board: Board | None, known: Mapping[str, Collection[str]]
) -> dict[str, Any] | None:
    unit = {}
    for key, cell in cells.items():
        try:
            unit[key] = _value(key, cell, board, known.get(key, ()))
        except CellError as error:
            cell.error(error)
    return (
        {key: value for key, value in unit.items() if value is not None} if len(unit) == len(cells) else None
    )


def _value(key: str, cell: Cell, board: Board | None, known: Collection[str]) -> Any:
    if cell.value in ("-", "–", "—") and not isinstance(cell.value, Shown):  # accounts show 0 so
        return None
    if key == "move":  # a strength may be counted in men
        refuse_day_serial(cell.value)
    if key.startswith("reduced") and re.search(r"[,;] |\d *[/;] *\d+ *[/;]", str(cell.value)):
        return [plain(parse_number(part)) for part in re.split(r" *(?:[/;]|, ) *", str(cell.value).strip())]
    if key == "eliminated":
        if (answer := _ANSWERS.get(text_of(cell.value).casefold())) is None:
            raise CellError(f"should be yes or no, but is {cell.value!r}")
        return answer
    if key in FACTORS:
        return plain(factor_of(cell))
    if key in _COUNTS:
        return whole_number_of(cell.value)
    if key in ("traits", "status"):
        return names_of(cell.value, known)
    text = text_of(cell.value)
    if key == "at" and board:
        # A reinforcement may arrive anywhere in a region.
        region = None if board.find(text) and text not in board.regions else match_name(text, board.regions)
        return region or label_of(cell.value, board)
    return match_name(text, known) or text
