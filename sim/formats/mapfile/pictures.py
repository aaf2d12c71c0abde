"""The picture form of a map: a line for each row, a character for each hex, and a legend."""

import re
import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.core.hints import unknown
from sim.core.report import Report
from sim.formats.mapfile.schema import Picture, Symbol
from sim.grid import Grid

_BLANK = "."
_SYMBOLS = string.ascii_letters + string.digits + "~^*+#%&@$=!?:;<>()[]{}|/_-,"
_NUMBER_LINE = re.compile(r"\s*+(?:[+-]?[0-9]{1,9}(?:\s++|$)|-?1000000000(?:\s++|$))*+", re.ASCII)


@dataclass(frozen=True)
class Drawn:
    """The hexes that one character of a picture covers, and what it stands for."""

    symbol: Symbol
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    report: Report


class Mark(NamedTuple):
    """One thing that a character can stand for. `group` is a key of `Symbol`."""

    group: str
    name: str = ""
    point: str = ""


def legend_of(picture: Picture) -> dict[str, Symbol]:
    return {
        character: meaning if isinstance(meaning, Symbol) else Symbol(hexes=list(meaning))
        for character, meaning in picture.legend.items()
    }


def read_picture(picture: Picture, grid: Grid, report: Report) -> list[Drawn]:
    legend = legend_of(picture)
    for character in [character for character in legend if len(character) != 1]:
        report.error("a symbol must be exactly one character", "legend", character)
        del legend[character]
    lines = picture.rows if " " in legend else [line.replace(" ", "").strip() for line in picture.rows]
    if not _fits([len(line) for line in lines], grid, "characters", report.under("rows")):
        return []
    codes = np.frombuffer("".join(lines).encode("utf-32-le", "surrogatepass"), "<u4")
    hexes = np.arange(codes.size) if _BLANK in legend else np.flatnonzero(codes != ord(_BLANK))
    # numpy sorts small integers in linear time.
    keys = codes[hexes].astype(np.min_scalar_type(codes.max()))
    order = np.argsort(keys, kind="stable")
    groups = np.split(hexes[order], np.flatnonzero(np.diff(keys[order])) + 1) if hexes.size else []
    covered = {chr(codes[group[0]]): group for group in groups}
    for character in sorted(covered.keys() - legend.keys())[: len(_SYMBOLS)]:
        row, column = divmod(int(covered[character][0]), grid.columns)
        report.error(
            f"in column {column + 1}, {unknown('symbol', character, {*legend, _BLANK})}", "rows", row
        )
    return [
        Drawn(
            symbol,
            *np.divmod(covered.get(character, hexes[:0]), grid.columns),
            report.under("legend", character),
        )
        for character, symbol in legend.items()
    ]


def read_number_lines(lines: list[str], grid: Grid, report: Report) -> NDArray[np.int32] | None:
    faulty = [index for index, line in enumerate(lines) if not _NUMBER_LINE.fullmatch(line)]
    for index in faulty:
        report.error("should be whole numbers of at most nine digits, with spaces between them", index)
    if faulty or not _fits([len(line.split()) for line in lines], grid, "numbers", report):
        return None
    return np.array([np.fromstring(line, np.int32, sep=" ") for line in lines])


def number_lines(layer: NDArray[np.int32]) -> list[str]:
    return [" ".join(map(str, row)) for row in layer.tolist()]


def _fits(lengths: list[int], grid: Grid, things: str, report: Report) -> bool:
    if len(lengths) != grid.rows:
        report.error(f"has {len(lengths)} lines, but the map has {grid.rows} rows")
        return False
    wrong = [index for index, length in enumerate(lengths) if length != grid.columns]
    for index in wrong:
        report.error(f"has {lengths[index]} {things}, but the map has {grid.columns} columns", index)
    return not wrong


def draw_pictures(layers: Iterable[tuple[Mark, Layer]]) -> Iterator[dict[str, Any]]:
    """The layers as pictures, a new one being started whenever the symbols would run out."""
    codes: NDArray[np.uint8] | None = None
    meanings: list[tuple[Mark, ...]] = [()]
    for mark, layer in layers:
        if codes is None:
            codes = np.zeros(layer.shape, np.uint8)
        under = np.unique(codes[layer])
        if len(meanings) + len(under) > len(_SYMBOLS) + 1:
            yield _picture(codes, meanings)
            codes, meanings, under = np.zeros_like(codes), [()], np.zeros(1, np.uint8)
        renumbered = np.zeros(len(meanings), np.uint8)
        renumbered[under] = len(meanings) + np.arange(len(under))
        codes[layer] = renumbered[codes[layer]]
        meanings += [(*meanings[code], mark) for code in under]
    if codes is not None:
        yield _picture(codes, meanings)


def _picture(codes: NDArray[np.uint8], meanings: list[tuple[Mark, ...]]) -> dict[str, Any]:
    """Symbols are initials where they can be, which also keeps them steady from one edit to the next."""
    characters = np.full(len(meanings), ord(_BLANK), np.uint8)
    legend: dict[str, Any] = {}
    used = [code for code in np.flatnonzero(np.bincount(codes.ravel())).tolist() if code]
    for code in sorted(used, key=lambda code: (len(meanings[code]), meanings[code])):
        last = meanings[code][-1]
        name = last.point or last.name or "#"
        wishes = name[0] + name[0].swapcase() + name[-1] + name + _SYMBOLS
        character = next(wish for wish in wishes if wish in _SYMBOLS and wish not in legend)
        characters[code], legend[character] = ord(character), _legend_entry(meanings[code])
    return {"rows": [row.tobytes().decode() for row in characters[codes]], "legend": legend}


def _legend_entry(marks: tuple[Mark, ...]) -> Any:
    entry: dict[str, Any] = {}
    for group, name, point in marks:
        if group == "absent":
            entry[group] = True
        elif group == "hexsides":
            entry.setdefault(group, {}).setdefault(name, []).append(point)
        else:
            entry.setdefault(group, []).append(name)
    if entry.keys() == {"hexes"}:
        return entry["hexes"][0] if len(marks) == 1 else entry["hexes"]
    return entry
