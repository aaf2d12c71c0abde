"""Snapping a line to an unbroken chain of hexsides."""

from itertools import pairwise

import networkx as nx
import numpy as np
import shapely

from sim.mapmaking.geography.draft import Draft, pieces
from sim.mapmaking.geography.sheet import Floats, Mask, nearest

# The price of a hexside in a chain. One that the line passes between its two hexes is cheapest.
_PARTING, _PARTING_A_PLACE, _NOT_PARTING = 0.2, 0.02, 1.5
_WRONG_SIDE_OF_A_PLACE = 3.0
_STRAYING = 2.0  # times the square of its distance from the line
_WET = 0.6
_CORRIDOR = 3.0  # hexes either side of the line


def stretches(draft: Draft, line: shapely.LineString) -> list[shapely.LineString]:
    """The parts of a line that are on the sheet, each running the line's way."""
    clipped = shapely.clip_by_rect(line, *draft.sheet.frame.bounds)
    return pieces(clipped, shapely.LineString)


def is_at_edge(draft: Draft, point: Floats) -> bool:
    return not draft.sheet.frame.buffer(-1e-6).contains(shapely.Point(point))


def trace(draft: Draft, line: shapely.LineString, tolls: Floats | None = None) -> list[int]:
    """The corners of the chain that best follows a line. `tolls` are extra prices, by corner."""
    sides = draft.sides
    prices = _prices(draft, line)
    if tolls is not None:
        prices += tolls[sides.ends].sum(axis=1)
    start, end = (_corner_for(draft, point) for point in shapely.get_coordinates(line)[[0, -1]])
    listed = prices.tolist()
    return list(nx.dijkstra_path(sides.corner_graph, start, end, lambda a, b, edge: listed[edge["side"]]))


def _prices(draft: Draft, line: shapely.LineString) -> Floats:
    sides = draft.sides
    shapely.prepare(line)
    left, top, right, bottom = line.bounds
    low, high = np.array([left, top]) - _CORRIDOR, np.array([right, bottom]) + _CORRIDOR
    near = ((sides.middles > low) & (sides.middles < high)).all(axis=1)
    spans = shapely.linestrings(draft.anchors[sides.hexes[near]])
    parting = shapely.intersects(line, spans)
    parting[parting] = shapely.get_num_geometries(shapely.intersection(spans[parting], line)) % 2 == 1
    by_place = draft.settled[sides.hexes[near]].any(axis=1)
    straying = shapely.distance(line, shapely.points(sides.middles[near])).clip(max=_CORRIDOR)
    prices = np.full(len(near), _NOT_PARTING + _STRAYING * _CORRIDOR**2)
    prices[near] = np.where(
        parting,
        np.where(by_place, _PARTING_A_PLACE, _PARTING),
        _NOT_PARTING + _WRONG_SIDE_OF_A_PLACE * by_place + _STRAYING * straying**2,
    )
    prices[~draft.dry_sides] += _WET
    return prices


def _corner_for(draft: Draft, point: Floats) -> int:
    sides = draft.sides
    usable = sides.corners_of(np.ones(len(sides.ends), bool))
    corner = nearest(sides.corners, point, usable & sides.on_edge if is_at_edge(draft, point) else usable)
    assert corner is not None
    return corner


def run_on(draft: Draft, chain: list[int], goals: Mask, most_sides: int) -> list[int]:
    """The chain, carried on from its last corner to the nearest goal if there is one close by."""
    sides = draft.sides
    paths = nx.single_source_shortest_path(sides.corner_graph, chain[-1], most_sides)
    reached = [path for corner, path in paths.items() if goals[corner]]
    return without_loops(chain + reached[0][1:]) if reached else chain


def without_loops(path: list[int]) -> list[int]:
    kept: list[int] = []
    for node in path:
        if node in kept:
            del kept[kept.index(node) :]
        kept.append(node)
    return kept


def dry_sides_along(draft: Draft, chain: list[int]) -> Mask:
    along = np.zeros(len(draft.sides.ends), bool)
    along[[draft.sides.corner_graph[a][b]["side"] for a, b in pairwise(chain)]] = True
    return along & draft.dry_sides
