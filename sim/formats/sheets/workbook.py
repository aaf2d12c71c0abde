"""Excel workbooks. The archive is checked and repacked first, since the library trusts what it is given."""

import io
import re
import zipfile
import zlib
from typing import Any
from xml.parsers import expat

from sim.core.errors import InputError
from sim.core.extras import require_extra
from sim.core.hints import unknown
from sim.formats.limits import MAX_NESTING, MAX_SHEET_CELLS, check_count, check_decompressed
from sim.formats.sheets.cells import UNCALCULATED
from sim.formats.sheets.rows import Row, filled_rows

SAVE_AS = "save it as .xlsx or .csv, with no password"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    EOFError,
    OSError,
    RuntimeError,
    LookupError,
    ValueError,
)
_REFERENCE = re.compile(r"([A-Za-z]{1,3})([0-9]{1,7})")
_REWRITES = (
    # The library would read failed and uncalculated formulas as blank cells...
    (rb"""(<(?:\w+:)?c\s[^<>]*?\bt=)["']e["']""", rb'\1"str"'),
    (
        rb'<c( r="\w+")(?![^<>]*\bt="str")[^<>]*+><f\b[^<>]*+>(?:[^<>]*+</f>)?(?:<v ?/>|<v></v>)?</c>',
        rb'<c\1 t="str"><v>' + UNCALCULATED.encode() + rb"</v></c>",
    ),
    # ...run a raised footnote mark into the number before it...
    (
        rb'(<vertAlign val="superscript" ?/>(?:<[^<>/]*+/>){0,9}</rPr><t\b[^<>]*+>)\(?([^<()]*+)\)?',
        rb"\1(\2)",
    ),
    # ...and reserve memory for as many items as a part claims to have.
    (rb"""\s(?:uniqueCount|count)\s*+=\s*+["'][^"'<>]*+["']""", b""),
)


def workbook_sheets(data: bytes, file: str, wanted: str | None) -> dict[str, list[Row]]:
    """The rows of the wanted sheet, or else of every visible one, by name."""
    require_extra("sheets", "reading a workbook", "python_calamine")
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(_repacked(data, file))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        if wanted is None:
            names = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
        elif not (names := [sheet.name for sheet in sheets if sheet.name.casefold() == wanted.casefold()]):
            raise InputError.of(unknown("sheet", wanted, [sheet.name for sheet in sheets]), file)
        return {name: _rows(book.get_sheet_by_name(name), file) for name in names}
    except InputError:
        raise
    except BaseException as error:
        # A panic in the library's compiled code is no Exception, and has no class that can be imported.
        is_panic = type(error).__name__ == "PanicException"
        if not (is_panic or isinstance(error, (calamine.CalamineError, OverflowError, *_DAMAGE))):
            raise
        raise InputError.of(f"is a damaged workbook ({str(error)[:80]}); {SAVE_AS}", file) from None


def _repacked(data: bytes, file: str) -> io.BytesIO:
    packed, cells = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(packed, "w") as target:
        parts = {
            part.filename: part for part in source.infolist() if part.filename.endswith((".xml", ".rels"))
        }
        if "xl/workbook.xml" not in parts:
            raise InputError.of(f"is not an .xlsx workbook; {SAVE_AS}", file)
        check_decompressed(sum(part.file_size for part in parts.values()), file)
        for name, part in parts.items():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("unusual compression")
            with source.open(part) as stream:
                content = stream.read(part.file_size)
            cells += _Extent(file).measure(content)
            check_count(cells, MAX_SHEET_CELLS, "cells, counting up to the last filled row and column", file)
            for pattern, replacement in _REWRITES:
                content = re.sub(pattern, replacement, content)
            target.writestr(name, content)
    packed.seek(0)
    return packed


class _Extent:
    """Measures the rectangle from A1 to the farthest value, all of which the library will allocate."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._depth = self._row = self._column = self._rows = self._columns = 0

    def measure(self, content: bytes) -> int:
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.Parse(content, True)
        return self._rows * self._columns

    def _refuse_doctype(self, *_: object) -> None:
        raise InputError.of(f"declares XML entities, which are never read; {SAVE_AS}", self._file)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        check_count(self._depth, MAX_NESTING, "levels of nesting", self._file)
        name = tag.rpartition(":")[2]
        if name == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif name == "c":
            self._move_to(attributes.get("r"))
        elif name in ("v", "is", "f"):
            self._rows, self._columns = max(self._rows, self._row), max(self._columns, self._column)

    def _move_to(self, reference: str | None) -> None:
        if reference is None:
            self._column += 1
        elif match := _REFERENCE.fullmatch(reference):
            self._row, self._column = int(match[2]), 0
            for letter in match[1].upper():
                self._column = self._column * 26 + ord(letter) - ord("A") + 1
        else:
            raise ValueError(f"no cell is called {reference!r}")

    def _end(self, _: str) -> None:
        self._depth -= 1


def _rows(sheet: Any, file: str) -> list[Row]:
    """A merged cell's value goes in each cell that it covers, unless it is a title or a note."""
    values, covered = sheet.to_python(skip_empty_area=False), 0
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if top < len(values) and left < len(values[top]):
            first = values[top]
            is_alone = first.count("") >= len(first) - 1
            width = 1 if is_alone else max(1, min(right + 1, len(first)) - left)
            rows = [first] if is_alone else values[top : bottom + 1]
            covered += len(rows) * width
            check_count(covered, MAX_SHEET_CELLS, "merged cells", file)
            for row in rows:
                row[left : left + width] = [first[left]] * width
    return list(filled_rows(enumerate(values, 1)))
