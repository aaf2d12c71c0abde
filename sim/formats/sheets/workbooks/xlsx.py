"""Excel's .xlsx workbooks.

The library gives the values. It trusts what it is given, and tells nothing of number formats or of
formulas that have no result, so the parts are scanned first.
"""

import io
import posixpath
import re
import zipfile
from inspect import signature
from typing import Any

from sim.core.extras import require_extra
from sim.formats.sheets.cells import UNCALCULATED
from sim.formats.sheets.workbooks.archive import Attributes, Scanner
from sim.formats.sheets.workbooks.formats import BUILT_IN, formatted
from sim.formats.sheets.workbooks.page import Page, Spot, check_cells, chosen, damaged

_REFERENCE = re.compile(r"([A-Za-z]{1,3})([0-9]{1,7})")
_INDEXES = ("xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml")
_REWRITES = (
    # The library would refuse an error that it does not know...
    (rb"""(<(?:\w+:)?c\s[^<>]*?\bt=)["']e["']""", rb'\1"str"'),
    # ...run a raised footnote mark into the number before it...
    (
        rb'(vertAlign val="superscript" ?/>(?:<[^<>/]*+/>){0,9}</(?:\w+:)?rPr><(?:\w+:)?t\b[^<>]*+>)'
        rb"\(?([^<()]*+)\)?",
        rb"\1(\2)",
    ),
    # ...and reserve memory for as many items as a part claims to have.
    (rb"""\s(?:uniqueCount|count)\s*+=\s*+["'][^"'<>]*+["']""", b""),
)


def read_xlsx(parts: dict[str, bytes], file: str, wanted: str | None) -> dict[str, Page]:
    require_extra("sheets", "reading a workbook", "python_calamine")
    index = _Index(file)
    for name in _INDEXES:
        if name in parts:
            index.scan(parts[name])
    scans, cells, packed = {}, 0, io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            scans[name.lower()] = scan = _Cells(file, index)
            scan.scan(content)
            check_cells(cells := cells + scan.rows * scan.columns, file)
            for pattern, replacement in _REWRITES:
                content = re.sub(pattern, replacement, content)
            archive.writestr(name, content)
    packed.seek(0)
    pages = _values(packed, file, wanted)
    for name, page in pages.items():
        scans[index.part_of(name)].correct(page)
    return pages


def _values(packed: io.BytesIO, file: str, wanted: str | None) -> dict[str, Page]:
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(packed)
        is_visible = {
            sheet.name: sheet.visible == calamine.SheetVisibleEnum.Visible
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        }
        # From 0.12 the library wants to be asked for merged cells, and before that cannot be.
        get: Any = book.get_sheet_by_name
        asking = {"load_merged_cells": True} if "load_merged_cells" in signature(get).parameters else {}
        sheets = [get(name, **asking) for name in chosen(is_visible, wanted, file)]
        return {
            sheet.name: Page(sheet.to_python(skip_empty_area=False), sheet.merged_cell_ranges or [])
            for sheet in sheets
        }
    except BaseException as error:
        # A panic in the library's compiled code is no Exception, and has no class that can be imported.
        if isinstance(error, calamine.CalamineError) or type(error).__name__ == "PanicException":
            raise damaged(error, file) from None
        raise


class _Index(Scanner):
    """Where each sheet is, each style's number format, and whether formulas await their first calculation."""

    def __init__(self, file: str) -> None:
        super().__init__(file)
        self._ids: dict[str, str] = {}
        self._targets: dict[str, str] = {}
        self._codes = dict(BUILT_IN)
        self._styles: list[int] = []
        self.is_uncalculated = False

    def start(self, name: str, attributes: Attributes) -> None:
        match self.open[-2:]:
            case ["sheets", "sheet"]:
                self._ids[attributes["name"]] = attributes["id"]
            case [_, "Relationship"]:
                self._targets[attributes["Id"]] = attributes["Target"]
            case ["numFmts", "numFmt"]:
                self._codes[int(attributes["numFmtId"])] = attributes.get("formatCode", "")
            case ["cellXfs", "xf"]:
                self._styles.append(int(attributes.get("numFmtId", 0)))
            case [_, "calcPr"]:
                self.is_uncalculated = attributes.get("fullCalcOnLoad") in ("1", "true")

    def part_of(self, sheet: str) -> str:
        target = self._targets[self._ids[sheet]].replace("\\", "/").lower()
        return posixpath.normpath(posixpath.join("/" if target.startswith("xl/") else "/xl", target))[1:]

    def format_of(self, style: int) -> str | None:
        return self._codes.get(self._styles[style]) if 0 <= style < len(self._styles) else None


class _Cells(Scanner):
    """`rows` and `columns` reach the farthest value: the library will allocate the whole rectangle."""

    def __init__(self, file: str, index: _Index) -> None:
        super().__init__(file)
        self._index = index
        self.rows = self.columns = self._row = self._column = 0
        self._cell: Attributes = {}
        self._is_formula = False
        self._result: str | None = None
        self._formats: dict[Spot, str] = {}
        self._uncalculated: list[Spot] = []

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif name == "c":
            self._move_to(attributes.get("r"))
            self._cell, self._is_formula, self._result = attributes, False, None
        elif name in ("v", "is", "f") and self._row > 0 < self._column:
            self.rows, self.columns = max(self.rows, self._row), max(self.columns, self._column)
            if name == "f":
                self._is_formula |= self.open[-2:] == ["c", "f"]
            else:
                self._result = ""

    def text(self, text: str) -> None:
        if self._result is not None and self.open[-1] in ("v", "t"):
            self._result += text.strip()

    def end(self, name: str) -> None:
        if name != "c":
            return
        spot = self._row - 1, self._column - 1
        if self._is_formula and not self._has_result():
            self._uncalculated.append(spot)
        elif self._result and (code := self._index.format_of(int(self._cell.get("s", 0)))):
            self._formats[spot] = code

    def correct(self, page: Page) -> None:
        for (row, column), code in self._formats.items():
            if row < len(page.values) and column < len(page.values[row]):
                page.put(row, column, formatted(page.values[row][column], code))
        for row, column in self._uncalculated:
            page.put(row, column, UNCALCULATED)

    def _has_result(self) -> bool:
        """Programs that cannot calculate save nothing, or save 0 and ask for a calculation on opening."""
        if self._index.is_uncalculated and self._result in ("", "0"):
            return False
        return bool(self._result) or (self._result == "" and self._cell.get("t") == "str")

    def _move_to(self, reference: str | None) -> None:
        if reference is None:
            self._column += 1
        elif match := _REFERENCE.fullmatch(reference):
            self._row, self._column = int(match[2]), 0
            for letter in match[1].upper():
                self._column = self._column * 26 + ord(letter) - ord("A") + 1
        else:
            raise ValueError(f"no cell is called {reference!r}")
