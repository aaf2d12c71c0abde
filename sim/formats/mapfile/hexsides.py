"""Hexsides as files list them: chains of hexes, or a hex and its compass points."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from sim.board.board import Board, Layer
from sim.core.report import Report
from sim.grid import Grid
from sim.grid.geometry import Position

Hexside = tuple[int, int, int]
"""Row, column and direction."""

_WORDS = {"NORTH": "N", "SOUTH": "S", "EAST": "E", "WEST": "W"}
_DASH = re.compile("[-–—]")
_HEXES_A_LINE = 12


def compass_point(text: str) -> str:
    """`ne`, `N.E.` and `North-east` as `NE`."""
    return re.sub("|".join(_WORDS) + r"|[-. _]", lambda match: _WORDS.get(match[0], ""), text.upper())


def direction_named(grid: Grid, text: str, report: Report) -> int | None:
    point = compass_point(text)
    if point in grid.compass:
        return grid.compass.index(point)
    report.error(f"{text[:40]!r} is not a side of a {grid.kind} hex, which has {', '.join(grid.compass)}")
    return None


class HexsideReader:
    """Reads the items of hexside lists. Call `finish` last: a layout is suggested from all of them."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._pairs: list[tuple[Position, Position]] = []
        self._apart: list[tuple[Position, Position, Report]] = []

    def read(self, item: object, report: Report) -> list[Hexside]:
        if isinstance(item, list | tuple):
            return self._chain(list(item), report)
        if not isinstance(item, str):
            report.error(f'should be a hexside such as "0101-0102", but is {repr(item)[:60]}')
            return []
        label, colon, points = item.rpartition(":")
        if colon and not re.search(r"\d", points) and self._board.find(label.strip()):
            return self._fan(label.strip(), points, report)
        if colon and ":" not in self._board.labels.separator and re.fullmatch("[NSEW, ]+", points.upper()):
            report.error(self._board.why_unknown(label.strip()))
            return []
        names = self._split(item)
        if names is None:
            report.error(f'{item[:80]!r} can be split into hexes in two ways; write it as a list, ["a", "b"]')
            return []
        return self._chain(names, report)

    def finish(self) -> None:
        advice = self._better_layout() if self._apart else ""
        for start, end, report in self._apart:
            first, second = self._board.label(*start), self._board.label(*end)
            touching = ", ".join(self._neighbours(start)) or "nothing"
            report.error(f"{first} and {second} are not neighbours: {first} touches {touching}{advice}")

    def _fan(self, label: str, points: str, report: Report) -> list[Hexside]:
        board, sides = self._board, []
        row, column = board.index(label)
        for point in _points(points, board.grid):
            direction = direction_named(board.grid, point, report)
            if direction is not None and board.has_neighbour[row, column, direction]:
                sides.append((row, column, direction))
            elif direction is not None:
                report.error(
                    f"no hex lies {board.grid.compass[direction]} of {label}, so it has no such hexside"
                )
        return sides

    def _chain(self, names: list[Any], report: Report) -> list[Hexside]:
        board, sides = self._board, []
        positions = [board.find(name) for name in names]
        for name, position in zip(names, positions, strict=True):
            if position is None:
                report.error(board.why_unknown(name))
        if len(names) < 2 and all(positions):
            report.error('a hexside needs two hexes, as "a-b" or [["a", "b"]], or a compass point, as "a:NE"')
        for start, end in pairwise(positions):
            if start and end:
                self._pairs.append((start, end))
                direction = board.grid.direction(start, end)
                if direction is None:
                    self._apart.append((start, end, report))
                else:
                    sides.append((*start, direction))
        return sides

    @cached_property
    def _most_parts(self) -> int:
        """The most parts that dashes cut one label or place name into."""
        board = self._board
        signs = board.labels.row.signed + board.labels.column.signed
        return signs + max(len(_DASH.split(name)) for name in (board.label(0, 0), *board.places))

    def _split(self, text: str) -> list[str] | None:
        """A chain's hexes, whose names may hold dashes themselves; None if that is ambiguous."""
        plain = [part.strip() for part in _DASH.split(text)]
        if self._most_parts == 1:
            return plain
        cuts = [-1, *(match.start() for match in _DASH.finditer(text)), len(text)]
        # For each cut, the last name of every way to read the text up to it, and where that name starts.
        ways: list[list[tuple[int, str]]] = [[(0, "")]]
        for end in range(1, len(cuts)):
            starts = (start for start in range(max(0, end - self._most_parts), end) if ways[start])
            names = ((start, text[cuts[start] + 1 : cuts[end]].strip()) for start in starts)
            ways.append([(start, name) for start, name in names if self._board.find(name)])
        end = max(index for index, found in enumerate(ways) if found)
        rest = text[cuts[end] + 1 :].strip() if end < len(plain) else None
        chain = [] if rest is None else [rest]
        while end:
            if len(ways[end]) > 1:
                return None
            end, name = ways[end][0]
            chain.append(name)
        return chain[::-1]

    def _neighbours(self, position: Position) -> Iterator[str]:
        for direction in range(self._board.grid.directions):
            found = self._board.grid.neighbour(*position, direction)
            if found and self._board.present[found]:
                yield self._board.label(*found)

    def _better_layout(self) -> str:
        board = self._board
        pairs = [(board.label(*start), board.label(*end)) for start, end in self._pairs]
        hexes = [replace(board.grid, kind=k, shifted=s) for k in ("flat", "pointy") for s in ("even", "odd")]
        hexes.sort(key=lambda grid: grid.kind != board.grid.kind)
        for grid in (*hexes, replace(board.grid, kind="square")):
            labels = replace(board.labels, grid=grid)
            ends = ((labels.parse(start), labels.parse(end)) for start, end in pairs)
            if not labels.fault() and all(a and b and _touch(grid, a, b) for a, b in ends):
                shifted = "" if grid.kind == "square" else f' and shifted = "{grid.shifted}"'
                return f'; every listed hexside would join with grid = "{grid.kind}"{shifted}'
        return ""


def _touch(grid: Grid, start: Position, end: Position) -> bool:
    return grid.contains(*start) and grid.contains(*end) and grid.direction(start, end) is not None


def _points(text: str, grid: Grid) -> Iterator[str]:
    """Spaces part compass points, except in words such as "north east"."""
    for part in re.split("[,;/+]", text):
        is_one = len(part.strip()) > 5 and compass_point(part) in grid.compass
        yield from [part.strip()] if is_one else part.split() or [""]


def written_once(board: Board, name: str) -> Layer:
    """A layer's hexsides; those of a two-sided feature on only one of their hexes."""
    layer = board.hexsides[name] & board.has_neighbour
    if name in board.two_sided:
        layer |= board.mirrored(layer)
        layer[..., np.array(board.grid.offsets) < 0] = False
    return layer


def hexside_items(board: Board, layer: Layer, two_sided: bool) -> list[Any]:
    """Chains suit what runs from hex to hex, and compass points what runs between them: the shorter wins."""
    grid, label = board.grid, board.cell_labels
    points: dict[int, list[int]] = {}
    for row, column, direction in np.argwhere(layer).tolist():
        points.setdefault(grid.cell(row, column), []).append(direction)
    points = dict(sorted(points.items()))
    fans = [f"{label[cell]}:{','.join(grid.compass[d] for d in ways)}" for cell, ways in points.items()]
    steps = [(cell, cell + grid.offsets[direction]) for cell, ways in points.items() for direction in ways]
    chains = [
        [label[cell] for cell in walk[start : start + _HEXES_A_LINE]]
        for walk in _walks(steps, two_sided)
        for start in range(0, len(walk) - 1, _HEXES_A_LINE - 1)
    ]
    joined = ["-".join(chain) for chain in chains]
    if sum(map(len, fans)) < sum(map(len, joined)):
        return fans
    return chains if any(_DASH.search(hex) for chain in chains for hex in chain) else joined


def _walks(steps: list[tuple[int, int]], two_sided: bool) -> Iterator[list[int]]:
    """Walks that take each step once, starting from loose ends so that they are long."""
    onward: dict[int, list[int]] = {}
    for start, end in steps:
        onward.setdefault(start, []).append(end)
        if two_sided:
            onward.setdefault(end, []).append(start)
    entered = {end for _, end in steps}
    loose = [cell for cell, ends in onward.items() if (len(ends) == 1 if two_sided else cell not in entered)]
    for first in (*loose, *onward):
        while onward[first]:
            walk = [first]
            while onward.get(walk[-1]):
                walk.append(onward[walk[-1]].pop(0))
                if two_sided:
                    onward[walk[-1]].remove(walk[-2])
            yield walk
