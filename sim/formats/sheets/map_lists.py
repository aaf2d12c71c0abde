"""A map's hexes, hexsides, regions and places, listed in a spreadsheet."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from sim.board.board import Board
from sim.core.report import Report
from sim.formats.listed import Listed
from sim.formats.sheets.cells import Cell, CellError, folded, names_of, text_of
from sim.formats.sheets.labels import check_lost_zeros, label_of, labels_of
from sim.formats.sheets.sheet import Columns, read_sheet, records

_FEATURE = ("features", "terrain", "terrain-type", "type", "kind")
_HEX = ("hexes", "label", "at", "hex-number", "hex-no", "hex-id")
_HEX_COLUMNS = Columns(
    {"hex": _HEX, "feature": _FEATURE, "region": ("regions",), "place": ("places", "name", "place-name")}
)
_HEXSIDE_COLUMNS = Columns(
    {
        "from": ("hex", *_HEX, "hex-1", "hex1", "hex-a", "from-hex", "a"),
        "to": ("hex-2", "hex2", "hex-b", "to-hex", "b", "neighbour", "neighbor"),
        "direction": ("directions", "dir", "compass"),
        "hexside": ("hexsides", "side", "sides", "edge"),
        "feature": _FEATURE,
    }
)
_NAME_COLUMN = {"hexes": "feature", "hexsides": "feature", "regions": "region", "places": "place"}


def read_map_list(
    group: str, path: Path, report: Report, board: Board, known: Collection[str] | None, encoding: str | None
) -> list[Listed]:
    """What a sheet lists for one key of a map. One sheet may serve `hexes`, `regions` and `places`."""
    kinds, named_by = _HEXSIDE_COLUMNS if group == "hexsides" else _HEX_COLUMNS, _NAME_COLUMN[group]
    sheet = read_sheet(path, report, encoding, kinds.likeness)
    columns = sheet and kinds.find(sheet)
    if not sheet or not columns:
        return []
    if named_by not in columns or not columns.keys() & {"hex", "from", "hexside"}:
        needed = "from and to (or hex and direction)" if group == "hexsides" else "hex"
        sheet.at(sheet.header).error(f"a list of {group} needs the columns {needed}, and {named_by}")
        return []
    check_lost_zeros(sheet, [columns[key] for key in ("hex", "from", "to") if key in columns], board)
    listed: list[Listed] = []
    spellings: dict[str, str] = {}
    for row, cells in records(sheet, columns):
        try:
            if named_by not in cells and group != "hexsides":
                continue
            items = _hexsides(cells, board) if group == "hexsides" else _hexes(cells, board, group)
            names = _names(cells[named_by], group, known, spellings)
            listed += [Listed(name, items, sheet.at(row)) for name in names]
        except CellError as error:
            sheet.at(row).error(str(error))
    if all(row.at(columns[named_by]) == "" for row in sheet.rows):
        sheet.at(sheet.header).warn(f"the {named_by} column is empty, so the sheet lists no {group}")
    return listed


def _names(cell: Cell, group: str, known: Collection[str] | None, spellings: dict[str, str]) -> list[str]:
    """Features take the ruleset's spelling, or else its style; a region keeps its first spelling."""
    if group == "places":
        return [text_of(cell.value)]
    names = names_of(cell.value, known)
    if group == "regions":
        return [spellings.setdefault(folded(name), name) for name in names]
    return names if known is not None else [folded(name) for name in names]


def _hexes(cells: Mapping[str, Cell], board: Board, group: str) -> list[str]:
    if "hex" not in cells:
        raise CellError("this row names no hex")
    value = cells["hex"].value
    return [label_of(value, board)] if group == "places" else labels_of(value, board)


def _hexsides(cells: Mapping[str, Cell], board: Board) -> list[Any]:
    """The row's hexsides as a map file would list them."""
    if "feature" not in cells:
        raise CellError("this row names no feature")
    given = cells.keys() - {"feature"}
    if given == {"from", "to"}:
        return [[label_of(cells[key].value, board) for key in ("from", "to")]]
    if given in ({"from", "direction"}, {"from", "hexside"}):
        points = cells["direction" if "direction" in given else "hexside"]
        if re.search(r"\d", text := text_of(points.value)):
            raise CellError(f"{text[:40]!r} is not a compass point: {', '.join(board.grid.compass)}")
        return [f"{label_of(cells['from'].value, board)}:{text}"]
    if given in ({"from"}, {"hexside"}) and re.search("[-–—:]", chain := text_of(cells[given.pop()].value)):
        # A formula that joins two columns of numbers has lost their zeros too.
        is_numbers = not board.labels.separator and re.fullmatch(r"\d+(-\d+)+", chain)
        return [[label_of(part, board) for part in chain.split("-")] if is_numbers else chain]
    raise CellError("give either two hexes, or a hex and a compass direction")
