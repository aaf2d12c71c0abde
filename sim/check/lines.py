"""Breaks in lines of hexsides: those that run from hex to hex, and those that wind between hexes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from sim.board import Board
from sim.core.report import Report
from sim.draw.looks import HexLook, HexsideLook, Looks, resolve
from sim.rules.rules import Rules

Corner = tuple[int, ...]
"""The three cells that meet at a corner, in order."""
Side = tuple[int, int]
"""The two cells of a hexside."""

_DRY, _OFF_MAP = 0, 1
_MOST_SHOWN = 20
_WATERSHED = "watershed"  # the region in which a map says that lines rise, and are not broken
_LONGEST_DETOUR = 3  # loose ends that a line this short already joins are two spurs, not a break


class Break(NamedTuple):
    """`cells` are the hexes at its ends, and `missing` the hexsides that would mend it."""

    name: str
    cells: tuple[int, ...]
    missing: list[Side]


class Breaks(NamedTuple):
    """`winding` and `crossings` name the features that were taken to be such."""

    in_routes: list[Break]
    in_winding: list[Break]
    winding: list[str]
    crossings: list[str]


def check_lines(
    board: Board, rules: Rules | None, overrides: Sequence[Looks], table: Mapping[str, Any], report: Report
) -> None:
    """`table` is the map as written, in which the break's line is found."""
    found = find_breaks(board, rules, overrides)
    _warn(found.in_routes, "", board, table, report)
    if found.in_winding:
        sources = f"; if it rises there, put one of those hexes in a region named {_WATERSHED}"
        _warn(found.in_winding, _better_layout(board, found.winding) or sources, board, table, report)
    for name in found.crossings:
        if rules and not _is_named(name, rules):
            report.warn(f"no rule names {name!r}, so it does not help a unit to cross", "hexsides", name)


def find_breaks(board: Board, rules: Rules | None, overrides: Sequence[Looks]) -> Breaks:
    looks = resolve(HexsideLook, [name for name, layer in board.hexsides.items() if layer.any()], overrides)
    crossings = [name for name, look in looks.items() if look.crossing]
    routes = [name for name in looks if name not in crossings and _is_route(name, looks[name], rules)]
    winding = [name for name, look in looks.items() if look.course == "winding" and name not in routes]
    in_winding = []
    if winding and board.grid.kind != "square":
        wet = [name for name, look in resolve(HexLook, board.terrain, overrides).items() if look.wet]
        joining = [*crossings, *(name for name, look in looks.items() if look.wet)]
        in_winding = list(_winding_breaks(board, winding, joining, wet))
    return Breaks(list(_route_breaks(board, routes, crossings)), in_winding, winding, crossings)


def _is_route(name: str, look: HexsideLook, rules: Rules | None) -> bool:
    """By its look; or, if that says nothing, because it gives a step a lower cost of its own."""
    if look.course == "across" or rules is None:
        return look.course == "across"
    tested = [
        word
        for row in rules.move.rows
        if row.set is not None and row.set < 1
        for test in row.when
        for word in test.across or ()
    ]
    return look.course == "along" and name in rules.hexsides_named(tested)


def _is_named(name: str, rules: Rules) -> bool:
    def mentions(value: object) -> bool:
        if isinstance(value, dict | list):
            return any(map(mentions, value.values() if isinstance(value, dict) else value))
        return value in words

    words = [name, *rules.data.hexsides[name].tags]
    return mentions(
        [part for key, part in rules.document.items() if key not in ("hexsides", "looks", "generator")]
    )


def _sides(board: Board, name: str) -> list[Side]:
    grid = board.grid
    rows, columns, directions = np.nonzero(board.hexsides[name])
    cells = grid.cells[rows, columns]
    return list(zip(cells.tolist(), (cells + np.array(grid.offsets)[directions]).tolist(), strict=True))


def _pieces(graph: "nx.Graph[Any]") -> dict[Any, int]:
    return {node: number for number, piece in enumerate(nx.connected_components(graph)) for node in piece}


def _route_breaks(board: Board, routes: list[str], crossings: list[str]) -> Iterator[Break]:
    network: nx.Graph[int] = nx.Graph(side for name in (*routes, *crossings) for side in _sides(board, name))
    pieces, places = _pieces(network), board.place_names

    def is_break(way: list[int], meets_end: bool) -> bool:
        """Lines are expected to stop at named places."""
        end, other = way[0], way[-1]
        at_places = (end in places) + (other in places)
        if pieces[end] != pieces[other]:
            return (meets_end or end not in places) if len(way) == 2 else (meets_end and not at_places)
        if not meets_end or len(way) > 2 or at_places == 2:
            return False
        return other not in nx.single_source_shortest_path_length(network, end, _LONGEST_DETOUR)

    for name in routes:
        line: nx.Graph[int] = nx.Graph(_sides(board, name))
        loose = {cell for cell, degree in line.degree if degree == 1}
        exits = {end for end in loose if _leaves_map(board, next(iter(line[end])), end)}
        mended: nx.utils.UnionFind[int] = nx.utils.UnionFind()
        for way in _short_ways(board, line, loose):
            if way[0] in exits and way[-1] not in loose - exits:
                continue
            # One break is enough between two pieces, and between two ends of one piece.
            ends = (way[0], way[-1])
            parts = ends if pieces[way[0]] == pieces[way[-1]] else [-1 - pieces[cell] for cell in ends]
            if mended[parts[0]] != mended[parts[1]] and is_break(way, way[-1] in loose):
                mended.union(*parts)
                yield Break(name, ends, list(pairwise(way)))


def _leaves_map(board: Board, before: int, end: int) -> bool:
    """It stops on the edge, and was not running along it."""
    grid = board.grid
    came_from, stops_in = (board.has_neighbour[grid.position(cell)] for cell in (before, end))
    heading = grid.direction_of[end - before]
    return bool(not stops_in[heading] or (came_from.all() and not stops_in.all()))


def _short_ways(board: Board, line: "nx.Graph[int]", loose: set[int]) -> list[list[int]]:
    """One or two steps from a loose end back to the line, the likeliest to be a break first."""
    offsets, present = board.grid.offsets, board.grid.by_cell(board.present)
    ways = [[end, end + offset] for end in sorted(loose) for offset in offsets if present[end + offset]]
    ways += [[*way, way[1] + offset] for way in ways if way[1] not in line for offset in offsets]
    return sorted((way for way in ways if way[-1] in line), key=lambda way: (len(way), way[-1] not in loose))


def _corners(board: Board, side: Side) -> tuple[Corner, Corner]:
    grid = board.grid
    direction = grid.direction_of[side[1] - side[0]]
    one, other = (tuple(sorted((*side, side[0] + grid.offsets[(direction + turn) % 6]))) for turn in (-1, 1))
    return one, other


def _courses(board: Board, names: Iterable[str]) -> "nx.Graph[Corner]":
    return nx.Graph(
        (*_corners(board, side), {"name": name}) for name in names for side in _sides(board, name)
    )


def _onward(board: Board, corner: Corner) -> Iterator[tuple[Side, Corner]]:
    for side in ((corner[0], corner[1]), (corner[0], corner[2]), (corner[1], corner[2])):
        yield side, next(other for other in _corners(board, side) if other != corner)


def _winding_breaks(board: Board, winding: list[str], joining: list[str], wet: list[str]) -> Iterator[Break]:
    """A loose end on dry ground, one or two hexsides from another piece."""
    courses, grid = _courses(board, [*joining, *winding]), board.grid
    outlets = np.where(grid.by_cell(board.present), _DRY, _OFF_MAP).astype(np.int16)
    for number, name in enumerate(wet, _OFF_MAP + 1):
        outlets[grid.by_cell(board.terrain[name])] = number
    sources = grid.by_cell(board.regions.get(_WATERSHED, np.zeros(grid.shape, bool)))
    pieces, mouths = _pieces(courses), defaultdict[int, set[int]](set)
    for corner, piece in pieces.items():
        mouths[piece].update(filter(None, map(outlets.item, corner)))
    loose = {
        corner: side["name"]
        for corner, degree in courses.degree
        if degree == 1 and not any(map(outlets.item, corner)) and not any(map(sources.item, corner))
        for side in courses[corner].values()
        if side["name"] in winding
    }

    def is_break(own: set[int], others: set[int], gap: int, meets_end: bool) -> bool:
        """Two whole lines may rise near each other, and then each has its own way out."""
        if own and others:
            return meets_end and gap == 1 and not (own & others) - {_OFF_MAP}
        return meets_end or (gap == 1 and not own)

    ways = [(end, [side], near) for end in sorted(loose) for side, near in _onward(board, end)]
    ways += [
        (end, [*sides, side], far)
        for end, sides, near in ways
        if near not in courses and not any(map(outlets.item, near))
        for side, far in _onward(board, near)
    ]
    mended: nx.utils.UnionFind[int] = nx.utils.UnionFind()
    for end, sides, other in ways:
        own, others = pieces[end], pieces.get(other, pieces[end])
        if mended[own] != mended[others] and is_break(
            mouths[own], mouths[others], len(sides), other in loose
        ):
            mended.union(own, others)
            yield Break(loose[end], end + other, sides)


def _better_layout(board: Board, winding: list[str]) -> str:
    """Compass points never fail to join two hexes, so a wrong layout shows only as a line in pieces."""
    grid = replace(board.grid, shifted="odd" if board.grid.shifted == "even" else "even")
    now, then = (
        nx.number_connected_components(_courses(each, winding)) for each in (board, replace(board, grid=grid))
    )
    return f'; it would join better with shifted = "{grid.shifted}"' if 2 * then <= now else ""


def _warn(breaks: list[Break], advice: str, board: Board, table: Mapping[str, Any], report: Report) -> None:
    label = board.cell_labels
    for name, cells, missing in breaks[:_MOST_SHOWN]:
        sides = " and ".join(f"{label[one]}-{label[other]}" for one, other in missing)
        names = [label[cell] for cell in cells] + [
            board.place_names[c] for c in cells if c in board.place_names
        ]
        report.warn(
            f"the {name} seems broken: there is a gap at {sides}{advice}", *_place(table, name, names)
        )
    if len(breaks) > _MOST_SHOWN:
        report.warn(f"and {len(breaks) - _MOST_SHOWN:,} more gaps like these", "hexsides")


def _place(table: Mapping[str, Any], name: str, hexes: list[str]) -> tuple[str | int, ...]:
    """The first item of the feature's list that names one of the hexes."""
    given = table.get("hexsides")
    items = given.get(name) if isinstance(given, dict) else None
    numbered = enumerate(items if isinstance(items, list) else ())
    return next(
        (("hexsides", name, n) for n, item in numbered if any(hex in item for hex in hexes)),
        ("hexsides", name),
    )
