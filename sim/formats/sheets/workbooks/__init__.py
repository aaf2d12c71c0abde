"""Workbooks. Each format has a reader that gives a sheet's cells as they are shown."""

import zipfile
import zlib
from xml.parsers import expat

from sim.core.errors import InputError
from sim.formats.limits import MAX_SHEET_CELLS, check_count
from sim.formats.sheets.rows import Row, filled_rows
from sim.formats.sheets.workbooks.archive import unpacked
from sim.formats.sheets.workbooks.ods import read_ods
from sim.formats.sheets.workbooks.page import SAVE_AS, Page, damaged
from sim.formats.sheets.workbooks.xls import read_xls
from sim.formats.sheets.workbooks.xlsx import read_xlsx

_ZIP, _OFFICE_97 = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    EOFError,
    OSError,
    RuntimeError,
    LookupError,
    ValueError,
    ArithmeticError,
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OFFICE_97))


def workbook_sheets(data: bytes, file: str, wanted: str | None) -> dict[str, list[Row]]:
    """The rows of the wanted sheet, or else of every visible one, by name."""
    try:
        return {name: _rows(page, file) for name, page in _pages(data, file, wanted).items()}
    except InputError:
        raise
    except _DAMAGE as error:
        raise damaged(error, file) from None


def _pages(data: bytes, file: str, wanted: str | None) -> dict[str, Page]:
    if data.startswith(_OFFICE_97):
        return read_xls(data, file, wanted)
    parts = unpacked(data, file)
    if "xl/workbook.xml" in parts:
        return read_xlsx(parts, file, wanted)
    if "content.xml" in parts:
        return read_ods(parts["content.xml"], file, wanted)
    raise InputError.of(f"is not an .xlsx or .ods workbook; {SAVE_AS}", file)


def _rows(page: Page, file: str) -> list[Row]:
    """A merged cell's value goes in each cell that it covers, unless it is a title or a note."""
    values, covered = page.values, 0
    widest = max(map(len, values), default=0)
    for row in values:
        row += [""] * (widest - len(row))
    for (top, left), (bottom, right) in page.merged:
        if top < len(values) and left < widest:
            first = values[top]
            is_alone = first.count("") >= widest - 1
            width = 1 if is_alone else max(1, min(right + 1, widest) - left)
            rows = [first] if is_alone else values[top : bottom + 1]
            covered += len(rows) * width
            check_count(covered, MAX_SHEET_CELLS, "merged cells", file)
            for row in rows:
                row[left : left + width] = [first[left]] * width
    return list(filled_rows(enumerate(values, 1)))
