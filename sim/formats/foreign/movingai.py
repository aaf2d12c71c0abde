"""Maps and queries of the Moving AI pathfinding benchmarks."""

import math
import os
import re
from pathlib import Path, PureWindowsPath

import numpy as np

from sim.board import Board
from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.formats.foreign.legend import keep_names
from sim.formats.foreign.looks import source_looks
from sim.formats.foreign.source import Source, bare_board, spots_by_value
from sim.formats.limits import MAX_HEXES, check_map_size
from sim.formats.text import read_text
from sim.grid import Grid
from sim.grid.geometry import Position

Query = tuple[Position, Position, float]
"""Start and goal as `(row, column)`, and the length of the shortest route."""

_HEADER_KEYS = ("type", "height", "width", "map")
_OPENING = re.compile(r"(type|height|width)[ \t]+\w+\s*\n\s*(type|height|width|map)\b", re.IGNORECASE)
_NOT_A_CELL = re.compile(r"[^!-~]")
_QUERY_FIELDS = "bucket, map, width, height, start x, start y, goal x, goal y and length"


def read_movingai_map(path: str | os.PathLike[str]) -> Board:
    """A square grid whose terrain is named by the file's characters; a small `t` is `lower-t`."""
    return keep_names(read_source(read_text(Path(path)), Path(path)))


def read_movingai_queries(path: str | os.PathLike[str]) -> tuple[Path, list[Query]]:
    """The map beside a `.scen` file, and the file's queries."""
    file = Path(path)
    queries = []
    map_name = None
    for number, line in _lines(read_text(file), file):
        if map_name is None and line.lower().startswith("version"):
            continue
        name, query = _query(line, file, number)
        if map_name not in (None, name):
            raise InputError.of(
                f"this query is on {name!r}, but the first is on {map_name!r}", file, "", number
            )
        map_name = name
        queries.append(query)
    if map_name is None:
        raise InputError.of("the file has no queries", file)
    return _map_beside(file, map_name), queries


def recognises(opening: str) -> bool:
    return bool(_OPENING.match(opening))


def read_source(text: str, path: Path) -> Source:
    lines = _lines(text, path)
    rows, columns, body = _header(lines, path)
    check_map_size(columns, rows, path)
    if len(body) != rows:
        raise InputError.of(f"is {rows}, but the map has {len(body)} rows", path, "height")
    for number, line in body:
        if len(line) != columns:
            raise InputError.of(
                f"this row has {len(line)} cells, but the width is {columns}", path, "", number
            )
        if odd := _NOT_A_CELL.search(line):
            raise InputError.of(f"{odd[0]!r} is not a map character", path, f"cell {odd.start() + 1}", number)
    characters = np.frombuffer("".join(line for _, line in body).encode(), np.uint8)
    tiles = {_name(chr(code)): spots for code, spots in spots_by_value(characters).items()}
    board = bare_board(Grid("square", columns, rows), np.ones((rows, columns), bool), path)
    return Source(path, board, tiles, looks=source_looks("movingai", tiles))


def _name(character: str) -> str:
    """Spreadsheets ignore letter case, so case alone must not tell two names apart."""
    return f"lower-{character}" if character.islower() else character


def _lines(text: str, path: Path) -> list[tuple[int, str]]:
    if text.count("\n") > MAX_HEXES:
        raise InputError.of(f"the limit is {MAX_HEXES:,} lines", path)
    return [(number, kept) for number, line in enumerate(text.split("\n"), 1) if (kept := line.rstrip())]


def _header(lines: list[tuple[int, str]], path: Path) -> tuple[int, int, list[tuple[int, str]]]:
    """Rows, columns and the lines after the header."""
    size: dict[str, int] = {}
    for count, (number, line) in enumerate(lines[: len(_HEADER_KEYS)], 1):
        key, *rest = line.lower().split(maxsplit=1)
        value = "".join(rest)
        if key not in _HEADER_KEYS:
            raise InputError.of(unknown("header line", key, _HEADER_KEYS), path, "", number)
        if key == "map" and len(size) == 2:
            return size["height"], size["width"], lines[count:]
        if key == "type" and value != "octile":
            raise InputError.of(f"only octile maps can be read, not {value[:20]!r}", path, key, number)
        if key in ("height", "width"):
            if not re.fullmatch(r"[1-9][0-9]{0,11}", value):
                raise InputError.of(
                    f"should be a whole number from 1, but is {value[:20]!r}", path, key, number
                )
            size[key] = int(value)
    raise InputError.of("the header should give `height` and `width`, then the line `map`", path)


def _query(line: str, path: Path, number: int) -> tuple[str, Query]:
    try:
        front, *whole, last = line.rsplit(maxsplit=7)
        _, name = front.split(maxsplit=1)
        width, height, start_x, start_y, goal_x, goal_y = map(int, whole)
        length = float(last)
    except ValueError:
        raise InputError.of(f"a query should give {_QUERY_FIELDS}", path, "", number) from None
    for x, y in ((start_x, start_y), (goal_x, goal_y)):
        if not (0 <= x < width and 0 <= y < height):
            raise InputError.of(f"x {x}, y {y} is off the {width} × {height} map", path, "", number)
    if not 0 <= length < math.inf:
        raise InputError.of(f"{last[:20]!r} is not a length", path, "", number)
    return name, ((start_y, start_x), (goal_y, goal_x), length)


def _map_beside(path: Path, stated: str) -> Path:
    """The folders in a query's map name are its author's own, so only the last part counts."""
    names = dict.fromkeys((path.stem, PureWindowsPath(stated).name, f"{path.stem}.map"))
    for name in names:
        # Unlike Path.is_file, this does not raise on a name too long for the file system.
        if name != path.name and os.path.isfile(path.parent / name):  # noqa: PTH113
            return path.parent / name
    raise InputError.of(f"its map, {PureWindowsPath(stated).name[:80]!r}, is not in the same folder", path)
