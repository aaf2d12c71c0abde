"""Excel's .xls workbooks, of 1997 to 2003. The library that reads .xlsx cannot give their number formats."""

import datetime
import io
from itertools import pairwise
from typing import Any

from sim.core.errors import InputError
from sim.core.extras import require_extra
from sim.core.report import Report
from sim.formats.sheets.cells import Value
from sim.formats.sheets.workbooks.formats import formatted
from sim.formats.sheets.workbooks.page import SAVE_AS, Page, check_cells, chosen, raised

_SUPERSCRIPT = 1


def read_xls(data: bytes, file: str, wanted: str | None) -> dict[str, Page]:
    require_extra("sheets", "reading a workbook", "xlrd")
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
        )
        sheets, cells = {}, 0
        for sheet in book:
            check_cells(cells := cells + sheet.nrows * sheet.ncols, file)
            sheets[sheet.name] = sheet
        names = chosen({name: not sheet.visibility for name, sheet in sheets.items()}, wanted, file)
        return {name: _page(sheets[name], file) for name in names}
    except InputError:
        raise
    except Exception as error:  # the library meets damage with any kind of error
        cause = f"is a damaged workbook, or has a password ({str(error)[:80]}); {SAVE_AS}"
        raise InputError.of(cause, file) from None


def _page(sheet: Any, file: str) -> Page:
    from xlrd import XL_CELL_TEXT

    values = [
        [_value(sheet, row, column) for column in range(sheet.row_len(row))] for row in range(sheet.nrows)
    ]
    for row in range(sheet.nrows):
        if any(cell.ctype == XL_CELL_TEXT and not cell.value for cell in sheet.row(row)):
            cause = "a formula's result is blank; if it was never calculated, open the workbook and save it"
            Report(f"{file}#{sheet.name}").at_line(row + 1).warn(cause)
            break
    merged = [((top, left), (below - 1, beyond - 1)) for top, below, left, beyond in sheet.merged_cells]
    return Page(values, merged)


def _value(sheet: Any, row: int, column: int) -> Value:
    import xlrd

    cell, book = sheet.cell(row, column), sheet.book
    match cell.ctype:
        case xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        case xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        case xlrd.XL_CELL_DATE if cell.value < 61:  # Excel's calendar is wrong until then
            return datetime.timedelta(days=cell.value)
        case xlrd.XL_CELL_DATE:
            moment: datetime.datetime = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment
    if runs := sheet.rich_text_runlist_map.get((row, column)):
        return "".join(
            raised(cell.value[start:end])
            if font is not None and book.font_list[font].escapement == _SUPERSCRIPT
            else cell.value[start:end]
            for (start, font), (end, _) in pairwise([(0, None), *runs, (None, None)])
        )
    style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
    return formatted(cell.value, (style and style.format_str) or "")
