"""Cells of an order of battle that are read as written, but that a spreadsheet may have changed."""

import re
from collections.abc import Mapping, Sequence

from sim.formats.factors import FACTORS, doubt_of_fraction
from sim.formats.sheets.cells import AS_TEXT, Cell, Shown
from sim.formats.sheets.numbers import day_and_month, is_day_serial

_WHOLE = re.compile(r"(\d+)[.,]0+")
_DECIMAL = re.compile(r"\d+[.,]0*[1-9]\d*")
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?E[-+]\d\d")
# Narrower than what a column of numbers takes for a date, as `1-mar` and `2/1/506` are regiments.
_SAVED_DATE = re.compile(r"\d\d?-[A-Z]\w\w(?:-\d\d)?|[A-Z]\w\w-\d\d|.*\b20\d\d\b.*|.*月.*")
_MOST_MEN_BESIDE_A_DATE = 1000


def warn_of_doubts(rows: Sequence[Mapping[str, Cell]]) -> None:
    """One warning of each kind for a column, at its first such cell."""
    for key in ("id", "name", "formation"):
        _doubt_names([row[key] for row in rows if key in row])
    for key in ("strength", "defense", "reduced", "reduced_defense"):
        _doubt_serials([row[key] for row in rows if key in row])
    for key in FACTORS:
        for row in rows:
            if key in row and (doubt := doubt_of_fraction(key, str(row[key].value), row)):
                row[key].here().warn(doubt)
                break


def _doubt_names(cells: Sequence[Cell]) -> None:
    """Beside `1.1`, a `1.0` is meant. So is whatever a workbook's number format shows."""
    has_decimals = any(_DECIMAL.fullmatch(str(cell.value)) for cell in cells)
    for cell in cells:
        text = "" if isinstance(cell.value, Shown) else str(cell.value)
        if (whole := _WHOLE.fullmatch(text)) and not has_decimals:
            cause = f"some programs save {whole[1]} that way; if you meant {whole[1]}, take off the decimals"
        elif _EXPONENT.fullmatch(text):
            cause = f"a spreadsheet saves a long number, or a name such as 1E5, that way; if so, {AS_TEXT}"
        elif _SAVED_DATE.fullmatch(text) and day_and_month(text):
            cause = f"a spreadsheet makes such a date of a name such as 1/5; if so, {AS_TEXT}"
        else:
            continue
        cell.here().warn(f"{text!r} is read as written, but {cause}")
        return


def _doubt_serials(cells: Sequence[Cell]) -> None:
    """A strength may be counted in men, but then the others are large too."""
    others = [str(cell.value) for cell in cells if not is_day_serial(cell.value)]
    if not others or any(text.isdecimal() and float(text) >= _MOST_MEN_BESIDE_A_DATE for text in others):
        return
    if cell := next((cell for cell in cells if is_day_serial(cell.value)), None):
        cause = "it is also a spreadsheet's number for a date, as 6/3 becomes"
        cell.here().warn(f"{cell.value} is read as written, but {cause}; if so, {AS_TEXT}")
