"""OpenDocument workbooks. Each cell holds its value beside the text that it shows, and both are wanted."""

import datetime
import re

from sim.core.errors import InputError
from sim.formats.limits import check_decompressed
from sim.formats.sheets.cells import UNCALCULATED, Value
from sim.formats.sheets.workbooks.archive import Attributes, Scanner
from sim.formats.sheets.workbooks.formats import as_shown
from sim.formats.sheets.workbooks.page import SAVE_AS, Page, check_cells, chosen, raised

_CELLS = ("table-cell", "covered-table-cell")
_DURATION = re.compile(r"PT?(?:(\d+)DT?)?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")


def read_ods(content: bytes, file: str, wanted: str | None) -> dict[str, Page]:
    book = _Book(file)
    book.scan(content)
    if not book.pages:
        raise InputError.of(f"is not a spreadsheet; {SAVE_AS}", file)
    return {name: book.pages[name] for name in chosen(book.is_visible, wanted, file)}


class _Book(Scanner):
    def __init__(self, file: str) -> None:
        super().__init__(file)
        self.pages: dict[str, Page] = {}
        self.is_visible: dict[str, bool] = {}
        self._page = Page()
        self._style = ""
        self._hidden_styles: set[str] = set()
        self._raised_styles: set[str] = set()
        self._row = self._height = self._column = self._widest = self._earlier_cells = self._characters = 0
        self._cell: Attributes = {}
        self._pieces: list[str] = []
        self._is_raised = False

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "style":
            self._style = attributes.get("name", "")
        elif name == "table-properties" and attributes.get("display") == "false":
            self._hidden_styles.add(self._style)
        elif name == "text-properties" and re.match("super|[1-9]", attributes.get("text-position", "")):
            self._raised_styles.add(self._style)
        elif "shapes" in self.open or not set(self.open[:-1]).isdisjoint(_CELLS):
            self._start_within_cell(name, attributes)
        elif self.open[-2:] == ["spreadsheet", "table"]:
            self._earlier_cells += len(self._page.values) * self._widest
            self._page = self.pages[attributes["name"]] = Page()
            self.is_visible[attributes["name"]] = attributes.get("style-name") not in self._hidden_styles
            self._row = self._height = self._widest = 0
        elif name == "table":
            self._page = Page()  # a cache of another file's cells
        elif name == "table-row":
            self._row, self._column = self._row + self._height, 0
            self._height = _count(attributes, "number-rows-repeated")
        elif name in _CELLS:
            self._cell, self._pieces = attributes, []

    def _start_within_cell(self, name: str, attributes: Attributes) -> None:
        if name in ("p", "s", "tab", "line-break"):
            self._pieces.append(" ")
        elif name == "span":
            self._is_raised = attributes.get("style-name") in self._raised_styles

    def text(self, text: str) -> None:
        """Only the cell's own paragraphs: a comment or a drawing has some too."""
        if "p" in self.open and self.open[self.open.index("p") - 1] in _CELLS:
            self._pieces.append(raised(text) if self._is_raised else text)

    def end(self, name: str) -> None:
        if name == "span":
            self._is_raised = False
        elif name in _CELLS and "shapes" not in self.open and set(self.open).isdisjoint(_CELLS):
            width = _count(self._cell, "number-columns-repeated")
            text = "".join(self._pieces).strip() if self._pieces else None
            if name == "table-cell" and (value := _value(self._cell, text)) != "":
                self._fill(value, width)
            self._column += width

    def _fill(self, value: Value, width: int) -> None:
        self._widest = max(self._widest, self._column + width)
        check_cells(self._earlier_cells + (self._row + self._height) * self._widest, self.file)
        self._characters += len(str(value)) * width * self._height
        check_decompressed(self._characters, self.file)
        down, across = (_count(self._cell, f"number-{way}-spanned") for way in ("rows", "columns"))
        for row in range(self._row, self._row + self._height):
            for column in range(self._column, self._column + width):
                self._page.put(row, column, value)
                if down * across > 1:
                    self._page.merged.append(((row, column), (row + down - 1, column + across - 1)))


def _count(attributes: Attributes, name: str) -> int:
    return max(1, int(attributes.get(name, 1)))


def _value(cell: Attributes, text: str | None) -> Value:
    """`text` is None for a cell with no paragraph, not even an empty one."""
    if "formula" in cell and text is None and cell.get("value", "0") == "0" and not cell.get("string-value"):
        return UNCALCULATED
    match cell.get("value-type"):
        case "float" | "percentage" | "currency" if "value" in cell:
            return as_shown(float(cell["value"]), text or "")
        case "date" if "date-value" in cell:
            return datetime.datetime.fromisoformat(cell["date-value"])
        case "time" if time := _DURATION.fullmatch(cell.get("time-value", "")):
            days, hours, minutes, seconds = (float(part or 0) for part in time.groups())
            return datetime.timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
        case "boolean":
            return cell.get("boolean-value") == "true"
    return text or cell.get("string-value", "")
