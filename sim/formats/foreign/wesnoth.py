"""Battle for Wesnoth maps: rows of `[start position] Base[^Overlay]` cells inside a border."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.formats.foreign.looks import source_looks
from sim.formats.foreign.source import Source, Spots, bare_board, places_on, spots_by_value
from sim.formats.limits import MAX_HEXES, check_map_size
from sim.grid import Grid

_OFF_MAP = "_off"
_HEADER = re.compile(r"\s*(border_size|usage)\s*=")
_CODE = re.compile(r"([A-Z_][\w/|\\+*-]{1,3})(\^[\w/|\\+*-]{1,4})?", re.ASCII)
_MOST_DISTINCT_CELLS = 100_000


@dataclass(frozen=True)
class _Cell:
    places: tuple[str, ...]
    codes: tuple[str, ...]


def recognises(opening: str) -> bool:
    first, comma, _ = opening.partition(",")
    return bool(_HEADER.match(opening) or (comma and "\n" not in first and _cell(first)))


def read_source(text: str, path: Path) -> Source:
    border, lines = _border_and_rows(text, path)
    columns, rows = lines[0][1].count(",") + 1 - 2 * border, len(lines) - 2 * border
    if min(columns, rows) < 1:
        raise InputError.of("the map has nothing inside its border", path)
    check_map_size(columns, rows, path)
    cells, kinds = _read_cells(lines, path)
    inside = kinds[border : border + rows, border : border + columns]
    present = np.array([cell.codes[0] != _OFF_MAP for cell in cells])[inside]
    # The game's even x sit lower, and its x = 1 is the first column inside the border.
    board = bare_board(Grid("flat", columns, rows, "even"), present, path)
    starts = [
        (name, (int(row) - border, int(column) - border))
        for row, column in np.argwhere(np.array([bool(cell.places) for cell in cells])[kinds])
        for name in cells[kinds[row, column]].places
    ]
    tiles = _tiles(cells, inside)
    board = replace(board, places=places_on(board, sorted(starts), path))
    return Source(path, board, tiles, looks=source_looks("wesnoth", tiles))


def _border_and_rows(text: str, path: Path) -> tuple[int, list[tuple[int, str]]]:
    """The width of the border, and each row with its line number."""
    if text.count(",") + text.count("\n") > 2 * MAX_HEXES:
        raise InputError.of(f"the map has too many cells; the limit is {MAX_HEXES:,} hexes", path)
    border = 1
    rows: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        header = None if rows else _HEADER.match(line)
        if header and header[1] == "border_size":
            size = line.partition("=")[2].strip()
            if size not in ("0", "1"):
                raise InputError.of(f"should be 0 or 1, but is {size[:20]!r}", path, "border_size", number)
            border = int(size)
        elif not header and line.strip():
            rows.append((number, line.rstrip().removesuffix(",")))
    if not rows:
        raise InputError.of("the map has no rows", path)
    return border, rows


def _read_cells(lines: list[tuple[int, str]], path: Path) -> tuple[list[_Cell], NDArray[np.int32]]:
    """The distinct cells, and which of them stands at each `[row, column]` of the file."""
    width = lines[0][1].count(",") + 1
    cells: list[_Cell] = []
    kind_of: dict[str, int] = {}
    kinds = np.zeros((len(lines), width), np.int32)
    for row, (number, line) in enumerate(lines):
        texts = line.split(",")
        if len(texts) != width:
            raise InputError.of(
                f"this row has {len(texts)} cells, but the first has {width}", path, "", number
            )
        for text in dict.fromkeys(texts):
            if text in kind_of:
                continue
            if (cell := _cell(text)) is None:
                cause = f"{text.strip()[:40]!r} is not a terrain code such as 'Gg', 'Gg^Fp' or '1 Kh'"
                raise InputError.of(cause, path, f"cell {texts.index(text) + 1}", number)
            if len(cells) == _MOST_DISTINCT_CELLS:
                raise InputError.of(
                    f"the limit is {_MOST_DISTINCT_CELLS:,} different cells", path, "", number
                )
            kind_of[text] = len(cells)
            cells.append(cell)
        kinds[row] = [kind_of[text] for text in texts]
    return cells, kinds


def _cell(text: str) -> _Cell | None:
    *names, code = text.split() or [""]
    if not (found := _CODE.fullmatch(code)):
        return None
    places = tuple(f"start-{name}" if name.isdigit() else name for name in names)
    return _Cell(places, tuple(part for part in found.groups() if part))


def _tiles(cells: list[_Cell], kinds: NDArray[np.int32]) -> dict[str, Spots]:
    """Bases first, so that overlays are drawn over them."""
    groups: defaultdict[str, list[Spots]] = defaultdict(list)
    for kind, spots in spots_by_value(kinds).items():
        if cells[kind].codes[0] != _OFF_MAP:
            for code in cells[kind].codes:
                groups[code].append(spots)
    return {code: np.concatenate(groups[code]) for code in sorted(groups, key=lambda c: (c[0] == "^", c))}
